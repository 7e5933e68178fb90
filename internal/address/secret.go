package address

import (
	"net/url"
	"regexp"
	"strings"
)

// secretWords mark a key, or a parameter of an address, as secret.
var secretWords = []string{"passw", "passphrase", "token", "secret", "credential", "apikey", "api_key", "api-key", "access_key", "private_key"}

// IsSecret reports whether a key or a parameter, in lower case, has the name of a secret.
func IsSecret(key string) bool {
	for _, word := range secretWords {
		if strings.Contains(key, word) {
			return true
		}
	}
	return key == "pass" || key == "pwd" || strings.HasSuffix(key, "_pass")
}

// Public returns an address as it may be shown and stored: without its
// user part, and with a stand-in for a token in its query.
func Public(address string) string {
	return withoutTokens(WithoutUser(address))
}

// ToFetch returns what to fetch for a remote address as people write it.
// Unless it is trusted, its user part is dropped.
func ToFetch(address string, trusted bool) string {
	if !trusted {
		address = WithoutUser(address)
	}
	if Scheme(address) == "feed" {
		address = withoutFeedScheme(address)
	}
	return escapeUser(address)
}

// PublicOptions returns a reading list's options for a member as they may be stored.
func PublicOptions(options map[string]string) map[string]string {
	public := make(map[string]string, len(options))
	for key, text := range options {
		if !IsSecret(strings.ToLower(key)) {
			public[key] = PublicText(text)
		}
	}
	return public
}

// WithoutUser returns an address without its user part.
func WithoutUser(address string) string {
	if !strings.Contains(address, "@") {
		return address
	}
	before, _, after := cutUser(address)
	return before + after
}

// cutUser splits an address around its user part and the "@". It does without
// url.Parse, which refuses the passwords that people paste in unescaped.
func cutUser(address string) (before, user, after string) {
	scheme, rest, ok := strings.Cut(address, "://")
	if !ok || strings.ContainsAny(scheme, "/?#") {
		return address, "", ""
	}
	end := authorityEnd(rest, 0)
	if authority := rest[:end]; !strings.Contains(authority, "@") && hasBadPort(authority) {
		// The "port" is the start of a password that holds "/", "?" or "#".
		if at := strings.IndexByte(rest, '@'); at >= 0 {
			end = authorityEnd(rest, at)
		}
	}
	at := strings.LastIndexByte(rest[:end], '@')
	if at < 0 {
		return address, "", ""
	}
	return scheme + "://", rest[:at], rest[at+1:]
}

func authorityEnd(rest string, from int) int {
	if i := strings.IndexAny(rest[from:], "/?#"); i >= 0 {
		return from + i
	}
	return len(rest)
}

func hasBadPort(authority string) bool {
	_, port, _ := strings.Cut(authority, ":")
	return !strings.HasPrefix(authority, "[") && strings.Trim(port, "0123456789") != ""
}

// standIn starts what takes the place of a token in an address.
const standIn = "hidden-"

// HasStandIn reports whether a token has been taken out of an address.
func HasStandIn(address string) bool { return standInParameter.MatchString(address) }

var standInParameter = regexp.MustCompile("=" + standIn + `[0-9a-f]{6}\b`)

// withoutTokens puts a stand-in in the place of each parameter that has the name of a secret.
func withoutTokens(address string) string {
	base, rest, ok := strings.Cut(address, "?")
	if !ok || !strings.Contains(base, "://") {
		return address
	}
	query, _, _ := strings.Cut(rest, "#")
	params := strings.Split(query, "&")
	for i, param := range params {
		key, token, _ := strings.Cut(param, "=")
		if token != "" && IsSecret(strings.ToLower(key)) && !strings.HasPrefix(token, standIn) {
			params[i] = key + "=" + standInFor(token)
		}
	}
	return base + "?" + strings.Join(params, "&") + rest[len(query):]
}

var addressInText = regexp.MustCompile(`[A-Za-z][A-Za-z0-9+.-]*://[^\s"]+`)

// PublicText cleans every address in a text.
func PublicText(text string) string {
	if !strings.Contains(text, "://") || !strings.ContainsAny(text, "@?") {
		return text
	}
	return addressInText.ReplaceAllStringFunc(text, Public)
}

// withoutFeedScheme reads feed://host/ and feed:https://host/.
func withoutFeedScheme(address string) string {
	rest := address[len("feed:"):]
	inner := strings.TrimPrefix(rest, "//")
	if scheme := Scheme(inner); scheme == "http" || scheme == "https" {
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

// Scheme returns an address's scheme in lower case, or "" for a path. One
// letter is a Windows drive.
func Scheme(address string) string {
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
