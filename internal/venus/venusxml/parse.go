package venusxml

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// Parse is the inverse of Entry. Unlike a feed reader it mends and infers nothing: a document
// that is ill-formed or cut off comes from a filter that is broken. It does not sanitize.
func Parse(doc string) (*atomstore.Entry, error) {
	root, err := xmltree.Parse(strings.TrimSpace(doc))
	if err != nil {
		return nil, err
	}
	return Read(root)
}

// Read is Parse for a tree, which it changes.
func Read(root *xmltree.Node) (*atomstore.Entry, error) {
	if !root.Is(xmlns.Atom, "entry") {
		return nil, fmt.Errorf("the root element is <%s> in the namespace %q", root.Name, root.Space)
	}
	for _, n := range dates(root) {
		if _, err := time.Parse(time.RFC3339, strings.TrimSpace(n.Text())); err != nil {
			return nil, fmt.Errorf("<%s> is not an RFC 3339 date", n.Name)
		}
	}
	for _, n := range texts(root) {
		toHTML(n)
	}
	return atomstore.Unmarshal([]byte(root.XML()))
}

// ReadFeed returns what one of Venus's feed documents says of the feed. It changes the tree,
// and does not sanitize.
func ReadFeed(root *xmltree.Node) atomstore.Feed {
	entry := &xmltree.Node{Space: root.Space, Prefix: root.Prefix, Name: "entry", Attrs: root.Attrs, Children: []*xmltree.Node{root}}
	root.Name, root.Parent = "source", entry
	e, err := Read(entry)
	if err != nil {
		return atomstore.Feed{}
	}
	return e.Source.Feed
}

func toHTML(n *xmltree.Node) {
	elements := slices.Collect(n.Elements())
	if len(elements) == 0 {
		if n.Attr("", "type") == "text/html" {
			setType(n, "html")
		}
		return
	}
	children := n.Children
	if div := elements[0]; len(elements) == 1 && div.Name == "div" && strings.TrimSpace(n.Text()) == strings.TrimSpace(div.Text()) {
		children = div.Children
	}
	var b strings.Builder
	for _, child := range children {
		writeHTML(&b, child)
	}
	n.Children = []*xmltree.Node{{Data: b.String(), Parent: n}}
	setType(n, "html")
}

// writeHTML writes XHTML as HTML, where <a/> would be left open and a prefix would hide a name.
func writeHTML(b *strings.Builder, n *xmltree.Node) {
	if n.Name == "" {
		b.WriteString(htmltext.Escape(n.Data))
		return
	}
	b.WriteString("<" + n.Name)
	for _, a := range n.Attrs {
		if a.Space == xmltree.XMLNS {
			continue
		}
		name := a.Name
		if a.Prefix != "" {
			name = a.Prefix + ":" + name
		}
		b.WriteString(" " + name + `="` + html.EscapeString(a.Value) + `"`)
	}
	b.WriteByte('>')
	if n.Name == "pre" && len(n.Children) > 0 && strings.HasPrefix(n.Children[0].Data, "\n") {
		b.WriteByte('\n') // HTML drops the first newline of a pre
	}
	for _, child := range n.Children {
		writeHTML(b, child)
	}
	if !htmltext.IsVoid(n.Name) {
		b.WriteString("</" + n.Name + ">")
	}
}
