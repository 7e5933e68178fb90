package address

import (
	"regexp"
	"strings"
)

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
