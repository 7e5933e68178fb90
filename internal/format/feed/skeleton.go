package feed

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/mmcdole/gofeed/atom"
	"github.com/mmcdole/gofeed/rss"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

// A skeleton is the document as gofeed gets it: well-formed, and reduced to the categories
// and enclosures of each entry. gofeed would lose the type, language and base of a text,
// rewrite ids, and misread authors and time zones, so those are read from the tree.
type skeleton struct {
	atom bool
	xml  xmlwrite.Writer
}

func (s *skeleton) add(fs fields) {
	if s.atom {
		s.xml.Start("entry")
	} else {
		s.xml.Start("item")
	}
	for _, f := range fs {
		switch {
		case f.role == roleCategory:
			s.category(f)
		case f.role == roleEnclosure, f.role == roleLink && relation(f) == "enclosure":
			s.enclosure(f)
		}
	}
	s.xml.End()
}

func (s *skeleton) category(f field) {
	label, scheme := collapse(attr(f.Node, "label")), attr(f.Node, "scheme", "domain")
	term := cmp.Or(collapse(attr(f.Node, "term")), plain(f.Text()), label)
	switch {
	case term == "":
	case s.atom:
		s.xml.Element("category", "", "term", term, "scheme", scheme, "label", label)
	default:
		s.xml.Element("category", term, "domain", scheme)
	}
}

func (s *skeleton) enclosure(f field) {
	href := f.scope.resolve(attr(f.Node, "url", "href", "resource"))
	mediaType, length := attr(f.Node, "type"), attr(f.Node, "length")
	switch {
	case href == "":
	case s.atom:
		s.xml.Element("link", "", "rel", "enclosure", "href", href, "type", mediaType, "length", length, "title", attr(f.Node, "title"))
	default:
		s.xml.Element("enclosure", "", "url", href, "type", mediaType, "length", length)
	}
}

// A part is what gofeed has found in one entry.
type part struct {
	categories []atomstore.Category
	enclosures []atomstore.Link
}

// fill completes the entries, which must be those that were added, in order.
func (s *skeleton) fill(entries []*atomstore.Entry) error {
	parse := s.parseRSS
	if s.atom {
		parse = s.parseAtom
	}
	parts, err := parse()
	if err != nil {
		return fmt.Errorf("reading categories and enclosures: %w", err)
	}
	for i, p := range parts {
		e := entries[i]
		e.Categories = unique(append(p.categories, e.Categories...), func(c atomstore.Category) [2]string {
			return [2]string{c.Term, c.Scheme}
		})
		if len(p.enclosures) > 0 {
			// Those from Media RSS would be other renditions of the same thing.
			e.Links = slices.DeleteFunc(e.Links, func(l atomstore.Link) bool { return l.Rel == "enclosure" })
			e.Links = uniqueLinks(append(e.Links, p.enclosures...))
		}
	}
	return nil
}

func (s *skeleton) within(start, end string) *bytes.Reader {
	return bytes.NewReader(slices.Concat([]byte(start), s.xml.Buf, []byte(end)))
}

func (s *skeleton) parseAtom() ([]part, error) {
	feed, err := new(atom.Parser).Parse(s.within(`<feed xmlns="`+xmlns.Atom+`">`, "</feed>"))
	if err != nil {
		return nil, err
	}
	parts := make([]part, len(feed.Entries))
	for i, entry := range feed.Entries {
		p := &parts[i]
		for _, c := range entry.Categories {
			p.categories = append(p.categories, atomstore.Category{Term: c.Term, Scheme: c.Scheme, Label: c.Label})
		}
		for _, l := range entry.Links {
			p.enclosures = append(p.enclosures, atomstore.Link{Rel: l.Rel, Href: l.Href, Type: l.Type, Title: l.Title, Length: byteCount(l.Length)})
		}
	}
	return parts, nil
}

func (s *skeleton) parseRSS() ([]part, error) {
	feed, err := new(rss.Parser).Parse(s.within(`<rss version="2.0"><channel>`, "</channel></rss>"))
	if err != nil {
		return nil, err
	}
	parts := make([]part, len(feed.Items))
	for i, item := range feed.Items {
		p := &parts[i]
		for _, c := range item.Categories {
			p.categories = append(p.categories, atomstore.Category{Term: c.Value, Scheme: c.Domain})
		}
		for _, e := range item.Enclosures {
			p.enclosures = append(p.enclosures, atomstore.Link{Rel: "enclosure", Href: e.URL, Type: e.Type, Length: byteCount(e.Length)})
		}
	}
	return parts, nil
}

func byteCount(s string) int64 {
	n, err := strconv.ParseInt(s, 10, 64)
	if err != nil {
		return 0
	}
	return max(n, 0)
}
