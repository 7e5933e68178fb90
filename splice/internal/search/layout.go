// Package search makes the index in which the theme's assets/search-index.js looks words up. The index is
// scripts and not JSON, because a page opened from disk may load the one and not the other.
//
// [Cut] divides the posts by time into segments, and a segment into packs. A segment's words, in
// order, are spread over its shards, and a pack's text over its text files. A search reads one shard
// of each segment for a word, and one text file for each result that it shows. docs/search.md
// describes the files.
//
// Which files there are follows from the posts' dates alone, so a site is laid out without reading
// a post. What a file holds follows from the posts of its segment or pack alone.
package search

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sort"
	"strings"
)

const (
	// A segment has at most growth times as many posts as are newer than it, so that what a new or
	// late post rewrites depends on its age, and not on the size of the archive.
	growth = 4
	// minSegment is the size that any segment may have, and so what a routine run reads.
	minSegment = 16
	// maxSegment bounds the posts that are read again when an old one is edited or hidden.
	maxSegment = 4096
	// maxPack bounds the text that is rewritten when an old post is edited or hidden.
	maxPack = 64
)

// A grade says how finely a segment is cut. Small files make a search cheap and a run dear, since
// that looks at every file. So the newest posts, which every search reads, are cut the finest.
type grade struct {
	// within is how many of the newest posts the segment must be among.
	within, postsPerFile int
	// shards, times the root of a segment's size, needs the fewest files for the bytes of a search.
	shards float64
}

var grades = [...]grade{{3000, 1, 10}, {12_000, 5, 4}, {math.MaxInt, 24, 3}}

func gradeOf(s Span) grade {
	return grades[slices.IndexFunc(grades[:], func(g grade) bool { return s.To <= g.within })]
}

func (g grade) shardsFor(posts int) int { return min(posts, int(g.shards*math.Sqrt(float64(posts)))) }

// A Span is a run of documents, as indexes into a list that has the newest first.
type Span struct {
	// Name is part of its files' names. It stays while newer posts come.
	Name     string
	From, To int
}

// Len returns the number of documents.
func (s Span) Len() int { return s.To - s.From }

// A Layout says which files a segment has.
type Layout struct {
	Span
	Shards int
	Packs  []Pack
}

// IsOld reports whether a search reads the segment only if the newer ones have too little, or the reader asks.
func (l Layout) IsOld() bool { return l.From > 0 && gradeOf(l.Span) == grades[len(grades)-1] }

// A Pack is the documents whose text is spread evenly over some files.
type Pack struct {
	Span
	Files int
}

// Cut lays out the segments of count posts, newest first. It asks for their times in seconds since 1970.
func Cut(count int, seconds func(i int) int64) (layouts []Layout) {
	c := cutter(func(i int) uint64 { return uint64(min(max(seconds(i), 0), 1<<36-1)) })
	fitsSegment := func(s Span) bool { return s.Len() <= min(max(growth*s.From, minSegment), maxSegment) }
	for _, span := range c.divide(nil, Span{"0", 0, count}, fitsSegment) {
		g := gradeOf(span)
		l := Layout{Span: span, Shards: g.shardsFor(span.Len())}
		for _, pack := range c.divide(nil, span, func(s Span) bool { return s.Len() <= maxPack }) {
			l.Packs = append(l.Packs, Pack{pack, divideUp(pack.Len(), g.postsPerFile)})
		}
		layouts = append(layouts, l)
	}
	return layouts
}

// Whole lays out one segment for documents that are short and not ordered by time, of which there
// are about so many. Its spans end wherever the documents do.
func Whole(name string, about int) Layout {
	const perFile = 24
	span, files := Span{name, 0, math.MaxInt32}, divideUp(max(about, 1), perFile)
	return Layout{Span: span, Shards: min(files, grades[1].shardsFor(about+1)), Packs: []Pack{{span, files}}}
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// A cutter gives the time of a post.
type cutter func(i int) uint64

// divide appends the pieces of a span, which it halves until they fit.
func (c cutter) divide(pieces []Span, s Span, fits func(Span) bool) []Span {
	switch {
	case s.Len() == 0:
		return pieces
	case fits(s):
		return append(pieces, s)
	}
	middle, name := c.middle(s)
	pieces = c.divide(pieces, Span{name, s.From, middle}, fits)
	return c.divide(pieces, Span{s.Name, middle, s.To}, fits)
}

// middle returns where to halve a span, and the name of the newer half. That is at the moment with
// the most zeros at its end in binary, so a post that comes or goes moves no cut but its own.
func (c cutter) middle(s Span) (at int, name string) {
	newest, oldest := c(s.From), c(s.To-1)
	if newest == oldest { // only counting can part these
		older := 1 << (bits.Len(uint(s.Len()-1)) - 1)
		return s.To - older, fmt.Sprintf("%sx%x", s.Name, bits.Len(uint(older)))
	}
	zeros := bits.Len64(newest^oldest) - 1
	moment := newest >> zeros << zeros
	newer := sort.Search(s.Len(), func(i int) bool { return c(s.From+i) < moment })
	return s.From + newer, strings.TrimRight(fmt.Sprintf("%09x", moment), "0")
}
