package sanitize

import (
	"strings"

	"golang.org/x/net/html"
)

// A renderer writes a cleaned tree. html.Render would write <br/>, and characters that XML forbids.
type renderer struct {
	strings.Builder
	afterPre int // the offset after the latest <pre>, where a parser skips one newline
}

func render(root *html.Node, size int) string {
	r := renderer{afterPre: -1}
	r.Grow(size + size/8)
	r.children(root)
	// A parser of files would take this for a byte order mark.
	return strings.TrimLeft(r.String(), "\uFEFF")
}

func (r *renderer) children(parent *html.Node) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch n.Type {
		case html.TextNode:
			text := cleanChars(n.Data)
			if r.Len() == r.afterPre && strings.HasPrefix(text, "\n") {
				r.WriteByte('\n')
			}
			r.WriteString(textEscaper.Replace(text))
		case html.ElementNode:
			r.element(n)
		}
	}
}

func (r *renderer) element(n *html.Node) {
	r.WriteString(html.Token{Type: html.StartTagToken, Data: n.Data, Attr: n.Attr}.String())
	if voids[n.Data] {
		return
	}
	if n.Data == "pre" {
		r.afterPre = r.Len()
	}
	r.children(n)
	r.WriteString("</")
	r.WriteString(n.Data)
	r.WriteByte('>')
}
