package config

import (
	"cmp"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

// schemeOf returns an address's scheme in lower case, or "" for a path. One
// letter is a Windows drive.
func schemeOf(address string) string {
	scheme, _, ok := strings.Cut(address, ":")
	if !ok || len(scheme) < 2 {
		return ""
	}
	scheme = strings.ToLower(scheme)
	for _, c := range scheme {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && !strings.ContainsRune("+.-_", c) {
			return ""
		}
	}
	return scheme
}

// locate turns a section's name into what to fetch, and for a local source its path.
func (l *loader) locate(address string) (fetch, path string) {
	switch schemeOf(address) {
	case "":
		path = address
	case "file":
		var local bool
		if path, local = filePath(address); !local {
			return address, ""
		}
	case "feed":
		return escapeUser(withoutFeedScheme(address)), ""
	default:
		return escapeUser(address), ""
	}
	path = absolute(cmp.Or(find(path, l.inputDirs, isAnything), filepath.FromSlash(path)))
	u := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return u.String(), path
}

// filePath reads file:///a, file://localhost/a, file:/a, file:a and file://./a.
func filePath(address string) (path string, local bool) {
	path = address[len("file:"):]
	if rest, ok := strings.CutPrefix(path, "//"); ok {
		host, _, _ := strings.Cut(rest, "/")
		switch strings.ToLower(host) {
		case "", "localhost":
			path = rest[len(host):]
		case ".", "..":
			path = rest
		default:
			return "", false
		}
	}
	if unescaped, err := url.PathUnescape(path); err == nil {
		path = unescaped
	}
	if runtime.GOOS == "windows" && len(path) > 2 && path[0] == '/' && path[2] == ':' {
		path = path[1:]
	}
	return path, true
}

// withoutFeedScheme reads feed://host/ and feed:https://host/.
func withoutFeedScheme(address string) string {
	rest := address[len("feed:"):]
	inner := strings.TrimPrefix(rest, "//")
	if scheme := schemeOf(inner); scheme == "http" || scheme == "https" {
		return inner
	}
	return "http://" + inner
}

// escapeUser makes a pasted password fit for url.Parse, whose error would quote it.
func escapeUser(address string) string {
	if !strings.Contains(address, "@") {
		return address
	}
	before, user, after := cutUser(address)
	if user == "" {
		return address
	}
	parts := strings.SplitN(user, ":", 2)
	for i, part := range parts {
		if unescaped, err := url.PathUnescape(part); err == nil {
			part = unescaped
		}
		parts[i] = url.User(part).String()
	}
	return before + strings.Join(parts, ":") + "@" + after
}
