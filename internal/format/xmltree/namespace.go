package xmltree

import (
	"cmp"
	"slices"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
)

// wellKnown gives the meaning of prefixes that people use without declaring them.
var wellKnown = map[string]string{
	"a10":        xmlns.Atom,
	"app":        "http://www.w3.org/2007/app",
	"at":         "http://purl.org/atompub/tombstones/1.0",
	"atom":       xmlns.Atom,
	"content":    "http://purl.org/rss/1.0/modules/content/",
	"dc":         xmlns.DC,
	"dcterms":    "http://purl.org/dc/terms/",
	"ev":         "http://purl.org/rss/1.0/modules/event/",
	"feedburner": "http://rssnamespace.org/feedburner/ext/1.0",
	"foaf":       "http://xmlns.com/foaf/0.1/",
	"gd":         "http://schemas.google.com/g/2005",
	"itunes":     "http://www.itunes.com/dtds/podcast-1.0.dtd",
	"media":      "http://search.yahoo.com/mrss/",
	"planet":     xmlns.Planet,
	"rdf":        xmlns.RDF,
	"rdfs":       "http://www.w3.org/2000/01/rdf-schema#",
	"xCal":       "urn:ietf:params:xml:ns:xcal",
	"xhtml":      xmlns.XHTML,
	"xlink":      xmlns.XLink,
	"xsi":        "http://www.w3.org/2001/XMLSchema-instance",
}

// A scope holds the namespace bindings in force.
type scope struct {
	spaces map[string]string
	undo   []binding
}

type binding struct{ prefix, space string }

func (s *scope) bind(prefix, space string) {
	if s.spaces == nil {
		s.spaces = map[string]string{}
	}
	s.undo = append(s.undo, binding{prefix, s.spaces[prefix]})
	s.spaces[prefix] = space
}

func (s *scope) unwind(length int) {
	for i := len(s.undo) - 1; i >= length; i-- {
		s.spaces[s.undo[i].prefix] = s.undo[i].space
	}
	s.undo = s.undo[:length]
}

// resolve finds the namespaces of a new element and of its attributes.
func (p *parser) resolve(n *Node) {
	p.dropRepeats()
	for i := range p.attrs {
		switch a := &p.attrs[i]; {
		case a.Prefix == "xmlns":
			if a.Value == "" {
				a.Value = p.guess(a.Name)
			}
			a.Space = XMLNS
			p.scope.bind(a.Name, a.Value)
		case a.Prefix == "" && a.Name == "xmlns":
			a.Space = XMLNS
			p.scope.bind("", a.Value)
		}
	}
	n.Space = p.lookUp(n.Prefix)
	for i, a := range p.attrs {
		if a.Prefix != "" && a.Space == "" {
			space := p.lookUp(a.Prefix)
			p.attrs[i].Space = space
		}
	}
}

// lookUp returns the namespace of a prefix, and declares it on the current tag if nothing has.
func (p *parser) lookUp(prefix string) string {
	switch prefix {
	case "xml":
		return xmlns.XML
	case "xmlns":
		return XMLNS
	}
	space := p.scope.spaces[prefix]
	if space == "" && prefix != "" {
		space = p.guess(prefix)
		p.scope.bind(prefix, space)
		p.attrs = append(p.attrs, Attr{XMLNS, "xmlns", prefix, space})
	}
	return space
}

func (p *parser) guess(prefix string) string {
	p.failAt("prefix %q is not declared", prefix)
	return cmp.Or(wellKnown[prefix], "urn:x-undeclared:"+prefix)
}

// dropRepeats keeps the first of attributes with the same name.
func (p *parser) dropRepeats() {
	if len(p.attrs) < 2 {
		return
	}
	seen := map[[2]string]bool{}
	p.attrs = slices.DeleteFunc(p.attrs, func(a Attr) bool {
		name := [2]string{a.Prefix, a.Name}
		if seen[name] {
			p.failAt("attribute %q is repeated", a.Name)
			return true
		}
		seen[name] = true
		return false
	})
}
