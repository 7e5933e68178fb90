package feeds

import (
	"cmp"
	"time"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/version"
	"github.com/vesper-planet/vesper/sanitize"
)

const (
	rss1NS    = "http://purl.org/rss/1.0/"
	contentNS = "http://purl.org/rss/1.0/modules/content/"
	foafNS    = "http://xmlns.com/foaf/0.1/"
	rdfsNS    = "http://www.w3.org/2000/01/rdf-schema#"
)

// RSS1 returns the feed as RSS 1.0.
func RSS1(f *Feed) []byte {
	w := newWriter(f)
	w.Start("rdf:RDF", "xmlns", rss1NS, "xmlns:rdf", xmlns.RDF, "xmlns:dc", xmlns.DC, "xmlns:content", contentNS, "xmlns:atom", xmlns.Atom)
	w.Start("channel", "rdf:about", f.ID)
	w.Element("title", f.Title)
	w.Element("link", cmp.Or(f.Link, version.Home))
	w.Element("description", cmp.Or(f.Subtitle, f.Title))
	writeLink(w, "atom:link", "self", f.Self, "application/rdf+xml")
	writeLink(w, "atom:link", "hub", f.Hub, "")
	w.Start("items")
	w.Start("rdf:Seq")
	for _, e := range f.Entries {
		w.Element("rdf:li", "", "rdf:resource", e.ID)
	}
	w.End()
	w.End()
	w.End()
	for _, e := range f.Entries {
		w.Start("item", "rdf:about", e.ID)
		w.Element("title", cmp.Or(sanitize.Text(e.Title.HTML), e.Source.Name))
		w.Element("link", cmp.Or(e.Link(), e.Source.Link(), f.Link))
		w.Optional("content:encoded", e.Body().HTML)
		if !e.Published.IsZero() {
			w.Element("dc:date", e.Published.Format(time.RFC3339))
		}
		for _, p := range credits(e) {
			w.Element("dc:creator", p.Name)
		}
		for _, c := range e.Categories {
			w.Element("dc:subject", c.Name())
		}
		w.End()
	}
	w.End()
	return w.Buf
}

// FOAF lists the sources as the members of a group.
func FOAF(title, link string, sources []*catalog.Source) []byte {
	w := &xmlwrite.Writer{Buf: []byte(xmlwrite.Header)}
	w.Start("rdf:RDF", "xmlns:rdf", xmlns.RDF, "xmlns:rdfs", rdfsNS, "xmlns:foaf", foafNS, "xmlns:rss", rss1NS, "xmlns:dc", xmlns.DC)
	w.Start("foaf:Group")
	w.Element("foaf:name", title)
	if link != "" {
		w.Element("foaf:homepage", "", "rdf:resource", link)
	}
	for _, s := range sources {
		w.Start("foaf:member")
		w.Start("foaf:Agent")
		w.Element("foaf:name", s.Name)
		w.Start("foaf:weblog")
		w.Start("foaf:Document", "rdf:about", s.Link)
		w.Element("dc:title", cmp.Or(sanitize.Text(s.State.Feed.Title.HTML), s.Name))
		if feed := Address(s); feed != "" {
			w.Start("rdfs:seeAlso")
			w.Element("rss:channel", "", "rdf:about", feed)
			w.End()
		}
		for range 4 {
			w.End()
		}
	}
	w.End()
	w.End()
	return w.Buf
}
