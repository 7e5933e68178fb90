package atomstore

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
)

// Unmarshal reads an entry document as Marshal writes it. Elements may be missing, and unknown
// ones are skipped. It does not sanitize, and is not a reader for feeds in general.
func Unmarshal(data []byte) (*Entry, error) {
	e := new(Entry)
	if err := xmltree.Borrow(data, e.read); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Entry) read(root *xmltree.Node) error {
	if root.Name != "entry" {
		return errors.New("not an Atom entry")
	}
	for n := range root.Elements() {
		switch n.Space {
		case xmlns.Atom:
			readAtom(e, n)
		case xmlns.Vesper:
			if err := readExtension(e, n); err != nil {
				return fmt.Errorf("vesper:%s: %w", n.Name, err)
			}
		}
	}
	e.Excerpt = readText(root.Child(xmlns.Planet, "excerpt"))
	e.Publisher = root.Child(xmlns.DC, "publisher").Text()
	return nil
}

func readAtom(e *Entry, n *xmltree.Node) {
	switch n.Name {
	case "id":
		e.ID = n.Text()
	case "title":
		e.Title = readText(n)
	case "summary":
		e.Summary = readText(n)
	case "content":
		e.Content = readText(n)
	case "rights":
		e.Rights = readText(n)
	case "link":
		e.Links = append(e.Links, readLink(n))
	case "author":
		e.Authors = append(e.Authors, readPerson(n))
	case "contributor":
		e.Contributors = append(e.Contributors, readPerson(n))
	case "category":
		e.Categories = append(e.Categories, Category{n.Attr("", "term"), n.Attr("", "scheme"), n.Attr("", "label")})
	case "published":
		e.Published, _ = readTime(n)
	case "updated":
		e.Updated, _ = readTime(n)
	case "source":
		e.Source = readSource(n)
	}
}

func readExtension(e *Entry, n *xmltree.Node) (err error) {
	switch n.Name {
	case "place":
		e.Place, err = readTime(n)
	case "mark":
		if bit := slices.Index(markNames[:], n.Text()); bit >= 0 {
			e.Marks |= 1 << bit
		}
	case "origin":
		e.Origin = n.Text()
	case "via":
		e.Via = append(e.Via, n.Text())
	case "former-link":
		e.FormerLinks = append(e.FormerLinks, n.Text())
	case "replaced":
		text := func(name string) Text { return readText(n.Child(xmlns.Vesper, name)) }
		var was Entry
		for child := range n.Elements() {
			if child.Space == xmlns.Atom {
				readAtom(&was, child)
			}
		}
		v := Version{
			Title: text("title"), Summary: text("summary"), Content: text("content"),
			Links: was.Links, Authors: was.Authors, Categories: was.Categories,
		}
		v.Until, err = time.Parse(time.RFC3339, n.Attr("", "until"))
		e.Replaced = append(e.Replaced, v)
	case "event":
		e.Event, err = readEvent(n)
	case "record":
		e.Record = n.Text()
	}
	return err
}

func readSource(n *xmltree.Node) Source {
	s := Source{
		Address: n.Child(xmlns.Vesper, "address").Text(),
		Name:    n.Child(xmlns.Planet, "name").Text(),
		Feed: Feed{
			ID:       n.Child(xmlns.Atom, "id").Text(),
			Title:    readText(n.Child(xmlns.Atom, "title")),
			Subtitle: readText(n.Child(xmlns.Atom, "subtitle")),
			Rights:   readText(n.Child(xmlns.Atom, "rights")),
			Icon:     n.Child(xmlns.Atom, "icon").Text(),
			Logo:     n.Child(xmlns.Atom, "logo").Text(),
			Lang:     n.Attr(xmlns.XML, "lang"),
		},
	}
	for link := range n.All(xmlns.Atom, "link") {
		s.Links = append(s.Links, readLink(link))
	}
	for author := range n.All(xmlns.Atom, "author") {
		if author.Attr(xmlns.Vesper, "implied") == "" {
			s.Authors = append(s.Authors, readPerson(author))
		}
	}
	return s
}

func readText(n *xmltree.Node) Text {
	t := Text{HTML: n.Text(), Lang: n.Attr(xmlns.XML, "lang"), Base: n.Attr(xmlns.XML, "base")}
	if n.Attr("", "type") != "html" {
		t.HTML = htmltext.Escape(t.HTML)
	}
	return t
}

func readLink(n *xmltree.Node) Link {
	l := Link{Rel: n.Attr("", "rel"), Href: n.Attr("", "href"), Type: n.Attr("", "type"), Title: n.Attr("", "title")}
	if l.Rel == "" {
		l.Rel = "alternate"
	}
	if length := n.Attr("", "length"); length != "" {
		l.Length, _ = strconv.ParseInt(length, 10, 64)
	}
	return l
}

func readPerson(n *xmltree.Node) Person {
	return Person{
		Name:  n.Child(xmlns.Atom, "name").Text(),
		Email: n.Child(xmlns.Atom, "email").Text(),
		URI:   n.Child(xmlns.Atom, "uri").Text(),
	}
}

func readTime(n *xmltree.Node) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, strings.TrimSpace(n.Text()))
	return t.UTC(), err
}
