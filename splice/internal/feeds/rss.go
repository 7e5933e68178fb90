package feeds

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
	"github.com/vesper-planet/vesper/internal/version"
	"github.com/vesper-planet/vesper/sanitize"
)

// RSS returns the feed as RSS 2.0.
func RSS(f *Feed) []byte {
	w := newWriter(f)
	w.Start("rss", "version", "2.0", "xmlns:atom", xmlns.Atom, "xmlns:dc", xmlns.DC)
	w.Start("channel")
	w.Element("title", f.Title)
	w.Element("link", asURI(cmp.Or(f.Link, version.Home))) // RSS cannot do without one
	w.Element("description", cmp.Or(f.Subtitle, f.Title))
	w.Optional("language", f.Lang)
	w.Element("lastBuildDate", f.updated().Format(time.RFC1123Z))
	w.Element("generator", "Vesper")
	writeLink(w, "atom:link", "self", f.Self, "application/rss+xml")
	writeLink(w, "atom:link", "hub", f.Hub, "")
	for _, e := range f.Entries {
		writeItem(w, e)
	}
	w.End()
	w.End()
	return w.Buf
}

func writeItem(w *xmlwrite.Writer, e *atomstore.Entry) {
	w.Start("item")
	w.Element("guid", e.ID, "isPermaLink", "false")
	title := sanitize.Text(e.Title.HTML)
	if title == "" && e.Body().HTML == "" { // an item needs one of the two
		title = e.Source.Name
	}
	w.Optional("title", title)
	w.Optional("link", asURI(e.Link()))
	w.Element("description", e.Body().HTML)
	if !e.Published.IsZero() {
		w.Element("pubDate", e.Published.Format(time.RFC1123Z))
	}
	for _, p := range credits(e) {
		w.Element("dc:creator", p.Name)
	}
	for _, c := range e.Categories {
		w.Element("category", c.Name())
	}
	if files := enclosures(e); len(files) > 0 { // readers take one
		l := files[0]
		w.Element("enclosure", "", "url", asURI(l.Href), "length", strconv.FormatInt(l.Length, 10), "type", cmp.Or(l.Type, unknownType))
	}
	for _, l := range e.Source.Links {
		if l.Rel == "self" {
			w.Element("source", e.Source.Name, "url", asURI(l.Href))
		}
	}
	w.End()
}

// asURI spells an address in ASCII. Atom allows IRIs, and RSS 2.0 does not.
func asURI(iri string) string {
	if !strings.ContainsFunc(iri, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return iri
	}
	if u, err := url.Parse(iri); err == nil {
		if host, err := idna.Lookup.ToASCII(u.Hostname()); err == nil {
			iri = strings.Replace(iri, u.Hostname(), host, 1)
		}
	}
	var uri []byte
	for _, c := range []byte(iri) {
		if c < utf8.RuneSelf {
			uri = append(uri, c)
		} else {
			uri = fmt.Appendf(uri, "%%%02X", c)
		}
	}
	return string(uri)
}

const unknownType = "application/octet-stream"
