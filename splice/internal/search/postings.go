package search

import (
	"encoding/binary"
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vesper-planet/vesper/internal/format/words"
)

// maxWords is how many different words of one document are indexed. A long novel has fewer.
const maxWords = 50_000

// A field says where a word stands outside a document's text. The higher counts for more.
type field uint8

const (
	inText field = iota
	inLabel
	inLongTitle
	inShortTitle
)

// shortTitle is the most bytes of a title that is about little else than each of its words.
const shortTitle = 40

// levels is how many steps there are for how much a text is about a word. The lowest says that it lacks it.
const levels = 8

// A hit is all that one document has of one word.
type hit struct {
	word  int32
	count int32
	block uint8 // where the text first has it
	field field
}

// value packs a hit into one number, which is small for most. The text has so many words.
func (h hit) value(length int) uint64 {
	level := 0
	if h.count > 0 { // BM25, with a fixed usual length so that no document's weights depend on another
		const usualLength = 600
		count := int(h.count) * usualLength * 10
		level = 1 + (levels-1)*count/(count+3*usualLength+9*length)
	}
	return uint64(level + levels*(int(h.block)+maxBlocks*int(h.field)))
}

// A collector gathers the words of a segment's documents, which may come in any order.
type collector struct {
	ids   map[string]int32
	slots []int32  // by word: its index in hits plus one, or zero
	bags  [][]byte // by document: varints of word and value, or nil if it has not been added
	over  int      // how many documents are IsOver

	splitter words.Splitter
	hits     []hit // of the document at hand
	bag      []byte
}

func newCollector(documents int) *collector {
	return &collector{ids: map[string]int32{}, bags: make([][]byte, documents)}
}

// add enters document n, whose text is in blocks and then in its Body, unless it has been entered.
func (c *collector) add(n int, d *Document, blocks []string) {
	if c.bags[n] != nil {
		return
	}
	if d.IsOver {
		c.over++
	}
	// No word starts with these signs.
	for _, id := range d.SourceIDs {
		c.hit([]byte("@" + id))
	}
	for _, year := range d.Years {
		c.hit([]byte("=" + strconv.Itoa(year)))
	}
	if len(d.Title) <= shortTitle {
		c.addField(d.Title, inShortTitle)
	} else {
		c.addField(d.Title, inLongTitle)
	}
	for _, label := range d.Labels {
		c.addField(label, inLabel)
	}
	length := 0
	for i, block := range blocks {
		length += c.addText(block, i)
	}
	length += c.addText(d.Body, 0) + c.addText(d.Aside, 0)

	c.bag = c.bag[:0]
	for _, h := range c.hits {
		c.bag = binary.AppendUvarint(binary.AppendUvarint(c.bag, uint64(h.word)), h.value(length))
		c.slots[h.word] = 0
	}
	c.bags[n], c.hits = append([]byte{}, c.bag...), c.hits[:0]
}

func (c *collector) addField(text string, f field) {
	for word := range c.splitter.Words(text) {
		if h := c.hit(word); h != nil {
			h.field = max(h.field, f)
		}
	}
}

func (c *collector) addText(text string, block int) (length int) {
	for word := range c.splitter.Words(text) {
		if h := c.hit(word); h != nil {
			if h.count++; h.count == 1 {
				h.block = uint8(block)
			}
		}
		length++
	}
	return length
}

// hit returns a word's hit in the document at hand, or nil if there is no room for another.
func (c *collector) hit(word []byte) *hit {
	id, known := c.ids[string(word)]
	if !known || c.slots[id] == 0 {
		if len(c.hits) == maxWords {
			return nil
		}
		if !known {
			id = int32(len(c.slots))
			c.ids[string(word)], c.slots = id, append(c.slots, 0)
		}
		c.hits = append(c.hits, hit{word: id})
		c.slots[id] = int32(len(c.hits))
	}
	return &c.hits[c.slots[id]-1]
}

// A posting says that a document has a word. Its gap is the number of documents since the last that did.
type posting struct{ word, gap, value uint64 }

func (c *collector) postings() iter.Seq[posting] {
	return func(yield func(posting) bool) {
		next := make([]int32, len(c.slots))
		for n, bag := range c.bags {
			for len(bag) > 0 {
				word, size := binary.Uvarint(bag)
				value, more := binary.Uvarint(bag[size:])
				if !yield(posting{word, uint64(int32(n) - next[word]), value}) {
					return
				}
				next[word], bag = int32(n)+1, bag[size+more:]
			}
		}
	}
}

// A number is written in characters that need no escape in a script: its last digit is one of
// lastDigits from '(' on, and those before it are of firstDigits from ']' on.
const lastDigits, firstDigits = 52, 32

func appendNumber(b []byte, n uint64) []byte {
	if n >= lastDigits {
		b = appendFirstDigits(b, n/lastDigits)
	}
	return append(b, byte('('+n%lastDigits))
}

func appendFirstDigits(b []byte, n uint64) []byte {
	if n >= firstDigits {
		b = appendFirstDigits(b, n/firstDigits)
	}
	return append(b, byte(']'+n%firstDigits))
}

func numberSize(n uint64) int {
	size := 1
	for n /= lastDigits; n > 0; n /= firstDigits {
		size++
	}
	return size
}

// A dictionary is a segment's words in order, with the postings of each.
type dictionary struct {
	words    []string
	postings [][]byte
}

func (c *collector) dictionary() dictionary {
	sizes, total := make([]int, len(c.slots)), 0
	for p := range c.postings() {
		size := numberSize(p.gap) + numberSize(p.value)
		sizes[p.word], total = sizes[p.word]+size, total+size
	}
	byID, room := make([][]byte, len(sizes)), make([]byte, total)
	for id, size := range sizes {
		byID[id], room = room[:0], room[size:]
	}
	for p := range c.postings() {
		byID[p.word] = appendNumber(appendNumber(byID[p.word], p.gap), p.value)
	}
	d := dictionary{words: make([]string, 0, len(byID)), postings: make([][]byte, len(byID))}
	for word := range c.ids {
		d.words = append(d.words, word)
	}
	slices.Sort(d.words)
	for i, word := range d.words {
		d.postings[i] = byID[c.ids[word]]
	}
	return d
}

// spread returns the index of the first word of each shard, and the end of the last, so that the
// shards are about the same size. For each shard after the first that has words, it also returns the
// shortest text that sorts after the words before it, and not after its own.
func (d dictionary) spread(shards int) (starts []int, bounds string) {
	size := func(i int) int { return len(d.words[i]) + len(d.postings[i]) }
	total, done := 0, 0
	for i := range d.words {
		total += size(i)
	}
	var texts []string
	starts = append(starts, 0)
	for i, word := range d.words {
		if n := len(starts); n < shards && i > 0 && (done+size(i)/2)*shards >= n*total {
			end := 1
			for word[:end] <= d.words[i-1] || end < len(word) && !utf8.RuneStart(word[end]) {
				end++
			}
			starts, texts = append(starts, i), append(texts, word[:end])
		}
		done += size(i)
	}
	for len(starts) <= shards {
		starts = append(starts, len(d.words))
	}
	return starts, strings.Join(texts, " ")
}
