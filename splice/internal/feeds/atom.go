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
	w := newWriter(f)
	w.Start("feed", "xmlns", xmlns.Atom)
	w.Element("id", f.ID)
	w.Element("title", f.Title)
	w.Optional("subtitle", f.Subtitle)
	w.Element("updated", f.updated().Format(time.RFC3339))
	writeLink(w, "link", "alternate", f.Link, "text/html")
	writeLink(w, "link", "self", f.Self, "application/atom+xml")
	writeLink(w, "link", "hub", f.Hub, "")
	w.Start("author")
	w.Element("name", cmp.Or(f.Owner, f.Title))
	w.End()
	w.Element("generator", "Vesper", "uri", version.Home)
	for _, e := range f.Entries {
		w.Buf = append(w.Buf, atomstore.Marshal(e)[len(xmlwrite.Header):]...)
	}
	w.End()
	return w.Buf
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
