package config

import (
	"cmp"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
)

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
	default:
		return toFetch(address), ""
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
