package search

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"sync"
	"weak"

	"github.com/vesper-planet/vesper/internal/parallel"
)

// Documents are those that a Layout's spans count.
type Documents interface {
	Len() int
	// Document returns nil if it cannot be read. It is called from several goroutines.
	Document(i int) *Document
}

// A Segment renders the files of a Layout. It is safe for concurrent use.
type Segment struct {
	layout    Layout
	documents Documents
	work      *Work
	packs     []pack
}

// A pack keeps its text only while its files are being rendered, since all of them may not fit in memory.
type pack struct {
	mu   sync.Mutex
	text weak.Pointer[packText]
}

// NewSegment reads no document. The work may be that of an earlier Segment with the same layout and documents.
func NewSegment(l Layout, documents Documents, work *Work) *Segment {
	return &Segment{l, documents, work, make([]pack, len(l.Packs))}
}

// A File is one script of the index.
type File struct {
	// Name has no folder and no extension.
	Name string
	// Pack is the index of the only pack on whose documents it depends, or -1 if it depends on all.
	Pack   int
	Render func() ([]byte, error)
}

// Files yields the segment's files. In this order they need each document to be read only once.
func (s *Segment) Files(yield func(File) bool) {
	more := true
	add := func(name string, pack int, content func() ([]byte, error)) {
		more = more && yield(File{name, pack, func() ([]byte, error) {
			data, err := content()
			return script(name, data), err
		}})
	}
	for i, p := range s.layout.Packs {
		prefix := "text-" + p.Name + "-"
		for n := range p.Files {
			add(prefix+strconv.Itoa(n), i, func() ([]byte, error) { return json.Marshal(s.text(i).file(n)) })
		}
	}
	name, shards := "words-"+s.layout.Name, s.layout.Shards
	for n := range shards {
		add(name+"-"+strconv.Itoa(n), -1, func() ([]byte, error) { return s.index(n).shards[n], nil })
	}
	add(name, -1, func() ([]byte, error) { return json.Marshal(s.index(shards).head) })
	add("places-"+s.layout.Name, -1, func() ([]byte, error) { return json.Marshal(s.index(shards + 1).places) })
}

// text returns a pack's text. If it has to read the documents, it also hands their words to the work.
func (s *Segment) text(i int) *packText {
	t, documents := s.read(i)
	if documents == nil {
		return t
	}
	span := s.layout.Packs[i]
	s.collect(func(w *Work) { // meanwhile others render the pack's files, and read the next
		for n, d := range documents {
			at := span.From + n - s.layout.From
			if d != nil {
				w.collector.add(at, d, t.blocks[n])
			} else if t.blocks[n] != nil && w.collector.bags[at] == nil {
				return // the work has ended and begun again meanwhile
			}
		}
		w.packs[i] = placesOf(span, t)
	})
	return t
}

// read returns a pack's text, and if it had to read them, the documents whose words are yet to be
// collected. Their Body is only what the text leaves out.
func (s *Segment) read(i int) (*packText, []*Document) {
	p, span := &s.packs[i], s.layout.Packs[i]
	p.mu.Lock()
	defer p.mu.Unlock()
	if t := p.text.Value(); t != nil {
		return t, nil
	}
	count := min(span.To, s.documents.Len()) - span.From
	t, documents := &packText{cards: make([]Card, count), blocks: make([][]string, count)}, make([]*Document, count)
	_ = parallel.Each(context.Background(), count, func(n int) error { // nothing here fails
		d := s.documents.Document(span.From + n)
		if d == nil {
			return nil
		}
		t.cards[n] = d.clone()
		if t.blocks[n], d.Body = blocks(d.Body); d.Body == "" && len(d.Aside) < maxBlocks*blockSize {
			documents[n] = d
		} else { // a pack of such would not fit in memory
			s.collect(func(w *Work) { w.collector.add(span.From+n-s.layout.From, d, t.blocks[n]) })
		}
		return nil
	})
	t.spread(span.Files)
	t.stamp = stampOf(t)
	p.text = weak.Make(t)
	return t, documents
}

// clone copies a card's text, which may be part of a whole entry's.
func (c Card) clone() Card {
	for _, text := range [...]*string{&c.Headline, &c.Link, &c.By, &c.Lang, &c.Place} {
		*text = strings.Clone(*text)
	}
	return c
}

// Work holds a segment's words from when its first pack is read until each of its files has been
// rendered once. The zero value is ready for use.
type Work struct {
	building sync.Mutex // is taken before a pack's lock, and mu after it
	rendered map[int]bool

	mu        sync.Mutex
	collector *collector
	packs     []*packPlaces // nil for a pack that has not been read
	index     *index
}

// collect calls add, unless the words have all been collected.
func (s *Segment) collect(add func(*Work)) {
	w := s.work
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.index != nil {
		return
	}
	if w.collector == nil {
		w.collector = newCollector(min(s.layout.To, s.documents.Len()) - s.layout.From)
		w.packs = make([]*packPlaces, len(s.packs))
	}
	add(w)
}

// index returns the segment's index, for the file with this number.
func (s *Segment) index(file int) *index {
	w := s.work
	w.building.Lock()
	defer w.building.Unlock()
	if w.rendered == nil {
		w.rendered = map[int]bool{}
		s.collectRest()
		s.collect(func(w *Work) {
			w.index, w.collector, w.packs = newIndex(w.collector, w.packs, s.layout.Shards), nil, nil
		})
	}
	x := w.index
	if w.rendered[file] = true; len(w.rendered) == s.layout.Shards+2 {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.index, w.rendered = nil, nil
	}
	return x
}

// collectRest reads the packs whose words the work lacks.
func (s *Segment) collectRest() {
	for i := range s.packs {
		p, read := &s.packs[i], false
		p.mu.Lock() // waits for whoever is reading it
		s.collect(func(w *Work) { read = w.packs[i] != nil })
		if !read {
			p.text = weak.Pointer[packText]{}
		}
		p.mu.Unlock()
		if !read {
			s.text(i)
		}
	}
}
