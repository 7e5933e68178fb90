package config

import (
	"cmp"
	"net/url"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
)

// locate turns a section's name into what to fetch, and for a local source its path.
func (l *loader) locate(name string) (fetch, path string) {
	switch schemeOf(name) {
	case "":
		path = name
	case "file":
		var local bool
		if path, local = filePath(name); !local {
			return name, ""
		}
	default:
		return address.ToFetch(name, true), ""
	}
	path = absolute(cmp.Or(find(path, l.inputDirs, isAnything), filepath.FromSlash(path)))
	return address.OfFile(path), path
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
