// Package venusxml writes entries in the form that Venus's filters and XSLT templates expect,
// and reads what a filter prints back.
package venusxml

import (
	"cmp"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xhtml"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

// Settings are what Venus adds to an entry from the config and the clock.
type Settings struct {
	// FormatDate gives each date's planet:format. If it is nil, they have Venus's default format.
	FormatDate func(time.Time) string
	// Options become the planet: elements of the entry's source.
	Options map[string]string
	// Now dates an entry that has no date.
	Now time.Time
}

// The order of the children of an entry and of its source, as Venus's reconstitute.py builds them.
// "" stands for the extensions.
var (
	entryOrder  = []string{"id", "link", "title", "summary", "content", "rights", "updated", "published", "category", "", "author", "contributor", "source"}
	sourceOrder = []string{"id", "icon", "logo", "author", "link", "rights", "subtitle", "title", "updated", ""}
)

// Entry returns e as an Atom entry element, without an XML declaration. Scripts walk it node by
// node, so it is laid out as Venus's is: no white space between elements, children in Venus's
// order, and attributes by name. A text is XHTML if it holds markup, and otherwise bare.
func Entry(e *atomstore.Entry, s Settings) (string, error) {
	e = completed(*e, s.Now)
	root, err := xmltree.Parse(string(atomstore.Marshal(e)))
	if err != nil {
		return "", err
	}
	dropIndentation(root)
	if e.Content.HTML == "" {
		root.Children = slices.DeleteFunc(root.Children, func(n *xmltree.Node) bool { return n.Is(xmlns.Atom, "content") })
	}
	if e.Source.Lang != "" {
		root.Attrs = append(root.Attrs, xmltree.Attr{Space: xmlns.XML, Prefix: "xml", Name: "lang", Value: e.Source.Lang})
	}
	for _, n := range texts(root) {
		if err := toXHTML(n); err != nil {
			return "", fmt.Errorf("%s: %w", n.Name, err)
		}
	}
	source := root.Child(xmlns.Atom, "source")
	if e.Source.Name == "" { // only a name makes Venus add an author, and scripts take a name to have a text
		source.Children = slices.DeleteFunc(source.Children, func(n *xmltree.Node) bool { return n.Attr(xmlns.Vesper, "implied") != "" })
	}
	addChild(source, xmltree.Node{Space: xmlns.Atom, Name: "updated"}, root.Child(xmlns.Atom, "updated").Text())
	addOptions(source, e.Source.Name, s.Options)
	for _, n := range slices.Concat(dates(root), dates(source)) {
		if err := addFormat(n, s.FormatDate); err != nil {
			return "", fmt.Errorf("%s: %w", n.Name, err)
		}
	}
	sortChildren(root, entryOrder)
	sortChildren(source, sourceOrder)
	sortAttributes(root)
	return root.XML(), nil
}

// completed fills in what a script can count on in Venus.
func completed(e atomstore.Entry, now time.Time) *atomstore.Entry {
	e.Published = e.Published.Truncate(time.Second)
	e.Updated = cmp.Or(e.Updated, e.Published, e.Place, now).Truncate(time.Second)
	s := &e.Source
	s.ID = cmp.Or(s.ID, s.Link())
	e.Links, s.Links = withTypes(e.Links), withTypes(s.Links)
	if s.Address != "" && !slices.ContainsFunc(s.Links, func(l atomstore.Link) bool { return l.Rel == "self" }) {
		s.Links = append(s.Links, atomstore.Link{Rel: "self", Href: s.Address, Type: "application/atom+xml"})
	}
	return &e
}

// withTypes gives each link the type that feedparser assumes. That of an enclosure is not guessed.
func withTypes(links []atomstore.Link) []atomstore.Link {
	links = slices.Clone(links)
	for i, l := range links {
		switch {
		case l.Type != "" || l.Rel == "enclosure":
		case l.Rel == "self":
			links[i].Type = "application/atom+xml"
		default:
			links[i].Type = "text/html"
		}
	}
	return links
}

// dropIndentation is for a tree whose texts are still escaped, so that no element has mixed content.
func dropIndentation(n *xmltree.Node) {
	if n.Name == "source" || slices.ContainsFunc(n.Children, func(c *xmltree.Node) bool { return c.Name != "" }) {
		n.Children = slices.Collect(n.Elements())
	}
	for c := range n.Elements() {
		dropIndentation(c)
	}
}

func addChild(parent *xmltree.Node, child xmltree.Node, text string) {
	child.Parent, child.Children = parent, []*xmltree.Node{{Data: text, Parent: &child}}
	parent.Children = append(parent.Children, &child)
}

var (
	xmlName   = regexp.MustCompile(`^[a-z_][a-z0-9_.-]*$`)
	notInWord = regexp.MustCompile(`[^\pL\pN_]+`)
)

// IsName reports whether an option can name an element or a stylesheet's parameter.
func IsName(option string) bool { return xmlName.MatchString(option) }

// CSSID returns the name that style sheets know a source by.
func CSSID(name string) string {
	return strings.Trim(notInWord.ReplaceAllString(strings.ToLower(name), "-"), "-")
}

func addOptions(source *xmltree.Node, name string, options map[string]string) {
	all := map[string]string{"css-id": CSSID(name)}
	maps.Copy(all, options)
	delete(all, "name") // the store's form has it
	for _, key := range slices.Sorted(maps.Keys(all)) {
		// The writer drops what XML cannot hold. The tree would keep it.
		if value := xmlwrite.Legal(all[key]); value != "" && IsName(key) {
			addChild(source, xmltree.Node{Space: xmlns.Planet, Prefix: "planet", Name: key}, value)
		}
	}
}

func addFormat(date *xmltree.Node, format func(time.Time) string) error {
	t, err := time.Parse(time.RFC3339, date.Text())
	if err != nil {
		return err
	}
	text := t.Format("January 02, 2006 03:04 PM")
	if format != nil {
		text = format(t)
	}
	date.Attrs = append(date.Attrs, xmltree.Attr{Space: xmlns.Planet, Prefix: "planet", Name: "format", Value: text})
	return nil
}

func sortChildren(n *xmltree.Node, order []string) {
	rank := func(c *xmltree.Node) int {
		if c.Space != xmlns.Atom {
			return slices.Index(order, "")
		}
		return slices.Index(order, c.Name)
	}
	slices.SortStableFunc(n.Children, func(a, b *xmltree.Node) int { return rank(a) - rank(b) })
}

// sortAttributes orders them as Python 2's minidom writes them, which sed scripts count on.
func sortAttributes(n *xmltree.Node) {
	name := func(a xmltree.Attr) string { return strings.TrimPrefix(a.Prefix+":"+a.Name, ":") }
	slices.SortStableFunc(n.Attrs, func(a, b xmltree.Attr) int { return strings.Compare(name(a), name(b)) })
	for c := range n.Elements() {
		sortAttributes(c)
	}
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

func dates(n *xmltree.Node) []*xmltree.Node {
	return slices.AppendSeq(slices.Collect(n.All(xmlns.Atom, "published")), n.All(xmlns.Atom, "updated"))
}

func toXHTML(n *xmltree.Node) error {
	markup := n.Text()
	if n.Attr("", "type") != "html" {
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
	if slices.ContainsFunc(div.Children, func(c *xmltree.Node) bool { return c.Name != "" }) {
		div.Parent, n.Children = n, []*xmltree.Node{div}
		setType(n, "xhtml")
	} else {
		n.Children = div.Children
		setType(n, "")
	}
	return nil
}

// setType sets the type attribute, or removes it for "".
func setType(n *xmltree.Node, value string) {
	n.Attrs = slices.DeleteFunc(n.Attrs, func(a xmltree.Attr) bool { return a.Space == "" && a.Name == "type" })
	if value != "" {
		n.Attrs = slices.Insert(n.Attrs, 0, xmltree.Attr{Name: "type", Value: value})
	}
}
