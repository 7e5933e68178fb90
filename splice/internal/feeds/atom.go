package feeds

import (
	"cmp"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
	"github.com/vesper-planet/vesper/internal/version"
)

// Atom returns the feed as Atom 1.0.
func Atom(f *Feed) []byte {
	w := startAtom(f, f.updated())
	for _, e := range f.Entries {
		w.Buf = append(w.Buf, atomstore.Marshal(e)[len(xmlwrite.Header):]...)
	}
	w.End()
	return w.Buf
}

// An Issue is an entry of a digest. Its Title is text, and its Content HTML.
type Issue struct {
	ID, Title, Link, Content string
	Date                     time.Time
}

// Digest returns an Atom feed whose entries are the planet's own issues, newest first.
func Digest(f *Feed, issues []Issue) []byte {
	updated := f.updated()
	if len(issues) > 0 {
		updated = issues[0].Date
	}
	w := startAtom(f, updated)
	for _, issue := range issues {
		w.Start("entry")
		w.Element("id", issue.ID)
		w.Element("title", issue.Title)
		writeLink(w, "link", "alternate", issue.Link, "text/html")
		w.Element("published", issue.Date.Format(time.RFC3339))
		w.Element("updated", issue.Date.Format(time.RFC3339))
		w.Element("content", issue.Content, "type", "html")
		w.End()
	}
	w.End()
	return w.Buf
}

func startAtom(f *Feed, updated time.Time) *xmlwrite.Writer {
	w := newWriter(f)
	w.Start("feed", "xmlns", xmlns.Atom)
	w.Element("id", f.ID)
	w.Element("title", f.Title)
	w.Optional("subtitle", f.Subtitle)
	w.Element("updated", updated.Format(time.RFC3339))
	writeLink(w, "link", "alternate", f.Link, "text/html")
	writeLink(w, "link", "self", f.Self, "application/atom+xml")
	writeLink(w, "link", "hub", f.Hub, "")
	w.Start("author")
	w.Element("name", cmp.Or(f.Owner, f.Title))
	w.End()
	w.Element("generator", "Vesper", "uri", version.Home)
	return w
}

// newWriter starts a document with room for the feed's entries.
func newWriter(f *Feed) *xmlwrite.Writer {
	size := 1024
	for _, e := range f.Entries {
		size += (len(e.Content.HTML)+len(e.Summary.HTML))*5/4 + 1536
	}
	return &xmlwrite.Writer{Buf: append(make([]byte, 0, size), xmlwrite.Header...)}
}

func writeLink(w *xmlwrite.Writer, element, rel, href, mediaType string) {
	if href != "" {
		w.Element(element, "", "rel", rel, "href", href, "type", mediaType)
	}
}
