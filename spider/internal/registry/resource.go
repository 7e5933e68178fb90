package registry

import (
	"cmp"
	"html"
	"iter"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/dates"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// isResource reports whether n is a VOResource record. Some lack the namespace or the capital.
func isResource(n *xmltree.Node) bool {
	if !strings.EqualFold(n.Name, "Resource") || activeSpaces[n.Space] {
		return false
	}
	return strings.HasPrefix(n.Space, "http://www.ivoa.net/xml/RegistryInterface/") || n.Parent == nil || child(n, "identifier") != nil
}

// identifier is in lower case, because IVOA identifiers ignore case.
func identifier(n *xmltree.Node) string { return strings.ToLower(field(n, "identifier")) }

func isWithdrawn(n *xmltree.Node) bool {
	status := strings.ToLower(strings.TrimSpace(n.Attr("", "status")))
	return status == "deleted" || status == "inactive"
}

// toEntry converts a record. It removes from the tree what a browser would run.
func toEntry(id string, n *xmltree.Node) *atomstore.Entry {
	curation, content := child(n, "curation"), child(n, "content")
	e := &atomstore.Entry{
		ID:        id,
		Title:     atomstore.Text{HTML: html.EscapeString(cmp.Or(field(n, "title"), field(n, "shortName"), id))},
		Content:   atomstore.Text{HTML: paragraphs(text(child(content, "description")))},
		Publisher: field(curation, "publisher"),
		Published: parseDate(n.Attr("", "created")),
		Updated:   parseDate(n.Attr("", "updated")),
	}
	for creator := range children(curation, "creator") {
		for name := range fields(creator, "name") {
			e.Authors = append(e.Authors, atomstore.Person{Name: name})
		}
	}
	if e.Authors == nil && e.Publisher != "" {
		e.Authors = []atomstore.Person{{Name: e.Publisher}}
	}
	for name := range fields(curation, "contributor") {
		e.Contributors = append(e.Contributors, atomstore.Person{Name: name})
	}
	for subject := range fields(content, "subject") {
		e.Categories = append(e.Categories, atomstore.Category{Term: subject})
	}
	if page := field(content, "referenceURL"); page != "" {
		e.Links = append(e.Links, atomstore.Link{Rel: "alternate", Href: page})
	}
	for capability := range children(n, "capability") {
		standard := line(capability.Attr("", "standardID"))
		for access := range children(capability, "interface") {
			for address := range fields(access, "accessURL") {
				e.Links = append(e.Links, atomstore.Link{Rel: "related", Href: address, Title: standard})
			}
		}
	}
	disarm(n)
	e.Record = n.XML()
	return e
}

// children matches by local name: a record that forgets xmlns="" is in its wrapper's namespace.
func children(n *xmltree.Node, name string) iter.Seq[*xmltree.Node] {
	return func(yield func(*xmltree.Node) bool) {
		for c := range n.Elements() {
			if c.Name == name && !activeSpaces[c.Space] && !yield(c) {
				return
			}
		}
	}
}

func child(n *xmltree.Node, name string) *xmltree.Node {
	for c := range children(n, name) {
		return c
	}
	return nil
}

// fields yields the text, on one line, of each child with the name that has any.
func fields(n *xmltree.Node, name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for c := range children(n, name) {
			if s := line(text(c)); s != "" && !yield(s) {
				return
			}
		}
	}
}

func field(n *xmltree.Node, name string) string {
	for s := range fields(n, name) {
		return s
	}
	return ""
}

// text returns the text within n, less that of scripts and style sheets.
func text(n *xmltree.Node) string {
	if n == nil {
		return ""
	}
	if len(n.Children) == 1 && n.Children[0].Name == "" {
		return n.Children[0].Data
	}
	var b strings.Builder
	writeText(&b, n)
	return b.String()
}

func writeText(b *strings.Builder, n *xmltree.Node) {
	b.WriteString(n.Data)
	for _, c := range n.Children {
		if !isCode(c) {
			writeText(b, c)
		}
	}
}

func line(s string) string { return strings.Join(strings.Fields(s), " ") }

// paragraphs turns plain text into HTML. A blank line ends a paragraph; other breaks are layout.
func paragraphs(plain string) string {
	var b strings.Builder
	open := false
	for raw := range strings.Lines(plain + "\n\n") {
		s := line(raw)
		switch {
		case s == "" && open:
			b.WriteString("</p>")
		case s != "" && open:
			b.WriteByte(' ')
		case s != "":
			b.WriteString("<p>")
		}
		b.WriteString(html.EscapeString(s))
		open = s != ""
	}
	return b.String()
}

func parseDate(s string) time.Time {
	t, _ := dates.Parse(s)
	return t
}
