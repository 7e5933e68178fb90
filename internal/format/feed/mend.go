package feed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

// A mended document is ready for gofeed: well-formed, with the usual names and prefixes, and
// with its addresses resolved, since gofeed misreads xml:base.
type mended struct {
	xml      []byte
	head     *aside
	entries  []*aside // in the order of xml
	problems []string
}

// An aside is what gofeed is not shown of a feed's head, an entry or an atom:source. It would
// lose the type, language and base of a text, and rewrite an id.
type aside struct {
	field
	texts  fields // best first, with the ids
	source *aside
}

func (a *aside) id() string {
	for f := range a.texts.all(roleID) {
		if id := strings.TrimSpace(f.Text()); id != "" {
			return id
		}
	}
	return a.LooseAttr("about")
}

// speak gives a language, unless it is "", to all that only inherits one. It returns the one in force.
func (a *aside) speak(lang string) string {
	lang = cmp.Or(lang, a.scope.lang)
	for i := range a.texts {
		if a.texts[i].scope.lang == a.scope.lang {
			a.texts[i].scope.lang = lang
		}
	}
	a.scope.lang = lang
	return lang
}

type mender struct {
	format   *format
	native   string            // the namespace of the format's own elements
	prefixes map[string]string // by namespace
	out      xmlwrite.Writer
	written  int // elements
}

func mend(root *xmltree.Node, f *format, s scope) (*mended, error) {
	m := &mender{format: f, native: root.Space, prefixes: map[string]string{}}
	if channel := child(root, "channel"); channel != nil && !f.atom {
		m.native = channel.Space
	}
	head, fs := m.outline(root, s)
	entries := slices.Collect(fs.all(roleEntry))
	switch {
	case strings.EqualFold(root.Name, "rdf") && head.role != roleChannel && len(entries) == 0:
		return nil, fmt.Errorf("%w: RDF without a channel", ErrNotFeed)
	case len(entries) > maxEntries:
		return nil, errTooMany
	}
	for _, name := range f.roots {
		m.out.Start(name)
	}
	fs = slices.DeleteFunc(fs, func(f field) bool { return f.role == roleEntry || f.CutOff })
	doc := &mended{head: m.writeFields(head, fs, f.headLayout)}
	for i, e := range entries {
		switch {
		case e.CutOff, len(e.Children)+len(e.Attrs) == 0:
		case e.TooDeep:
			doc.problems = skip(doc.problems, i, xmltree.ErrTooDeep)
		case size(e.Node) > maxEntrySize:
			doc.problems = skip(doc.problems, i, errTooLarge)
		default:
			e.atom, fs = f.atom, m.fields(fs[:0], e.Children, e.scope)
			m.out.Start(f.entry)
			doc.entries = append(doc.entries, m.writeFields(e, fs, f.entryLayout))
			m.out.End()
		}
	}
	for range f.roots {
		m.out.End()
	}
	switch {
	case m.written > maxElements:
		return nil, errElements
	case root.CutOff && root.TooDeep && len(doc.entries) == 0: // the nesting swallowed the rest
		return nil, xmltree.ErrTooDeep
	case root.CutOff:
		doc.problems = append(doc.problems, xmltree.ErrCutOff.Error())
	}
	doc.xml = m.out.Buf
	return doc, nil
}

// outline returns the element that describes the feed, and the fields of the feed.
// Items count wherever they stand: RSS 1.0 has them beside the channel, not in it.
func (m *mender) outline(root *xmltree.Node, s scope) (head field, fs fields) {
	head = m.field(root, s)
	if head.role == roleEntry || head.role == roleTombstone {
		return field{}, fields{head}
	}
	top := s.enterHead(root)
	head.scope = top
	for _, f := range m.fields(nil, root.Children, top) {
		if f.role != roleChannel {
			fs = append(fs, f)
			continue
		}
		f.scope = top.enterHead(f.Node)
		head, fs = f, m.fields(fs, f.Children, f.scope)
		if items := child(f.Node, "items"); items != nil {
			fs = m.fields(fs, items.Children, f.scope)
		}
	}
	return head, fs
}

func size(n *xmltree.Node) int {
	total := len(n.Name) + len(n.Data)
	for _, a := range n.Attrs {
		total += len(a.Name) + len(a.Value)
	}
	for _, c := range n.Children {
		total += size(c)
	}
	return total
}
