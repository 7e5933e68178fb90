package feed

import (
	"cmp"
	"html"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/htmltext"
)

var blankLine = regexp.MustCompile(`\n\s*\n`)

// plainPost makes HTML of a post in plain text. A blank line starts a paragraph, any other line
// break becomes lineBreak, and a web address becomes a link.
func plainPost(text, lineBreak string) string {
	if mayHoldAddress(text) {
		text = withLinks(text)
	} else {
		text = htmltext.Escape(text)
	}
	if !strings.Contains(text, "\n") {
		return text
	}
	parts := blankLine.Split(strings.ReplaceAll(text, "\r", ""), -1)
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(strings.TrimSpace(part), "\n", lineBreak)
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "<p>" + strings.Join(parts, "</p>\n<p>") + "</p>"
}

// withLinks escapes text, and links its addresses, except one that an excerpt has cut short.
func withLinks(text string) string {
	var b strings.Builder
	for {
		start := addressStart.FindStringIndex(text)
		if start == nil {
			return b.String() + htmltext.Escape(text)
		}
		end := start[0] + address.Length(text[start[0]:])
		shown, after := text[start[0]:end], text[max(end, start[1]):]
		if end < start[1] || strings.HasSuffix(shown, "…") || strings.HasPrefix(after, "...") && strings.HasPrefix(shown, "www.") || after == "..." {
			b.WriteString(htmltext.Escape(text[:max(end, start[1])]))
		} else {
			href := shown
			if strings.HasPrefix(shown, "www.") {
				href = "https://" + shown
			}
			b.WriteString(htmltext.Escape(text[:start[0]]) + `<a href="` + html.EscapeString(href) + `">` + htmltext.Escape(shown) + "</a>")
		}
		text = after
	}
}

var addressStart = regexp.MustCompile(`(?:(?i:https?|ftp|gemini|gopher)://|\bwww\.[\w-]+\.|\b(?:xmpp|mailto):[\w.+-]+@)[\pL\d\[]`)

// mayHoldAddress spares most texts a closer look.
func mayHoldAddress(text string) bool {
	return strings.Contains(text, "://") || strings.Contains(text, "www.") || strings.Contains(text, "@")
}

// isLaidOut reports whether a text's line breaks are those of the feed's source, not the author's:
// every line after the first has the same indent, and none is a list's.
func isLaidOut(text string) bool {
	_, rest, _ := strings.Cut(text, "\n")
	first := 0
	for line := range strings.Lines(rest) {
		words := strings.TrimLeft(line, " \t")
		if strings.TrimSpace(words) == "" {
			continue
		}
		indent := len(line) - len(words)
		if first = cmp.Or(first, indent); indent == 0 || indent != first || listMark.MatchString(words) {
			return false
		}
	}
	return true
}

var listMark = regexp.MustCompile(`^(?:[-*•]|\d+[.)]) `)
