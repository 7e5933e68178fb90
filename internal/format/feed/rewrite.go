package feed

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// A layout says what gofeed's struct holds of each of a format's own elements: its "text", its
// "parts", the attributes named, whether "many" or one, and whether its address is "respelled". An
// element of which gofeed would lose something is written with a prefix, which makes it an extension.
type layout map[string]map[string]bool

var (
	readAttributes = set("href url resource rel type title length term label scheme domain ref when medium filesize starttime endtime value valuestring")
	addressRoles   = []*role{roleLink, roleOriginalLink, roleLicense, roleIcon, roleLogo, roleImage, roleThumbnail}
	personRoles    = []*role{roleAuthor, roleOwner, roleContributor}
)

// respelled reports whether gofeed would change an address or an Atom id, as it does by passing it
// through url.Parse. That would change the id of an entry that is known by its link.
func respelled(address string) bool {
	u, err := url.Parse(address)
	return err == nil && u.String() != address
}

// An element is a field as gofeed gets it. Its attrs and parts hold names and values in turn.
type element struct {
	text         string
	attrs, parts []string
}

// writeHead writes what a feed or an atom:source says of itself.
func (w *rewriter) writeHead(head field, fs fields, outer scope, l layout) {
	w.writeScope("", head.scope, outer)
	w.writeHeadTexts(head, fs, l)
	w.writeFields(head, fs, l)
}

// writeFields writes all but the texts and the id of a head, an entry or an atom:source.
func (w *rewriter) writeFields(parent field, fs fields, l layout) {
	var closed []string // the fields of gofeed's struct that can take no further element
	for _, f := range fs {
		switch name := f.role.names[f.rank]; {
		case f.role.text:
		case f.role == roleSource && f.atom && parent.role == roleEntry && slices.ContainsFunc(f.Children, isElement):
			w.writeSource(f, parent.scope)
		default:
			e, holds := newElement(f), l[name.local]
			plain := name.prefix == own && e.fits(holds) && !slices.Contains(closed, name.local)
			// Those after a link that has to be an extension follow it, to keep their order.
			damaged := plain && holds["respelled"] && respelled(cmp.Or(e.attr("href"), e.text))
			if damaged || plain && !holds["many"] {
				closed = append(closed, name.local)
			}
			if plain && !damaged {
				w.write(name.local, f, e)
			} else {
				w.write(name.prefix+":"+name.local, f, e.asExtension())
			}
		}
	}
}

func (w *rewriter) writeSource(f field, outer scope) {
	if w.format.atom {
		w.out.Start("source")
	} else {
		w.out.Start("atom:source")
		w.out.Element("source", "") // it has a child then, whatever it holds, and RSS's own has none
	}
	w.written++
	w.writeHead(f, w.fields(nil, f.Children, f.scope), outer, atomFormat.headLayout)
	w.out.End()
}

func (w *rewriter) write(name string, f field, e element) {
	w.written += 1 + len(e.parts)/2
	switch {
	case f.role == roleMedia || f.role == roleMediaGroup:
		w.out.Start(name, e.attrs...)
		for _, c := range w.fields(nil, f.Children, f.scope) {
			w.write(c.role.names[c.rank].local, c, newElement(c))
		}
		w.out.End()
	case len(e.parts) > 0:
		w.out.Start(name, e.attrs...)
		for pair := range slices.Chunk(e.parts, 2) {
			w.out.Element(pair[0], pair[1])
		}
		w.out.End()
	default:
		w.out.Element(name, e.text, e.attrs...)
	}
}

func (e element) attr(name string) string {
	for pair := range slices.Chunk(e.attrs, 2) {
		if pair[0] == name {
			return pair[1]
		}
	}
	return ""
}

// asExtension renames href, which gofeed respells in extensions too.
func (e element) asExtension() element {
	for pair := range slices.Chunk(e.attrs, 2) {
		if pair[0] == "href" {
			pair[0] = "address"
		}
	}
	return e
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
			value = f.scope.resolve(value)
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
			parts = append(parts, "homepage", addressIn(c, f.scope.enter(c))) // gofeed respells the other two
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
	return s.resolve(strings.ReplaceAll(withoutCDATA(n.Text()), "&amp;", "&"))
}
