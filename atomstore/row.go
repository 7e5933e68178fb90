package atomstore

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
//
// Deprecated: The index is for spider and splice. Use [Store.Entries].
type Row struct {
	Key EntryKey
	// Revision changes whenever the entry's file does.
	Revision uint64
	// Keys are hashes of its id, link and title.
	Keys    match.Keys
	Marks   Marks
	IsEvent bool
	// IsCopy says that the entry has an Origin.
	IsCopy bool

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

// NewRow returns the row of an entry whose file holds data.
//
// Deprecated: The index is for spider and splice. Use [Store.Entries].
func NewRow(e *Entry, data []byte) Row {
	title, link, traits := e.Headline(), e.Link(), TraitsOf(e)
	if e.Published.IsZero() && !e.Place.IsZero() {
		traits.Date = e.Place.Unix()
	}
	r := Row{
		Key:      KeyOfEntry(e.ID),
		Revision: xxh3.Hash(data),
		Keys:     traits.Keys,
		Marks:    e.Marks,
		IsEvent:  e.Event != nil,
		IsCopy:   e.Origin != "",
		place:    undated,
	}
	if !e.Place.IsZero() {
		r.place = e.Place.UnixMicro()
	}
	var tags, span []byte
	for _, c := range e.Categories {
		tags = appendField(tags, c.Name())
	}
	if e.Event != nil {
		from, until := e.Event.span()
		span = binary.LittleEndian.AppendUint64(span, uint64(from.Unix()))
		span = binary.LittleEndian.AppendUint64(span, uint64(until.Unix()))
	}
	var former []byte
	for _, link := range e.FormerLinks {
		former = appendField(former, link)
	}
	r.hasAliases = former != nil || traits.Page != traits.Link
	text := make([]byte, 0, 448)
	for _, field := range []string{string(tags), link, title, e.Byline(), cmp.Or(e.Title.Lang, e.Body().Lang), string(span), string(former), string(traits.Append(nil))} {
		text = appendField(text, field)
	}
	r.text = string(text)
	return r
}

// Place returns the entry's Place.
func (r *Row) Place() time.Time {
	if r.place == undated {
		return time.Time{}
	}
	return time.UnixMicro(r.place).UTC()
}

// Order returns a number that is greater for a newer entry.
func (r *Row) Order() int64 { return r.place }

// Link returns the entry's Link.
func (r *Row) Link() string { return r.field(linkField) }

// Headline returns the entry's Headline.
func (r *Row) Headline() string { return r.field(titleField) }

// Byline returns the entry's Byline.
func (r *Row) Byline() string { return r.field(authorField) }

// Lang returns the language of the headline.
func (r *Row) Lang() string { return r.field(langField) }

// Tags yields the names of the entry's categories.
func (r *Row) Tags() iter.Seq[string] {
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
func (r *Row) FormerLinks() (links []string) {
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
func (r *Row) Traits() match.Traits { return match.Decode(r.field(traitsField)) }

// Subject returns what the operator may name the post by.
func (r *Row) Subject() match.Subject {
	s := match.Subject{Key: uint64(r.Key), Keys: r.Keys}
	if r.hasAliases { // most have none, which is quick to tell
		s.Page, s.Former = r.Traits().Page, r.FormerLinks()
	}
	return s
}

// TraitsOf returns what an entry is judged by, with its date of publication. It need not be sanitized.
func TraitsOf(e *Entry) match.Traits {
	return match.Of(match.Post{
		ID: e.ID, Link: e.Link(), Title: e.Title.HTML, Body: e.Body().HTML, Enclosure: href(e.Links, "enclosure"),
		Date: e.Published, Published: true,
	})
}

// MayOccur reports whether the entry is an event that may have an occurrence between from and to.
func (r *Row) MayOccur(from, to time.Time) bool {
	if !r.IsEvent {
		return false
	}
	span := r.field(spanField)
	first, last := time.Unix(int64(uint64At(span, 0)), 0), time.Unix(int64(uint64At(span, 8)), 0)
	return !first.After(to) && (last.IsZero() || !last.Before(from))
}

func (r *Row) field(n int) string {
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

// NewestFirst orders rows as the index does.
//
// Deprecated: The index is for spider and splice. Use [Store.Entries].
func NewestFirst(a, b *Row) int {
	return cmp.Or(cmp.Compare(b.place, a.place), cmp.Compare(a.Key, b.Key))
}

func compareRows(a, b Row) int { return NewestFirst(&a, &b) }
