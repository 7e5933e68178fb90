package feed

import (
	"html"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

var addressAttributes = set("href src poster cite")

func isElement(n *xmltree.Node) bool { return n.Name != "" }

// inlineMarkup returns the children of n as HTML.
func inlineMarkup(n *xmltree.Node, s scope, k kind) text {
	// Where HTML is expected, the text between naked tags is HTML too.
	raw := k == kindHTML || k == kindUnknown
	if div := wrapper(n); div != nil && !raw {
		n, s = div, s.enter(div)
	}
	w := htmlWriter{whole: s}
	for _, c := range n.Children {
		if raw && !isElement(c) {
			w.WriteString(c.Data)
		} else {
			w.node(c, s)
		}
	}
	return text{mapControls(strings.TrimSpace(w.String())), s}
}

// wrapper returns the div that Atom puts around XHTML, if that is all there is.
func wrapper(n *xmltree.Node) *xmltree.Node {
	var div *xmltree.Node
	for _, c := range n.Children {
		switch {
		case c.Name == "div" && div == nil:
			div = c
		case isElement(c) || strings.TrimSpace(c.Data) != "":
			return nil
		}
	}
	if div.LooseAttr("dir") != "" { // it sets the direction of the text, so it must stay
		return nil
	}
	return div
}

type htmlWriter struct {
	strings.Builder
	whole scope // of the whole text
}

func (w *htmlWriter) node(n *xmltree.Node, s scope) {
	if !isElement(n) {
		w.WriteString(htmltext.Escape(n.Data))
		return
	}
	s = s.enter(n)
	name := n.Name
	if n.Prefix != "" && n.Space != xmlns.XHTML && n.Space != xmlns.SVG && n.Space != xmlns.MathML {
		name = n.Prefix + ":" + name // so that Word's <o:p> is no paragraph
	}
	if n.Unclosed && len(n.Attrs) == 0 && !isHTMLName(name) { // prose such as Vec<T>
		w.WriteString("&lt;" + name + "&gt;")
	} else {
		w.startTag(name, n, s)
	}
	for _, c := range n.Children {
		w.node(c, s)
	}
	if !n.Unclosed && !htmltext.IsVoid(strings.ToLower(name)) {
		w.WriteString("</")
		w.WriteString(name)
		w.WriteByte('>')
	}
}

func (w *htmlWriter) startTag(name string, n *xmltree.Node, s scope) {
	w.WriteByte('<')
	w.WriteString(name)
	for _, a := range n.Attrs {
		if (s.base != w.whole.base || s.declared != w.whole.declared) && addressAttributes[a.Name] && !strings.HasPrefix(a.Value, "#") {
			a.Value = s.resolve(a.Value)
		}
		switch {
		case a.Space == xmlns.XLink:
			a.Name = "xlink:" + a.Name
		case a.Space != "" && (a.Space != xmlns.XML || a.Name != "lang"):
			continue
		}
		w.WriteByte(' ')
		w.WriteString(a.Name)
		w.WriteString(`="`)
		w.WriteString(html.EscapeString(a.Value))
		w.WriteByte('"')
	}
	w.WriteByte('>')
	// HTML drops a line break that directly follows this tag, and XML does not.
	if name == "pre" && len(n.Children) > 0 && strings.HasPrefix(n.Children[0].Data, "\n") {
		w.WriteByte('\n')
	}
}
