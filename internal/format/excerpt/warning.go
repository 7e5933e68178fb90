package excerpt

import (
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/sanitize"
)

var (
	// Mastodon's feeds put a warning first, after a label in the post's language, and rule it off.
	warningStart = regexp.MustCompile(`^\s*<p>(\s*<strong>[^<]+</strong>[^<]*)</p>\s*<hr ?/?>`)
	englishLabel = regexp.MustCompile(`(?i)^(content warning|cw)\b`)
)

// Warning splits a sanitized body into its content warning, as plain text, and what that hides.
// The warning is empty if there is none. An article may open with "Update:" in just the same
// form, so under a title only the English label counts.
func Warning(title, body string) (warning, rest string) {
	m := warningStart.FindStringSubmatch(body)
	if m == nil {
		return "", body
	}
	// Some versions leave no space after the label.
	warning = sanitize.Text(strings.Replace(m[1], "</strong>", "</strong> ", 1))
	if title != "" && !englishLabel.MatchString(warning) {
		return "", body
	}
	return warning, body[len(m[0]):]
}

// MayWarn reports whether a post with this headline and link is worth reading for a warning: one
// that opens with the English label, or with any label and has an address as Mastodon's do.
func MayWarn(headline, link string) bool {
	return strings.Contains(link, "/@") && strings.ContainsAny(headline, ":：") || strings.HasPrefix(headline, "C") && englishLabel.MatchString(headline)
}
