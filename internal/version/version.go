// Package version says which Vesper this is.
package version

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"
)

// Home is the project's address.
const Home = "https://github.com/vesper-planet/vesper"

// A release build sets these with -ldflags -X.
var number, commit string

// Number returns the release, such as "1.2.0", or "dev".
func Number() string {
	if number != "" {
		return number
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "dev"
}

// Commit returns the commit that the program was built from, or "unknown".
func Commit() string {
	if commit != "" {
		return commit
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, s := range info.Settings {
			if s.Key == "vcs.revision" {
				return s.Value[:min(len(s.Value), 12)]
			}
		}
	}
	return "unknown"
}

// UserAgent names the planet to the servers that it asks, so that an author knows whom to write to.
func UserAgent(name, link string) string {
	about := strings.NewReplacer("(", "[", ")", "]").Replace(name) + "; +" + cmp.Or(link, Home)
	return "Vesper/" + Number() + " (" + asComment(strings.TrimPrefix(about, "; ")) + ")"
}

// asComment percent-encodes what a comment in a header may not hold, or should not (RFC 9110, 5.6.5).
func asComment(text string) string {
	var b []byte
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == '(' || c == ')' || c == '\\' {
			b = fmt.Appendf(b, "%%%02X", c)
		} else {
			b = append(b, c)
		}
	}
	return string(b)
}
