package address

import (
	"regexp"
	"strings"
)

// private matches the ways in which services put a key into the address of a feed or calendar.
var private = regexp.MustCompile(`(?i)[?&;][\w.-]*(?:token|secret|passw|pwd|auth(?:key|code)?=|key=|sig(?:nature)?=|credential)` +
	`|/private-[0-9a-f]{16,}/`) // Google Calendar's "secret address"

// IsPrivate reports whether an address seems to hold a key, so that it must not be published.
func IsPrivate(address string) bool { return private.MatchString(address) }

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
