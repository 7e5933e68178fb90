package display

import (
	"strings"

	"golang.org/x/net/html"
)

// Relink returns sanitized HTML in which each link leads where instead says. It stays if that is "".
func Relink(sanitized string, instead func(address string) string) string {
	var b strings.Builder
	z := html.NewTokenizer(strings.NewReader(sanitized))
	for z.Next() != html.ErrorToken {
		raw := string(z.Raw())
		if strings.HasPrefix(raw, "<a ") {
			link := z.Token()
			if i := index(link, "href"); i >= 0 {
				if link.Attr[i].Val = instead(link.Attr[i].Val); link.Attr[i].Val != "" {
					raw = link.String()
				}
			}
		}
		b.WriteString(raw)
	}
	return b.String()
}
