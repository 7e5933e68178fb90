package registry

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

const maxRecords = 50_000

// A search collects the records of a tree, whatever they are wrapped in.
type search struct {
	contents
	budget int // bytes of XML that the records may still come to
	err    error
}

// take reads a record of a list as soon as it is parsed, so that the tree never holds them all.
func (s *search) take(n *xmltree.Node) bool {
	list := n.Parent
	switch {
	case list.Parent == nil && list.Name == "VOResources" && isResource(n):
	case list.Name == "ListRecords" && n.Name == "record" && list.Parent != nil && list.Parent.Parent == nil && list.Parent.Name == "OAI-PMH":
	default:
		return false
	}
	for ; list != nil; list = list.Parent {
		keepNamespaces(list)
	}
	s.visit(n, nil)
	return true
}

// visit searches n. header is that of the OAI-PMH record that n is in, or nil.
func (s *search) visit(n, header *xmltree.Node) {
	switch {
	case s.err != nil:
		return
	case isResource(n):
		s.addResource(n, header)
		return
	case n.Name == "OAI-PMH":
		s.isList = true
	case s.isList && n.Name == "resumptionToken":
		s.token = strings.TrimSpace(n.Text())
	case s.isList && n.Name == "error" && n.Attr("", "code") != "noRecordsMatch":
		s.err = serviceError(n.Attr("", "code"))
	case n.Name == "record" && child(n, "header") != nil:
		s.visitRecord(n)
		return
	}
	keepNamespaces(n)
	for c := range n.Elements() {
		s.visit(c, header)
	}
}

// visitRecord reads an OAI-PMH record. A deleted one may have nothing but its header.
func (s *search) visitRecord(n *xmltree.Node) {
	header, found := child(n, "header"), len(s.records)+len(s.problems)
	keepNamespaces(n)
	if metadata := child(n, "metadata"); metadata != nil {
		s.visit(metadata, header)
	}
	if len(s.records)+len(s.problems) > found {
		return
	}
	id := identifier(header)
	if id == "" || !isWithdrawn(header) {
		s.problems = append(s.problems, fmt.Errorf("record %.200q is not a VOResource", id))
		return
	}
	s.append(newRecord(id, parseDate(field(header, "datestamp")), nil))
}

func (s *search) addResource(n, header *xmltree.Node) {
	id := cmp.Or(identifier(n), identifier(header))
	if id == "" {
		s.problems = append(s.problems, fmt.Errorf("record %.80q has no identifier", field(n, "title")))
		return
	}
	date := cmp.Or(parseDate(n.Attr("", "updated")), parseDate(n.Attr("", "created")))
	var e *atomstore.Entry
	switch {
	case isWithdrawn(header):
		date = cmp.Or(parseDate(field(header, "datestamp")), date)
	case !isWithdrawn(n):
		e = toEntry(id, n)
		s.budget -= len(e.Record)
	}
	s.append(newRecord(id, date, e))
}

func (s *search) append(r record) {
	s.records = append(s.records, r)
	switch {
	case len(s.records) > maxRecords:
		s.err = fmt.Errorf("more than %d entries in one document", maxRecords)
	case s.budget < 0:
		s.err = errors.New("too many namespace declarations")
	}
}
