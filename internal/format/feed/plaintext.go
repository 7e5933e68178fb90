package feed

import (
	"html"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
)

var blankLine = regexp.MustCompile(`\n\s*\n`)

// plainPost makes HTML of a post in plain text. A blank line starts a paragraph, any other line
// break becomes lineBreak, and a web address becomes a link.
func plainPost(text, lineBreak string) string {
	text = withLinks(text)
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
	for text != "" {
		before, href, after := address.CutWeb(text)
		if href == "" || strings.HasSuffix(href, "…") || after == "..." {
			b.WriteString(textEscaper.Replace(before + href))
		} else {
			b.WriteString(textEscaper.Replace(before) + `<a href="` + html.EscapeString(href) + `">` + textEscaper.Replace(href) + "</a>")
		}
		text = after
	}
	return b.String()
}

// isLaidOut reports whether a text's line breaks are those of the feed's source, not the author's:
// every line after the first is indented, and none is a list's.
func isLaidOut(text string) bool {
	_, rest, _ := strings.Cut(text, "\n")
	for line := range strings.Lines(rest) {
		words := strings.TrimSpace(line)
		if words != "" && (line[0] != ' ' && line[0] != '\t' || listMark.MatchString(words)) {
			return false
		}
	}
	return true
}

var listMark = regexp.MustCompile(`^(?:[-*•]|\d+[.)]) `)
