package words

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// minStart is the fewest letters that find the words which they start. Fewer would find nearly
// every post, and have a reader fetch much of the index.
const minStart = 3

// A Query is the words that a text must all have. It is empty if what was typed holds none.
type Query []term

type term struct {
	word    string
	isStart bool // it also finds the words that it starts
}

// ParseQuery reads what someone typed.
func ParseQuery(typed string) (q Query) {
	var parts []string
	new(Splitter).split(typed, func(word []byte, f form) {
		t := term{word: string(word)}
		switch f {
		case joined, last:
			return
		case compound:
			parts = append(parts, strings.Split(strings.TrimRight(t.word, "+#"), ".")...)
		case pair, plain, single:
		}
		// A Korean letter is a syllable, and takes its word's endings without a space.
		first, _ := utf8.DecodeRune(word)
		t.isStart = f == single || utf8.RuneCount(word) >= minStart || '가' <= first && first <= '힣'
		q = append(q, t)
	})
	return slices.DeleteFunc(q, func(t term) bool { return slices.Contains(parts, t.word) })
}

// Matches reports whether each of the query's words is in one of the texts.
func (q Query) Matches(texts ...string) bool {
	var s Splitter
	missing := slices.Clone(q)
	for _, text := range texts {
		for word := range s.Words(text) {
			if missing = slices.DeleteFunc(missing, func(t term) bool { return t.finds(word) }); len(missing) == 0 {
				return true
			}
		}
	}
	return len(missing) == 0
}

func (t term) finds(word []byte) bool {
	if t.isStart && len(word) > len(t.word) {
		word = word[:len(t.word)]
	}
	return string(word) == t.word
}
