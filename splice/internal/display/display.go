// Package display prepares a stored post for a page, so that reading it tells other hosts as little
// as it can. It works on posts of any age and with any theme. Start with [Body].
package display

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// Body returns sanitized HTML in which pictures send no referrer, and each player is a link that a
// theme's script can turn into the player again.
func Body(sanitized string) string {
	if !strings.Contains(sanitized, "<img") && !strings.Contains(sanitized, "<iframe") && !strings.Contains(sanitized, "<track") {
		return sanitized
	}
	var b strings.Builder
	b.Grow(len(sanitized) + 256)
	z := html.NewTokenizer(strings.NewReader(sanitized))
	for rest, inLink := sanitized, false; z.Next() != html.ErrorToken; {
		raw := rest[:len(z.Raw())]
		rest = rest[len(raw):]
		switch {
		case strings.HasPrefix(raw, "<img "):
			b.WriteString(strings.TrimSuffix(raw, ">") + ` referrerpolicy="no-referrer">`)
		case strings.HasPrefix(raw, "<iframe"):
			b.WriteString(waitingPlayer(z.Token(), inLink))
		case raw == "</iframe>":
		case strings.HasPrefix(raw, "<track "): // default subtitles are fetched with the page
			track := z.Token()
			track.Attr = slices.DeleteFunc(track.Attr, func(a html.Attribute) bool { return a.Key == "default" })
			b.WriteString(track.String())
		default:
			inLink = inLink && raw != "</a>" || raw == "<a>" || strings.HasPrefix(raw, "<a ")
			b.WriteString(raw)
		}
	}
	return b.String()
}
