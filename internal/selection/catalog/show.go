package catalog

import (
	"cmp"
	"html"
	"math"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/format/excerpt"
)

// The values of Settings.Show that leave something out.
const (
	ShowExcerpt = "excerpt"
	ShowTitle   = "title"
)

// excerptWidth, in characters, is a good paragraph.
const excerptWidth = 500

// media are left out of an excerpt, or it would hold the whole of a comic or a gallery.
var media = []string{"img", "picture", "iframe", "audio", "video", "source", "track"}

// ShowsAll reports whether the source's posts are published whole.
func (s *Source) ShowsAll() bool { return s.Show != ShowExcerpt && s.Show != ShowTitle }

// ReadShown is Read after the item's correction, and with no more than its source shows.
func (c *Catalog) ReadShown(it *Item) *atomstore.Entry {
	stored := c.Read(it)
	if stored == nil || it.Correction == nil && it.Source.ShowsAll() {
		return stored
	}
	e := *stored
	if it.Correction != nil {
		it.Correction.apply(&e)
	}
	if !it.Source.ShowsAll() {
		shorten(&e, it.Source.Show)
	}
	return &e
}

// PublicRevision changes whenever the file of the item, its correction or its source's Show does.
func (it *Item) PublicRevision() uint64 {
	if it.Source.ShowsAll() {
		return it.Revision
	}
	return uint64(digest.Sum(it.Revision).Text(it.Source.Show))
}

// shorten cuts a copy of an entry down to its title, or to that and an excerpt.
func shorten(e *atomstore.Entry, show string) {
	var kept atomstore.Text
	switch {
	case show == ShowTitle && e.Title.HTML == "":
		e.Title = atomstore.Text{HTML: html.EscapeString(headline(e)), Lang: e.Body().Lang}
	case show == ShowTitle:
	case e.Excerpt.HTML != "": // a filter has chosen its length
		kept = cutText(e.Excerpt, math.MaxInt)
	default:
		kept = cutText(cmp.Or(e.Summary, e.Content), excerptWidth)
	}
	if e.Summary, e.Content = kept, (atomstore.Text{}); e.Excerpt.HTML != "" {
		e.Excerpt = kept
	}
	if e.Link() == "" { // Atom asks for a link or for content
		e.Summary, e.Content = e.Content, e.Summary
	}
	e.Links = slices.DeleteFunc(slices.Clone(e.Links), func(l atomstore.Link) bool { return l.Rel == "enclosure" })
	if e.Event != nil {
		event := *e.Event
		e.Event, event.Overrides = &event, slices.Clone(event.Overrides)
		for i := range event.Overrides {
			if o := &event.Overrides[i]; show == ShowTitle {
				o.Content = atomstore.Text{}
			} else {
				o.Content = cutText(o.Content, excerptWidth)
			}
		}
	}
}

func cutText(t atomstore.Text, width int) atomstore.Text {
	t.HTML = excerpt.Cut(t.HTML, excerpt.Options{Width: width, Ellipsis: "…", Omit: media})
	return t
}

// Headline is the item's Headline, but that the first words of an untitled post end with its content warning.
func (c *Catalog) Headline(it *Item) string {
	if excerpt.MayWarn(it.Headline(), it.Link()) && (it.Correction == nil || it.Correction.Title == "") {
		if e := c.Read(it); e != nil {
			return headline(e)
		}
	}
	return it.Headline()
}

func headline(e *atomstore.Entry) string {
	if warning, _ := excerpt.Warning("", e.Body().HTML); warning != "" && e.Title.HTML == "" {
		return warning
	}
	return e.Headline()
}
