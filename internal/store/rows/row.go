// Package rows is the format of a source's index: a row for each entry, and the file that holds them.
//
// The store imports it, so its key and marks are type parameters here. Everyone else uses index.Row.
package rows

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/entry/match"
)

// A Row is what the index knows of an entry: enough to select, order and list it without
// reading its file. Rows are small, since a large planet holds hundreds of thousands in memory.
type Row[K ~uint64, M ~uint16] struct {
	Key K
	// Revision changes whenever the entry's file does.
	Revision uint64
	// Keys are hashes of its id, link and title.
	Keys    match.Keys
	Marks   M
	IsEvent bool
	// IsCopy says that the entry has an Origin.
	IsCopy bool
	// WasReplaced says that it holds Replaced versions.
	WasReplaced bool

	hasAliases bool   // its link has a fragment, or it has former links
	place      int64  // microseconds since 1970, or undated
	text       string // fields with a length before each, in the order below
}

// The fields of Row.text.
const (
	tagsField = iota
	linkField
	titleField
	authorField
	langField
	spanField
	formerLinksField
	traitsField
)

const undated = math.MinInt64

// Facts are what a row keeps of an entry, beside its key and marks.
type Facts struct {
	Traits                       match.Traits
	Place                        time.Time
	Headline, Link, Byline, Lang string
	Tags, FormerLinks            []string
	IsEvent, IsCopy, WasReplaced bool
	// An event's occurrences lie between From and Until, which is zero if they have no end.
	From, Until time.Time
}

// New returns the row of an entry whose file holds data.
func New[K ~uint64, M ~uint16](key K, marks M, f *Facts, data []byte) Row[K, M] {
	r := Row[K, M]{Key: key, Revision: Revision(data), Keys: f.Traits.Keys, Marks: marks, IsEvent: f.IsEvent, IsCopy: f.IsCopy, WasReplaced: f.WasReplaced, place: undated}
	if !f.Place.IsZero() {
		r.place = f.Place.UnixMicro()
	}
	var tags, span, former []byte
	for _, tag := range f.Tags {
		tags = appendField(tags, tag)
	}
	if f.IsEvent {
		span = binary.LittleEndian.AppendUint64(span, uint64(f.From.Unix()))
		span = binary.LittleEndian.AppendUint64(span, uint64(f.Until.Unix()))
	}
	for _, link := range f.FormerLinks {
		former = appendField(former, link)
	}
	r.hasAliases = former != nil || f.Traits.Page != f.Traits.Link
	text := make([]byte, 0, 448)
	for _, field := range []string{string(tags), f.Link, f.Headline, f.Byline, f.Lang, string(span), string(former), string(f.Traits.Append(nil))} {
		text = appendField(text, field)
	}
	r.text = string(text)
	return r
}

// Revision returns that of an entry whose file holds data.
func Revision(data []byte) uint64 { return xxh3.Hash(data) }

// Compare orders rows as the index does, newest first.
func (r *Row[K, M]) Compare(other *Row[K, M]) int {
	return cmp.Or(cmp.Compare(other.place, r.place), cmp.Compare(r.Key, other.Key))
}

// KeepStanding gives the row the place and marks of another.
func (r *Row[K, M]) KeepStanding(was *Row[K, M]) { r.place, r.Marks = was.place, was.Marks }

// Place returns the entry's Place.
func (r *Row[K, M]) Place() time.Time {
	if r.place == undated {
		return time.Time{}
	}
	return time.UnixMicro(r.place).UTC()
}

// Order returns a number that is greater for a newer entry.
func (r *Row[K, M]) Order() int64 { return r.place }

// Link returns the entry's Link.
func (r *Row[K, M]) Link() string { return r.field(linkField) }

// Headline returns the entry's Headline.
func (r *Row[K, M]) Headline() string { return r.field(titleField) }

// Byline returns the entry's Byline.
func (r *Row[K, M]) Byline() string { return r.field(authorField) }

// Lang returns the language of the headline.
func (r *Row[K, M]) Lang() string { return r.field(langField) }

// Tags yields the names of the entry's categories.
func (r *Row[K, M]) Tags() iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := r.field(tagsField); rest != ""; {
			var tag string
			if tag, rest = cutField(rest); !yield(tag) {
				return
			}
		}
	}
}

// FormerLinks returns the entry's FormerLinks.
func (r *Row[K, M]) FormerLinks() (links []string) {
	if !r.hasAliases {
		return nil
	}
	for rest := r.field(formerLinksField); rest != ""; {
		var link string
		link, rest = cutField(rest)
		links = append(links, link)
	}
	return links
}

// Traits returns what the post is judged by. Its place stands in for a missing date of publication.
func (r *Row[K, M]) Traits() match.Traits { return match.Decode(r.field(traitsField)) }

// Subject returns what the operator may name the post by.
func (r *Row[K, M]) Subject() match.Subject {
	s := match.Subject{Key: uint64(r.Key), Keys: r.Keys}
	if r.hasAliases { // most have none, which is quick to tell
		s.Page, s.Former = r.Traits().Page, r.FormerLinks()
	}
	return s
}

// MayOccur reports whether the entry is an event that may have an occurrence between from and to.
func (r *Row[K, M]) MayOccur(from, to time.Time) bool {
	if !r.IsEvent {
		return false
	}
	span := r.field(spanField)
	first, last := time.Unix(int64(uint64At(span, 0)), 0), time.Unix(int64(uint64At(span, 8)), 0)
	return !first.After(to) && (last.IsZero() || !last.Before(from))
}

func (r *Row[K, M]) field(n int) string {
	field, rest := "", r.text
	for range n + 1 {
		field, rest = cutField(rest)
	}
	return field
}

func appendField(b []byte, field string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(field))), field...)
}

// cutField undoes appendField. Input that is cut short gives two empty strings.
func cutField(s string) (field, rest string) {
	size := 0
	for i := 0; i < len(s) && i < 4; i++ {
		size |= int(s[i]&0x7f) << (7 * i)
		if end := i + 1 + size; s[i] < 0x80 && end <= len(s) {
			return s[i+1 : end], s[end:]
		}
	}
	return "", ""
}

func uint64At(s string, i int) uint64 { return binary.LittleEndian.Uint64([]byte(s[i : i+8])) }
