package search

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/internal/digest"
)

// script wraps the JSON of a file.
func script(name string, data []byte) []byte {
	return fmt.Appendf(make([]byte, 0, len(data)+64), "vesperSearch([%q,%s]);\n", name, data)
}

// A Listing tells a reader of one segment.
type Listing struct {
	Name string `json:"name"`
	// Version changes whenever one of the segment's files does, so that no browser takes it from its cache.
	Version Stamp `json:"version"`
	// First and Last are the years that its documents lie between.
	First int  `json:"first"`
	Last  int  `json:"last"`
	Old   bool `json:"old,omitempty"`
}

// ListName names the file that a search starts from.
const ListName = "index"

// List returns that file.
func List(segments []Listing) ([]byte, error) {
	data, err := json.Marshal(append([]Listing{}, segments...))
	return script(ListName, data), err
}

// A Stamp is a short digest. The files that must agree have the same, so a reader can tell that the
// site has been built again between two of them.
type Stamp digest.Sum

// MarshalText keeps enough for that.
func (s Stamp) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

func (s Stamp) String() string { return strconv.FormatUint(uint64(s)>>34, 36) }

// An index is the files of a segment's words.
type index struct {
	shards [][]byte // as JSON
	head   head
	places places
}

// A head says which shard has a word.
type head struct {
	Stamp  Stamp  `json:"stamp"`
	Size   int    `json:"size"`
	Over   int    `json:"over"`
	Bounds string `json:"bounds"`
}

// places say which text file has a block.
type places struct {
	Stamp Stamp         `json:"stamp"`
	Packs []*packPlaces `json:"packs"`
}

type packPlaces struct {
	Name  string `json:"name"`
	Stamp Stamp  `json:"stamp"`
	// Starts has two numbers for each file after the first, and for the end of the last: how many
	// documents further on it starts, and at which block.
	Starts string `json:"starts"`
}

func placesOf(p Pack, t *packText) *packPlaces {
	var starts []byte
	for i, start := range t.starts[1:] {
		starts = appendNumber(appendNumber(starts, uint64(start.document-t.starts[i].document)), uint64(start.block))
	}
	return &packPlaces{p.Name, t.stamp, string(starts)}
}

// stampOf sums up which documents a pack has, and where.
func stampOf(t *packText) Stamp {
	var sum digest.Sum
	for _, card := range t.cards {
		sum = sum.Text(card.Link)
	}
	for _, start := range t.starts {
		sum = sum.Add(uint64(start.document*maxBlocks + start.block))
	}
	return Stamp(sum)
}

func newIndex(c *collector, packs []*packPlaces, shards int) *index {
	d := c.dictionary()
	starts, bounds := d.spread(shards)
	sum := digest.Sum(0).Text(bounds)
	for _, p := range packs {
		sum = sum.Add(uint64(p.Stamp))
	}
	x := &index{head: head{Stamp(sum), len(c.bags), c.over, bounds}, places: places{Stamp(sum), packs}}
	for n, from := range starts[:shards] {
		// Neither words nor postings hold a space, or anything that needs an escape.
		x.shards = append(x.shards, fmt.Appendf(nil, `{"stamp":"%s","words":"%s","postings":"%s"}`,
			x.head.Stamp, strings.Join(d.words[from:starts[n+1]], " "), bytes.Join(d.postings[from:starts[n+1]], []byte(" "))))
	}
	return x
}
