package atomstore

import (
	"html"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

// markNames are the marks as they are written, in the order of their bits.
var markNames = [...]string{"calendar-only", "backlog", "stub", "imported", "withdrawn"}

// Marshal returns e as an Atom entry document. Equal entries give equal bytes.
//
// What RFC 4287 demands and e lacks is filled in: an updated date, an author (the source's
// name, in atom:source) and, where there is no alternate link, an empty content.
// A text without markup is written as plain text, so its &#39; and &#34; are read back as quotes.
func Marshal(e *Entry) []byte { return appendEntry(nil, e) }

func appendEntry(buffer []byte, e *Entry) []byte {
	size := len(e.Content.HTML) + len(e.Summary.HTML) + len(e.Record)
	w := &xmlwrite.Writer{Buf: slices.Grow(buffer, size+size/4+1536)}
	w.Buf = append(w.Buf, xmlwrite.Header...)
	dc := ""
	if e.Publisher != "" {
		dc = xmlns.DC
	}
	w.Start("entry", "xmlns", xmlns.Atom, "xmlns:planet", xmlns.Planet, "xmlns:vesper", xmlns.Vesper, "xmlns:dc", dc)
	w.Element("id", e.ID)
	writeText(w, "title", e.Title)
	writeLinks(w, e.Links)
	if !e.Published.IsZero() {
		w.Element("published", formatTime(e.Published))
	}
	w.Element("updated", formatTime(firstTime(e.Updated, e.Published, e.Place.Truncate(time.Second))))
	writePeople(w, "author", e.Authors)
	writePeople(w, "contributor", e.Contributors)
	writeCategories(w, e.Categories)
	writeOptionalText(w, "rights", e.Rights)
	writeOptionalText(w, "summary", e.Summary)
	if e.Content.HTML != "" || e.Link() == "" {
		writeText(w, "content", e.Content)
	}
	writeOptionalText(w, "planet:excerpt", e.Excerpt)
	w.Optional("dc:publisher", e.Publisher)
	writeSource(w, &e.Source, len(e.Authors) == 0)
	writeExtensions(w, e)
	w.End()
	return w.Buf
}

func writeCategories(w *xmlwrite.Writer, categories []Category) {
	for _, c := range categories {
		w.Element("category", "", "term", c.Term, "scheme", c.Scheme, "label", c.Label)
	}
}

func writeSource(w *xmlwrite.Writer, s *Source, needsAuthor bool) {
	w.Start("source", "xml:lang", s.Lang)
	w.Optional("id", s.ID)
	writeOptionalText(w, "title", s.Title)
	writeOptionalText(w, "subtitle", s.Subtitle)
	writeLinks(w, s.Links)
	writePeople(w, "author", s.Authors)
	if needsAuthor && len(s.Authors) == 0 {
		w.Start("author", "vesper:implied", "true")
		w.Element("name", s.Name)
		w.End()
	}
	writeOptionalText(w, "rights", s.Rights)
	w.Optional("icon", s.Icon)
	w.Optional("logo", s.Logo)
	w.Optional("planet:name", s.Name)
	w.Optional("vesper:address", s.Address)
	w.End()
}

func writeExtensions(w *xmlwrite.Writer, e *Entry) {
	if !e.Place.IsZero() {
		w.Element("vesper:place", formatTime(e.Place))
	}
	for bit, name := range markNames {
		if e.Marks.Has(1 << bit) {
			w.Element("vesper:mark", name)
		}
	}
	w.Optional("vesper:origin", e.Origin, "authoritative", "false")
	for _, planet := range e.Via {
		w.Element("vesper:via", planet)
	}
	for _, link := range e.FormerLinks {
		w.Element("vesper:former-link", link)
	}
	for _, v := range e.Replaced {
		w.Start("vesper:replaced", "until", formatTime(v.Until))
		writeText(w, "vesper:title", v.Title)
		writeOptionalText(w, "vesper:summary", v.Summary)
		writeOptionalText(w, "vesper:content", v.Content)
		writeLinks(w, v.Links)
		writePeople(w, "author", v.Authors)
		writeCategories(w, v.Categories)
		w.End()
	}
	if e.Event != nil {
		writeEvent(w, e.Event)
	}
	w.Optional("vesper:record", e.Record)
}

func writeOptionalText(w *xmlwrite.Writer, name string, t Text) {
	if t.HTML != "" {
		writeText(w, name, t)
	}
}

// quoteUnescaper undoes the escapes that sanitize writes and HTML's text does not need.
var quoteUnescaper = strings.NewReplacer("&#39;", "'", "&#34;", `"`)

// writeText writes a text construct, as plain text where that loses nothing: many feed readers
// show the markup of a title instead of obeying it.
func writeText(w *xmlwrite.Writer, name string, t Text) {
	text, kind := t.HTML, "html"
	if !strings.ContainsAny(text, "<\n") {
		if unescaped := html.UnescapeString(text); htmltext.Escape(unescaped) == quoteUnescaper.Replace(text) {
			text, kind = unescaped, "text"
		}
	}
	w.Element(name, text, "type", kind, "xml:lang", t.Lang, "xml:base", t.Base)
}

func writeLinks(w *xmlwrite.Writer, links []Link) {
	for _, l := range links {
		length := ""
		if l.Length > 0 {
			length = strconv.FormatInt(l.Length, 10)
		}
		w.Element("link", "", "rel", l.Rel, "href", l.Href, "type", l.Type, "title", l.Title, "length", length)
	}
}

func writePeople(w *xmlwrite.Writer, name string, people []Person) {
	for _, p := range people {
		w.Start(name)
		w.Element("name", p.Name)
		w.Optional("email", p.Email)
		w.Optional("uri", p.URI)
		w.End()
	}
}

// firstTime returns the first time that is set, or else the start of 1970, which feeds use for "unknown".
func firstTime(times ...time.Time) time.Time {
	for _, t := range times {
		if !t.IsZero() {
			return t
		}
	}
	return time.Unix(0, 0)
}

func formatTime(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
