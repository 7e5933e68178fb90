package address

import (
	"net/url"
	"regexp"
	"strings"
)

// private matches the ways in which services put a key into the address of a feed or calendar.
var private = regexp.MustCompile(`(?i)[?&;][\w.-]*(?:token|secret|passw|pwd|auth(?:key|code)?=|key=|sig(?:nature)?=|credential)` +
	`|/private-[0-9a-f]{16,}/`) // Google Calendar's "secret address"

// IsPrivate reports whether an address seems to hold a key, so that it must not be published.
//
// It is only for publishing. A source's key in the store comes from Public, which hides less.
func IsPrivate(address string) bool {
	mayMatch := strings.ContainsAny(address, "?&;") || strings.Contains(strings.ToLower(address), "/private-")
	return mayMatch && (private.MatchString(address) || hasRandomValue(address))
}

var (
	longToken = regexp.MustCompile(`[\w+/=-]{16,}`)
	// noWords matches hexadecimal, a UUID, or a longer run than a word has.
	noWords = regexp.MustCompile(`^[0-9a-fA-F-]+$|[a-zA-Z0-9]{24}`)
	// turn matches a change between kinds of character, which words have few of.
	turn = regexp.MustCompile(`[a-zA-Z][0-9]|[0-9][a-zA-Z]|[a-z][A-Z]`)
	// youTubeFeed has a random-looking id that is on the channel's own pages.
	youTubeFeed = regexp.MustCompile(`^https?://(?:www\.)?youtube\.com/feeds/videos\.xml\?(?:channel|playlist)_id=[\w-]+$`)
)

// hasRandomValue reports whether the query has a long value that looks random, whatever its name.
func hasRandomValue(address string) bool {
	_, query, ok := strings.Cut(address, "?")
	if !ok || youTubeFeed.MatchString(address) {
		return false
	}
	for _, value := range strings.FieldsFunc(query, func(r rune) bool { return r == '&' || r == ';' }) {
		if _, after, ok := strings.Cut(value, "="); ok && strings.Trim(after, "=") != "" {
			value = after
		}
		if unescaped, err := url.PathUnescape(value); err == nil {
			value = unescaped
		}
		for _, token := range longToken.FindAllString(value, -1) {
			if noWords.MatchString(token) || len(turn.FindAllString(token, -1)) >= max(3, len(token)/10) {
				return true
			}
		}
	}
	return false
}

var (
	mailLink = regexp.MustCompile(`(?is)<a [^>]*?href="mailto:[^>]*>(.*?)</a>`)
	// What follows "@" or "/" is a handle or a part of a web address, and is matched to be kept.
	email = regexp.MustCompile(`[@/][\pL\pN._%+@-]+| ?(?:\(|<|&lt;)(?:mailto:)?` + mailbox + `(?:\)|>|&gt;)| ?(?:mailto:)?` + mailbox)
)

const mailbox = `[\pL\pN._%+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+`

// WithoutEmail takes e-mail addresses, and links to them, out of plain text or sanitized HTML.
func WithoutEmail(text string) string {
	if !strings.Contains(text, "@") && !strings.Contains(text, "mailto:") {
		return text
	}
	return strings.TrimSpace(email.ReplaceAllStringFunc(mailLink.ReplaceAllString(text, "$1"), func(match string) string {
		if match[0] == '@' || match[0] == '/' {
			return match
		}
		return ""
	}))
}
