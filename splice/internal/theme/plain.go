package theme

import (
	"html/template"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// notProse are the elements whose text makes no sense in a running line.
var notProse = map[atom.Atom]bool{
	atom.Svg: true, atom.Pre: true, atom.Figcaption: true, atom.Rt: true, atom.Rp: true,
	atom.Audio: true, atom.Video: true, atom.Annotation: true,
}

// breaksWords are the elements that part the words on either side.
var breaksWords = map[atom.Atom]bool{
	atom.P: true, atom.Div: true, atom.Br: true, atom.Hr: true, atom.Li: true, atom.Dt: true, atom.Dd: true,
	atom.Td: true, atom.Th: true, atom.Caption: true, atom.Blockquote: true, atom.Figure: true, atom.Pre: true,
	atom.Section: true, atom.Summary: true, atom.Img: true,
	atom.H1: true, atom.H2: true, atom.H3: true, atom.H4: true, atom.H5: true, atom.H6: true,
}

// plain returns the prose of sanitized markup, as one line of text.
func plain(markup template.HTML) string {
	root, err := html.Parse(strings.NewReader(string(markup)))
	if err != nil {
		return "" // only nesting past the sanitizer's own limit does this
	}
	var b strings.Builder
	writeProse(&b, root)
	return strings.Join(strings.Fields(b.String()), " ")
}

func writeProse(b *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		b.WriteString(n.Data)
	}
	if breaksWords[n.DataAtom] {
		b.WriteByte(' ')
		defer b.WriteByte(' ')
	}
	isFootnoteMark := n.DataAtom == atom.A && n.Parent.DataAtom == atom.Sup
	if notProse[n.DataAtom] || isFootnoteMark {
		return
	}
	for child := range n.ChildNodes() {
		writeProse(b, child)
	}
}
