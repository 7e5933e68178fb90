package feed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// A layout says what gofeed's struct holds of each of a format's own elements: its "text", its
// "parts", the attributes named, and whether "many" or one. An element that has more is written
// with a prefix, so that gofeed keeps all of it among the extensions.
type layout map[string]map[string]bool

var (
	readAttributes = set("href url resource rel type title length term label scheme domain ref when medium filesize starttime endtime value valuestring")
	addressRoles   = []*role{roleLink, roleOriginalLink, roleLicense, roleIcon, roleLogo, roleImage, roleThumbnail}
	personRoles    = []*role{roleAuthor, roleOwner, roleContributor}
)

// verbatim goes before an address that gofeed would respell, which would change the id of an
// entry that is known by its link. gofeed leaves alone what url.Parse refuses, and the adapters trim it.
const verbatim = "\r"

// An element is a field as gofeed gets it. Its attrs and parts hold names and values in turn.
type element struct {
	text         string
	attrs, parts []string
}

// writeFields writes the fields of a head, an entry or an atom:source, and returns those set aside.
func (m *mender) writeFields(parent field, fs fields, l layout) *aside {
	a := &aside{field: parent}
	var filled []string // the fields of gofeed's struct that hold one element
	for _, f := range fs {
		switch name := f.role.names[f.rank]; {
		case f.role.aside:
			a.texts = append(a.texts, f)
		case f.role == roleSource && f.atom && parent.role == roleEntry && slices.ContainsFunc(f.Children, isElement):
			a.source = m.writeSource(f)
		default:
			e, holds := newElement(f), l[name.local]
			if name.prefix != own || !e.fits(holds) || slices.Contains(filled, name.local) {
				m.write(name.prefix+":"+name.local, f, e)
				continue
			}
			if !holds["many"] {
				filled = append(filled, name.local)
			}
			m.write(name.local, f, e)
		}
	}
	slices.SortStableFunc(a.texts, func(a, b field) int { return cmp.Compare(a.rank, b.rank) })
	return a
}

func (m *mender) writeSource(f field) *aside {
	if m.format.atom {
		m.out.Start("source")
	} else {
		m.out.Start("atom:source")
	}
	defer m.out.End()
	m.written++
	return m.writeFields(f, m.fields(nil, f.Children, f.scope), atomFormat.headLayout)
}

func (m *mender) write(name string, f field, e element) {
	m.written += 1 + len(e.parts)/2
	switch {
	case f.role == roleMedia || f.role == roleMediaGroup:
		m.out.Start(name, e.attrs...)
		for _, c := range m.fields(nil, f.Children, f.scope) {
			m.write(c.role.names[c.rank].local, c, newElement(c))
		}
		m.out.End()
	case len(e.parts) > 0:
		m.out.Start(name, e.attrs...)
		for pair := range slices.Chunk(e.parts, 2) {
			m.out.Element(pair[0], pair[1])
		}
		m.out.End()
	default:
		m.out.Element(name, e.text, e.attrs...)
	}
}

func (e element) fits(holds map[string]bool) bool {
	for pair := range slices.Chunk(e.attrs, 2) {
		if !holds[pair[0]] {
			return false
		}
	}
	return holds != nil && (e.text == "" || holds["text"]) && (len(e.parts) == 0 || holds["parts"])
}

func newElement(f field) (e element) {
	for _, a := range f.Attrs {
		name, value := strings.ToLower(a.Name), strings.TrimSpace(a.Value)
		if a.Space == xmltree.XMLNS || !readAttributes[name] || value == "" {
			continue
		}
		if name == "href" || name == "url" || name == "resource" {
			value = verbatim + f.scope.resolve(value)
		}
		e.attrs = append(e.attrs, name, value)
	}
	if e.parts = parts(f); len(e.parts) > 0 || f.role == roleMedia || f.role == roleMediaGroup {
		return e
	}
	e.text = strings.TrimSpace(f.Text())
	if slices.Contains(addressRoles, f.role) || f.role == roleComments && (address.IsHTTP(e.text) || strings.HasPrefix(e.text, "/")) {
		e.text = addressIn(f.Node, f.scope)
	}
	return e
}

// parts returns the children of a person, an image or app:control, under their usual names.
// Markup in any other field counts as its text.
func parts(f field) (parts []string) {
	switch n := f.Node; {
	case slices.Contains(personRoles, f.role):
		n = cmp.Or(child(n, "Person", "Agent"), n) // RSS 1.0 nests FOAF
		for _, name := range []string{"name", "email"} {
			if c := child(n, name); c != nil {
				parts = append(parts, name, strings.TrimSpace(c.Text()))
			}
		}
		if c := child(n, "uri", "url", "homepage"); c != nil {
			parts = append(parts, "uri", addressIn(c, f.scope.enter(c)))
		}
	case f.role == roleControl:
		parts = []string{"draft", child(n, "draft").Text()}
	case f.role != roleLink && slices.Contains(addressRoles, f.role) && slices.ContainsFunc(n.Children, isElement):
		parts = []string{"url", addressIn(child(n, "url"), f.scope)}
	}
	return parts
}

// addressIn returns the address that is an element's text. One in a CDATA section is often
// escaped all the same.
func addressIn(n *xmltree.Node, s scope) string {
	if address := s.resolve(strings.ReplaceAll(n.Text(), "&amp;", "&")); address != "" {
		return verbatim + address
	}
	return ""
}
