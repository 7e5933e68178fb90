package clean

import (
	"reflect"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
)

// Every entry of a feed holds a copy of what the feed says of itself, so a small document could
// fill a disk. The limits are in bytes as stored.
const (
	maxSource      = 4 << 10
	maxSourceField = 1 << 10
	tagSize        = 40
)

// A Head remembers the last feed that it has sanitized, since most entries have that of the one before.
// The zero value is ready for use.
type Head struct{ given, safe atomstore.Feed }

// source returns f sanitized, as an entry's atom:source. It is trimmed first to spare the work,
// and again because sanitizing can lengthen a text.
func (h *Head) source(f atomstore.Feed) atomstore.Feed {
	if !reflect.DeepEqual(f, h.given) {
		h.given, h.safe = f, trimmed(Feed(trimmed(f)))
	}
	return h.safe
}

// trimmed keeps those fields of f that fit, the most useful first.
func trimmed(f atomstore.Feed) atomstore.Feed {
	room := maxSource
	fits := func(values ...string) bool {
		size := tagSize
		for _, v := range values {
			if size += len(v); size <= maxSourceField {
				size += 4 * (strings.Count(v, "&") + strings.Count(v, "<") + strings.Count(v, ">") + strings.Count(v, `"`))
			}
		}
		if size > min(room, maxSourceField) {
			return false
		}
		room -= size
		return true
	}
	keep := func(fields ...*string) {
		for _, s := range fields {
			if *s != "" && !fits(*s) {
				*s = ""
			}
		}
	}
	keepLinks := func(links []atomstore.Link) []atomstore.Link {
		return slices.DeleteFunc(slices.Clone(links), func(l atomstore.Link) bool { return !fits(l.Rel, l.Href, l.Type, l.Title) })
	}
	keep(&f.Title.HTML)
	first := min(len(f.Links), 1) // the site's
	site := keepLinks(f.Links[:first])
	keep(&f.ID, &f.Rights.HTML)
	f.Authors = slices.DeleteFunc(slices.Clone(f.Authors), func(p atomstore.Person) bool { return !fits(p.Name, p.Email, p.URI) })
	f.Links = slices.Concat(site, keepLinks(f.Links[first:]))
	keep(&f.Icon, &f.Logo, &f.Subtitle.HTML)
	for _, t := range []*atomstore.Text{&f.Title, &f.Rights, &f.Subtitle} {
		if t.HTML == "" {
			*t = atomstore.Text{}
		}
	}
	return f
}
