// Package match is the one judge of whether two things are the same post. It does no I/O.
//
// Start with [Of], which reduces a post to its [Traits]. [Pair] says which of a source's known posts
// each entry of its feed is, [IsCopy] whether two sources carry one post, and [Names] which posts the
// operator means by an address or an id.
//
// Each trait that agrees adds evidence, the more the rarer its value, and each that differs takes
// some away. A wrong "same" overwrites a post and a wrong "different" only shows one twice, so in
// doubt two things are two.
package match

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/sanitize"
)

// A Post is what a feed says of one post. Title and Body are HTML, and need not be sanitized.
type Post struct {
	ID, Link, Title, Body string
	// Enclosure stands in for a missing link.
	Enclosure string
	Date      time.Time
	// Published says that Date is when the post came out, and not when it last changed.
	Published bool
}

// Keys are hashes by which to look a post up. Each is zero if the post lacks it. An id counts only
// if it is a URI: others, such as "1", say nothing outside their feed.
type Keys struct{ ID, Link, Title uint64 }

// Traits are all that a post is judged by. They hold nothing readable. Ledgers and configs keep
// them, so the way in which they are made and encoded never changes.
type Traits struct {
	Keys
	// Page is the link without its fragment.
	Page uint64
	// Date is in seconds since 1970, and zero if there is none.
	Date      int64
	Published bool

	// path is the link without its host, which a blog keeps when it moves to another domain.
	path      uint64
	enclosure uint64
	title     spelling
	text      Sketch
}

// Of returns a post's traits.
func Of(p Post) Traits {
	link, title := canonical(p.Link), Words(sanitize.Text(p.Title))
	t := Traits{
		Keys:  Keys{ID: hashOfID(p.ID), Link: hash(link), Title: hash(strings.Join(title, ""))},
		Page:  hash(pageOf(link)),
		title: spellingOf(title),
		text:  SketchOf(wordsOfBody(p.Body)),
	}
	if len(title) == 0 { // it may be all emoji
		t.Title = hash(sanitize.Text(p.Title))
	}
	if host, ok := strings.CutPrefix(link, "//"); ok {
		_, rest, _ := strings.Cut(host, "/")
		t.path = hash(rest)
	}
	file, _, _ := strings.Cut(p.Enclosure, "?") // hosts of podcasts sign each download anew
	if t.enclosure = hash(canonical(file)); !p.Date.IsZero() {
		t.Date, t.Published = p.Date.Unix(), p.Published
	}
	return t
}

func hash(s string) uint64 {
	if s == "" {
		return 0
	}
	return xxh3.HashString(s)
}

func hashOfID(id string) uint64 {
	if !address.IsURI(id) {
		return 0
	}
	return hash(canonical(id))
}

// canonical returns one spelling of an address, without tracking parameters.
func canonical(url string) string {
	if url == "" {
		return ""
	}
	return address.Canonical(cmp.Or(sanitize.URL(url, ""), url))
}

// pageOf takes the fragment off a canonical address.
func pageOf(link string) string {
	page, _, _ := strings.Cut(link, "#")
	return page
}

// withoutQuotations returns the start of a body, less what it quotes.
func withoutQuotations(body string) string {
	const enough = 16 << 10
	var own strings.Builder
	for body != "" && own.Len() < enough {
		before, quoted, _ := strings.Cut(body, "<blockquote")
		own.WriteString(before + " ")
		_, body, _ = strings.Cut(quoted, "</blockquote>")
	}
	return own.String()
}

var pictureAddress = regexp.MustCompile(`(?i)<img\s(?:[^>]*\s)?src=["']?([^\s"'>?]+)`)

// wordsOfBody returns a body's first words. Where there are none, as in a photo blog, the file name
// of its first picture stands in: sanitizing changes the rest of the address.
func wordsOfBody(body string) []string {
	const bytesPerWord = 9 // enough for Cyrillic
	// What a post quotes is what it is about, and others quote that too.
	if strings.Contains(body, "<blockquote") {
		if words := Words(sanitize.TextStart(withoutQuotations(body), sketchWords*bytesPerWord)); len(words) > 0 {
			return words
		}
	}
	text := sanitize.TextStart(body, sketchWords*bytesPerWord)
	if words := Words(text); len(words) > 0 {
		return words
	}
	if m := pictureAddress.FindStringSubmatch(body); m != nil {
		text = path.Base(m[1])
	}
	return strings.Fields(text)
}

// Bare returns only the traits that a post is named by, for one that will never be compared.
func (t *Traits) Bare() Traits { return Traits{Keys: Keys{ID: t.ID, Link: t.Link}, Page: t.Page} }

// fields lists the numbers of the encoding, those of Bare first.
func (t *Traits) fields(rest *[3]uint64) [20]*uint64 {
	p, s := &t.title.pairs, &t.text.pairs
	return [...]*uint64{
		&t.ID, &t.Link, &t.Page, &t.Title, &t.path, &rest[0], &rest[1], &rest[2], &p[0], &p[1],
		&t.text.hash, &s[0], &s[1], &s[2], &s[3], &s[4], &s[5], &s[6], &s[7], &t.enclosure,
	}
}

// Append appends the traits in binary, without the zeros at their end.
func (t Traits) Append(b []byte) []byte {
	rest := [3]uint64{uint64(t.Date), uint64(t.title.numbers)<<32 | uint64(t.text.numbers), uint64(t.text.words) << 1}
	if t.Published {
		rest[2]++
	}
	start := len(b)
	for _, field := range t.fields(&rest) {
		b = binary.LittleEndian.AppendUint64(b, *field)
	}
	for len(b) > start && b[len(b)-1] == 0 {
		b = b[:len(b)-1]
	}
	return b
}

// Decode undoes [Traits.Append].
func Decode(data string) (t Traits) {
	var rest [3]uint64
	for _, field := range t.fields(&rest) {
		var b [8]byte
		data = data[copy(b[:], data):]
		*field = binary.LittleEndian.Uint64(b[:])
	}
	t.Date, t.title.numbers, t.text.numbers = int64(rest[0]), numbers(rest[1]>>32), numbers(rest[1])
	t.text.words, t.Published = uint8(rest[2]>>1), rest[2]&1 != 0
	return t
}

// MarshalText implements [encoding.TextMarshaler].
func (t Traits) MarshalText() ([]byte, error) {
	return base64.RawURLEncoding.AppendEncode(nil, t.Append(nil)), nil
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Traits) UnmarshalText(text []byte) error {
	data, err := base64.RawURLEncoding.AppendDecode(nil, text)
	if err != nil {
		return errors.New("not the hashes of a post")
	}
	*t = Decode(string(data))
	return nil
}
