// Package address compares the addresses of posts, feeds and sites.
package address

import (
	"net/url"
	"strings"
	"unicode"
)

// Canonical returns one spelling for the web addresses that nearly always lead to the same
// page: with or without TLS, "www." or a final slash. Other strings come back trimmed.
// The result is for comparing, not for fetching.
func Canonical(address string) string {
	address = strings.TrimSpace(address)
	host, rest, ok := split(address)
	if !ok {
		return address
	}
	if strings.Contains(rest, "%") {
		if unescaped, err := url.PathUnescape(rest); err == nil {
			rest = unescaped
		}
	}
	end := strings.IndexAny(rest, "?#")
	if end < 0 {
		end = len(rest)
	}
	return "//" + host + strings.TrimRight(rest[:end], "/") + rest[end:]
}

// Site returns the host of a web address, without "www.", or "" for any other string.
func Site(address string) string {
	host, _, _ := split(address)
	return host
}

// IsWeb reports whether address is an http, https or webcal URL.
func IsWeb(address string) bool { return Site(address) != "" }

// IsHTTP reports whether address starts with http:// or https://, in any letter case.
func IsHTTP(address string) bool {
	scheme, _, found := strings.Cut(address[:min(len(address), len("https://"))], "://")
	return found && (strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http"))
}

// IsURI reports whether s starts with a scheme and holds nothing that an IRI forbids.
func IsURI(s string) bool {
	scheme, rest, ok := strings.Cut(s, ":")
	if !ok || scheme == "" || rest == "" || strings.ContainsAny(rest, " \t\r\n<>\"{}|\\^`") {
		return false
	}
	for i, c := range scheme {
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && (i == 0 || !strings.ContainsRune("0123456789+-.", c)) {
			return false
		}
	}
	return true
}

func split(address string) (host, rest string, ok bool) {
	scheme, rest, _ := strings.Cut(address, "://")
	switch strings.ToLower(scheme) {
	case "http", "https", "webcal", "webcals":
	default:
		return "", "", false
	}
	end := strings.IndexAny(rest, "/?#")
	if end < 0 {
		end = len(rest)
	}
	host, rest = strings.ToLower(rest[:end]), rest[end:]
	host = host[strings.LastIndexByte(host, '@')+1:]
	host = strings.TrimSuffix(strings.TrimSuffix(host, ":80"), ":443")
	return strings.TrimPrefix(host, "www."), rest, host != ""
}

// ForShell returns an address as one word of a command that the operator may paste. It may have come
// from a stranger's list.
func ForShell(address string) string {
	safe := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(":/._-%@+,=", r)
	}
	if !strings.ContainsFunc(address, func(r rune) bool { return !safe(r) }) {
		return address
	}
	return "'" + strings.ReplaceAll(address, "'", `'\''`) + "'"
}

// HasEmail reports whether s holds an e-mail address. A handle such as @jo@example.org is none.
func HasEmail(s string) bool {
	if !strings.Contains(s, "@") {
		return false
	}
	for word := range strings.FieldsSeq(s) {
		user, host, _ := strings.Cut(strings.Trim(word, "()<>[],;"), "@")
		if user != "" && strings.Contains(host, ".") {
			return true
		}
	}
	return false
}
