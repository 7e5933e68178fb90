package xmltree

import (
	"slices"
	"strings"
)

var (
	textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")
	attrEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\r", "&#13;", "\n", "&#10;", "\t", "&#9;")
)

// XML returns the element as a document of its own, without an XML declaration.
// Prefixes are kept, and the namespace declarations of its ancestors are carried along.
func (n *Node) XML() string {
	if n == nil {
		return ""
	}
	var b strings.Builder
	n.write(&b, slices.Concat(n.Attrs, n.inherited()))
	return b.String()
}

// inherited returns the namespace declarations that are in scope at n but not on it.
func (n *Node) inherited() []Attr {
	var attrs []Attr
	seen := map[string]bool{}
	for e := n; e != nil; e = e.Parent {
		for _, a := range e.Attrs {
			if a.Space != XMLNS || seen[a.Name] {
				continue
			}
			seen[a.Name] = true
			if e != n {
				attrs = append(attrs, a)
			}
		}
	}
	return attrs
}

func (n *Node) write(b *strings.Builder, attrs []Attr) {
	if n.Name == "" {
		b.WriteString(textEscaper.Replace(n.Data))
		return
	}
	b.WriteByte('<')
	writeName(b, n.Prefix, n.Name)
	for _, a := range attrs {
		b.WriteByte(' ')
		writeName(b, a.Prefix, a.Name)
		b.WriteString(`="`)
		b.WriteString(attrEscaper.Replace(a.Value))
		b.WriteByte('"')
	}
	if len(n.Children) == 0 {
		b.WriteString("/>")
		return
	}
	b.WriteByte('>')
	for _, c := range n.Children {
		c.write(b, c.Attrs)
	}
	b.WriteString("</")
	writeName(b, n.Prefix, n.Name)
	b.WriteByte('>')
}

func writeName(b *strings.Builder, prefix, name string) {
	if prefix != "" {
		b.WriteString(prefix)
		b.WriteByte(':')
	}
	b.WriteString(name)
}
