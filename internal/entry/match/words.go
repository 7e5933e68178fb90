package match

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/format/words"
)

// Words returns the words of a plain text in lower case, without accents and punctuation.
// In scripts that are written without spaces, each letter is a word.
func Words(text string) []string {
	text = string(words.Fold(make([]byte, 0, len(text)), text))
	found, start := make([]string, 0, len(text)/5+1), 0
	for i, r := range text {
		if 'a' <= r && r <= 'z' {
			continue
		}
		inWord := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
		alone := r >= 0x0E00 && unicode.In(r, unspaced...)
		if inWord && !alone {
			continue
		}
		if start < i {
			found = append(found, text[start:i])
		}
		if start = i + utf8.RuneLen(r); alone {
			found = append(found, text[i:start])
		}
	}
	if start < len(text) {
		found = append(found, text[start:])
	}
	return found
}

var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

// Replaces reports whether a plain text has less than half of an earlier one that was more than a stub.
func Replaces(text, earlier string) bool {
	had, has := Words(earlier), Words(text)
	if len(had) < longText {
		return false
	}
	pair := func(words []string, i int) uint64 { return mix(xxh3.HashString(words[i-1]), xxh3.HashString(words[i])) }
	pairs, kept := map[uint64]bool{}, 0
	for i := 1; i < len(has); i++ {
		pairs[pair(has, i)] = true
	}
	for i := 1; i < len(had); i++ {
		if pairs[pair(had, i)] {
			kept++
		}
	}
	return 2*kept < len(had)-1
}

// sketchWords is how much of a text is compared: more than an excerpt has, and few enough to
// leave most bits of a Sketch unset.
const sketchWords = 100

// A Sketch stands for the start of a text, and holds nothing readable. Each pair of neighbouring
// words sets one bit.
type Sketch struct {
	pairs   [8]uint64
	hash    uint64
	numbers numbers
	words   uint8
}

// SketchOf returns the sketch of a text's [Words].
func SketchOf(words []string) Sketch {
	words = words[:min(len(words), sketchWords)]
	s, last := Sketch{words: uint8(len(words)), numbers: numbersIn(words)}, uint64(0)
	for i, word := range words {
		h := xxh3.HashString(word)
		if i > 0 || len(words) == 1 {
			setBit(s.pairs[:], mix(last, h))
		}
		s.hash, last = mix(s.hash, h), h
	}
	return s
}

// Likeness returns how much of the shorter text is in the longer, from 0 to 1. So a text is like
// its excerpt, and like itself with a paragraph added.
func (s Sketch) Likeness(other Sketch) float64 {
	a, b := contained(s.pairs[:], other.pairs[:])
	return max(a, b)
}

// Len returns how many words the sketch was made of, which is at most 100.
func (s Sketch) Len() int { return int(s.words) }

// A spelling stands for a title, so that one can be told from itself with a typo. Each pair of
// neighbouring letters sets one bit.
type spelling struct {
	pairs   [2]uint64
	numbers numbers
}

func spellingOf(words []string) spelling {
	s, last := spelling{numbers: numbersIn(words)}, ' '
	for _, word := range words {
		for _, r := range word {
			setBit(s.pairs[:], mix(uint64(last), uint64(r)))
			last = r
		}
	}
	return s
}

// numbers has a bit for each number in a text. Numbers are all that sets apart the release notes,
// reports and episodes that are cast from one mould.
type numbers uint32

func numbersIn(words []string) (n numbers) {
	last := ""
	for _, word := range words {
		if !strings.ContainsFunc(word, func(r rune) bool { return '0' <= r && r <= '9' }) {
			last = ""
			continue
		}
		// With the number before it, so that 1.2 differs from 2.1 and from 1.1.
		h := mix(xxh3.HashString(last), xxh3.HashString(word))
		n, last = n|1<<(h%32)|1<<(h>>8%32), word
	}
	return n
}

// replaced reports whether each text has a number that the other lacks.
func (n numbers) replaced(other numbers) bool { return n&^other != 0 && other&^n != 0 }

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0xa0761d6478bd642f, b^0xe7037ed1a0b428db)
	return hi ^ lo
}

func setBit(set []uint64, hash uint64) { set[hash>>6%uint64(len(set))] |= 1 << (hash % 64) }

// contained returns the share of a's bits that b has, and of b's that a has, beyond what chance gives.
func contained(a, b []uint64) (aInB, bInA float64) {
	var inA, inB, inBoth int
	for i := range a {
		inA, inB, inBoth = inA+bits.OnesCount64(a[i]), inB+bits.OnesCount64(b[i]), inBoth+bits.OnesCount64(a[i]&b[i])
	}
	share := func(part, whole int) float64 {
		chance := float64(whole) / float64(64*len(a))
		if part == 0 || chance == 1 {
			return 0
		}
		return max(0, (float64(inBoth)/float64(part)-chance)/(1-chance))
	}
	return share(inA, inB), share(inB, inA)
}
