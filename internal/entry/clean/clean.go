// Package clean makes every field of an entry safe to publish. It is the last step before an
// entry is stored, and the first after one is read from a folder that Vesper does not own.
package clean

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/sanitize"
)

// Rules changes whenever the same entry would come out differently, so that every source is
// read again by the version that changed it.
const Rules = 4

// IsPlaceholder reports whether a date is a program's way of saying that it has none:
// year 1, 1900, or the start of 1970 in some zone.
func IsPlaceholder(t time.Time) bool { return !t.IsZero() && t.Year() <= 1970 }

// Limits on one entry's lists, which themes print whole.
const (
	maxLinks      = 200
	maxPeople     = 200
	maxCategories = 100
	// maxListText is the text of each list, in bytes. Some of it is in the index, and so in memory.
	maxListText = 32 << 10
)

// room is what is left of maxListText.
type room int

// take reports whether the texts fit, and if so counts them.
func (r *room) take(texts ...string) bool {
	left := *r
	for _, text := range texts {
		left -= room(len(text))
	}
	if left >= 0 {
		*r = left
	}
	return left >= 0
}

// Entry sanitizes e in place; slices that it may share with other entries are not written to.
// Its ID and Source.Address must be set: they make the ids in its HTML unique on a page. The head may be nil.
func Entry(e *atomstore.Entry, embedHosts []string, head *Head) error {
	if e.Summary == e.Content {
		e.Summary = atomstore.Text{}
	}
	if err := fit(e); err != nil {
		return err
	}
	e.Links, e.Replaced = links(e.Links), nil // only the store has a say in those
	options := sanitize.Options{
		Link:       e.Link(),
		IDPrefix:   fmt.Sprintf("p%010x-", xxh3.HashString(e.Source.Address+" "+e.ID)>>24),
		EmbedHosts: embedHosts,
	}
	e.Title, e.Rights = inline(e.Title), inline(e.Rights)
	bodies := []*atomstore.Text{&e.Summary, &e.Content, &e.Excerpt}
	if e.Event != nil {
		event := *e.Event
		event.Location, event.Overrides = Line(event.Location), slices.Clone(event.Overrides)
		for i := range event.Overrides {
			o := &event.Overrides[i]
			o.Title, o.Link, o.Location = inline(o.Title), sanitize.URL(o.Link, ""), Line(o.Location)
			bodies = append(bodies, &o.Content)
		}
		e.Event = &event
	}
	for _, t := range bodies {
		if err := body(t, options); err != nil {
			return err
		}
	}
	e.Authors, e.Contributors = people(e.Authors), people(e.Contributors)
	e.Categories = categories(e.Categories)
	e.Publisher = Line(e.Publisher)
	e.Source.Feed = cmp.Or(head, new(Head)).source(e.Source.Feed)
	return nil
}

// fit takes the pictures that are too large out of an entry, and fails if the rest is too large.
func fit(e *atomstore.Entry) error {
	room := batch.Room{Text: len(e.Title.HTML) + len(e.Record)}
	if room.Text+len(e.Content.HTML)+len(e.Summary.HTML) > batch.MaxEntrySize {
		e.Content.HTML = room.Fit(e.Content.HTML)
		e.Summary.HTML = room.Fit(e.Summary.HTML)
	}
	return room.Err()
}

// Feed returns f sanitized.
func Feed(f atomstore.Feed) atomstore.Feed {
	return atomstore.Feed{
		ID:       Line(f.ID),
		Title:    inline(f.Title),
		Subtitle: inline(f.Subtitle),
		Rights:   inline(f.Rights),
		Links:    links(f.Links),
		Authors:  people(f.Authors),
		Icon:     webURL(f.Icon),
		Logo:     webURL(f.Logo),
		Lang:     language(f.Lang),
	}
}

func body(t *atomstore.Text, o sanitize.Options) error {
	if t.HTML == "" {
		*t = atomstore.Text{}
		return nil
	}
	o.Base = t.Base
	if !strings.HasPrefix(o.Base, "http") { // a file's address means nothing to a reader
		o.Base = o.Link
	}
	html, err := sanitize.HTML(t.HTML, o)
	if htmltext.IsBlank(html) { // such as a paragraph that held only a counter's pixel
		html = ""
	}
	*t = text(strings.TrimSpace(html), t.Lang)
	return err
}

func inline(t atomstore.Text) atomstore.Text { return text(sanitize.Inline(t.HTML, t.Base), t.Lang) }

func text(html, lang string) atomstore.Text {
	if html == "" {
		return atomstore.Text{}
	}
	return atomstore.Text{HTML: html, Lang: language(lang)}
}

func links(in []atomstore.Link) (out []atomstore.Link) {
	left := room(maxListText)
	for _, l := range in[:min(len(in), maxLinks)] {
		l.Rel, l.Href = cmp.Or(Line(l.Rel), "alternate"), sanitize.URL(l.Href, "")
		l.Type, l.Title, l.Length = mediaType(l.Type), Line(l.Title), max(l.Length, 0)
		if l.Href != "" && !slices.Contains(out, l) && left.take(l.Rel, l.Href, l.Type, l.Title) {
			out = append(out, l)
		}
	}
	return out
}

func people(in []atomstore.Person) (out []atomstore.Person) {
	left := room(maxListText)
	for _, p := range in[:min(len(in), maxPeople)] {
		p = atomstore.Person{Name: Line(p.Name), Email: Line(p.Email), URI: sanitize.URL(p.URI, "")}
		// An address is published as a link, and an e-mail address must not be.
		if email, ok := strings.CutPrefix(p.URI, "mailto:"); ok {
			p.Email, p.URI = cmp.Or(p.Email, email), ""
		}
		if !strings.Contains(p.Email, "@") {
			p.Email = ""
		}
		if p != (atomstore.Person{}) && !slices.Contains(out, p) && left.take(p.Name, p.Email, p.URI) {
			out = append(out, p)
		}
	}
	return out
}

func categories(in []atomstore.Category) (out []atomstore.Category) {
	left := room(maxListText)
	for _, c := range in[:min(len(in), maxCategories)] {
		c = atomstore.Category{Term: Line(cmp.Or(c.Term, c.Label)), Scheme: Line(c.Scheme), Label: Line(c.Label)}
		if c.Term != "" && !slices.Contains(out, c) && left.take(c.Term, c.Scheme, c.Label) {
			out = append(out, c)
		}
	}
	return out
}

func webURL(address string) string {
	if address = sanitize.URL(address, ""); strings.HasPrefix(address, "http") {
		return address
	}
	return ""
}
