// Package venusxml writes entries in the form that Venus's filters and XSLT templates expect,
// and reads what a filter prints back.
package venusxml

import (
	"fmt"
	"html"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xhtml"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// Entry returns e as an Atom entry element, without an XML declaration. Its summary, content and
// excerpt are XHTML. So are its title, subtitle and rights if they hold markup; as in Venus, they
// are otherwise bare text. If formatDate is not nil, each date gets a planet:format attribute.
func Entry(e *atomstore.Entry, formatDate func(time.Time) string) (string, error) {
	root, err := xmltree.Parse(string(atomstore.Marshal(e)))
	if err != nil {
		return "", err
	}
	for _, n := range texts(root) {
		if err := toXHTML(n); err != nil {
			return "", fmt.Errorf("%s: %w", n.Name, err)
		}
	}
	if formatDate != nil {
		for _, n := range dates(root) {
			t, err := time.Parse(time.RFC3339, n.Text())
			if err != nil {
				return "", fmt.Errorf("%s: %w", n.Name, err)
			}
			n.Attrs = append(n.Attrs, xmltree.Attr{Space: xmlns.Planet, Prefix: "planet", Name: "format", Value: formatDate(t)})
		}
	}
	return root.XML(), nil
}

// texts returns the text constructs of an entry and of its source.
func texts(entry *xmltree.Node) []*xmltree.Node {
	all := slices.Collect(entry.All(xmlns.Planet, "excerpt"))
	for _, name := range []string{"title", "subtitle", "rights", "summary", "content"} {
		all = slices.AppendSeq(all, entry.All(xmlns.Atom, name))
		all = slices.AppendSeq(all, entry.Child(xmlns.Atom, "source").All(xmlns.Atom, name))
	}
	return all
}

func dates(entry *xmltree.Node) []*xmltree.Node {
	return slices.AppendSeq(slices.Collect(entry.All(xmlns.Atom, "published")), entry.All(xmlns.Atom, "updated"))
}

func toXHTML(n *xmltree.Node) error {
	markup := n.Text()
	if n.Attr("", "type") != "html" {
		if n.Name == "title" || n.Name == "subtitle" || n.Name == "rights" {
			setType(n, "")
			return nil
		}
		markup = html.EscapeString(markup)
	}
	text, err := xhtml.FromHTML(markup)
	if err != nil {
		return err
	}
	div, err := xmltree.Parse(text)
	if err != nil {
		return err
	}
	div.Parent, n.Children = n, []*xmltree.Node{div}
	setType(n, "xhtml")
	return nil
}

// setType sets the type attribute, or removes it for "".
func setType(n *xmltree.Node, value string) {
	n.Attrs = slices.DeleteFunc(n.Attrs, func(a xmltree.Attr) bool { return a.Space == "" && a.Name == "type" })
	if value != "" {
		n.Attrs = slices.Insert(n.Attrs, 0, xmltree.Attr{Name: "type", Value: value})
	}
}
