// Package words cuts text into the words by which it is searched. Letter case, accents and
// punctuation make no difference to them.
//
// A [Splitter] gives the words of a text, and a [Query] says whether a text has those that someone
// typed. The theme's assets/search-words.js reads a query by the same rules, and a browser test compares the two.
package words

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// maxLength, in characters, is where a word is cut off. Longer ones are hashes and the like.
const maxLength = 40

// maxJoined, in bytes, is the longest word that is also found without its hyphen or dot. People spell
// short ones both ways, as they do e-mail, UTF-8 and Node.js. Longer ones would only swell the index.
const maxJoined = 10

// A class says what a character of folded text is to a word.
type class uint8

const (
	separator class = iota
	letter          // or a digit
	unspaced        // a letter of a script that is written without spaces
)

// unspacedScripts holds the blocks of those scripts.
var unspacedScripts = &unicode.RangeTable{
	R16: []unicode.Range16{
		{0x0e00, 0x0eff, 1}, // Thai and Lao
		{0x1000, 0x109f, 1}, // Burmese
		{0x1780, 0x17ff, 1}, // Khmer
		{0x3005, 0x30ff, 1}, // kana, and the signs for repetition
		{0x3400, 0x9fff, 1}, // Chinese characters
	},
	R32: []unicode.Range32{{0x20000, 0x3ffff, 1}},
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// classAt returns the class and the size of the character at i. The end of the text is a separator.
func classAt(text []byte, i int) (class, int) {
	if i >= len(text) {
		return separator, 0
	}
	r, size := utf8.DecodeRune(text[i:])
	switch {
	case !unicode.IsLetter(r) && !unicode.IsNumber(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)):
		return separator, size
	case r >= utf8.RuneSelf && unicode.Is(unspacedScripts, r):
		return unspaced, size
	}
	return letter, size
}

// endOfRun returns where the characters of a class that start at i end.
func endOfRun(text []byte, i int, of class) int {
	for {
		for of == letter && i < len(text) && (isLower(text[i]) || isDigit(text[i])) {
			i++
		}
		if i == len(text) || of != separator && text[i] < utf8.RuneSelf {
			return i
		}
		c, size := classAt(text, i)
		if c != of {
			return i
		}
		i += size
	}
}

// A form says how a word came out of its text.
type form uint8

const (
	plain    form = iota
	pair          // two neighbours in an unspaced script
	single        // a character of such a script that stands alone
	last          // the last of several, which starts no pair
	compound      // a version such as 1.22, or a name such as c++. Its parts are plain words too
	joined        // two plain words without the sign between them, or a name with the start of its version
)

// A Splitter cuts texts into words. It keeps its memory for the next text, and is not safe for concurrent use.
type Splitter struct{ folded, joined []byte }

// Words yields the words of a text, each time that they occur. A word is valid until the next.
func (s *Splitter) Words(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		more := true
		s.split(text, func(word []byte, _ form) { more = more && yield(word) })
	}
}

func (s *Splitter) split(original string, found func([]byte, form)) {
	s.folded = Fold(s.folded[:0], original)
	text, versionEnd := s.folded, 0
	for start, end := 0, 0; start < len(text); start = end {
		if text[start] == ' ' {
			end++
			continue
		}
		c := letter
		if !isLower(text[start]) {
			c, _ = classAt(text, start)
		}
		switch end = endOfRun(text, start, c); c {
		case separator:
			continue
		case unspaced:
			splitUnspaced(text[start:end], found)
			continue
		case letter:
		}
		if end < len(text) && text[end] == '.' && end > versionEnd {
			if from, to := versionAround(text, end); to > end {
				splitVersion(text[start:end], text[start:from], text[from:to], found)
				versionEnd = to
				continue
			}
		}
		found(limit(text[start:end]), plain)
		switch rest := text[end:]; {
		case len(rest) == 0 || rest[0] == ' ':
		case rest[0] == '\'' || (rest[0] == '-' || rest[0] == '.') && !isDigit(text[end-1]):
			if next := endOfRun(text, end+1, letter); next > end+1 && (rest[0] == '\'' || next-start-1 <= maxJoined) {
				s.joined = append(append(s.joined[:0], text[start:end]...), text[end+1:next]...)
				found(limit(s.joined), joined)
			}
		case end-start > 1 || !isLower(text[start]):
		case rest[0] == '#':
			found(text[start:end+1], compound)
		case len(rest) > 1 && string(rest[:2]) == "++":
			found(text[start:end+2], compound)
		}
	}
}

// splitVersion gives a version, and the run before its first dot. That may start with a name, which is
// a word of its own, so that Ruby3.4 and Ruby 3.4 find each other. A mere v is no name.
func splitVersion(run, name, version []byte, found func([]byte, form)) {
	if len(name) == 0 {
		found(limit(run), plain)
	} else if found(limit(run), joined); string(name) != "v" {
		found(limit(name), plain)
	}
	found(limit(version), compound)
}

// versionAround returns the digits and dots around a dot that stands between digits. Around any other, they end there.
func versionAround(text []byte, dot int) (from, to int) {
	for from = dot; from > 0 && isDigit(text[from-1]); from-- {
	}
	for to = dot; from < dot && to+1 < len(text) && text[to] == '.' && isDigit(text[to+1]); {
		for to++; to < len(text) && isDigit(text[to]); to++ {
		}
	}
	return from, to
}

// splitUnspaced gives every pair of neighbours, since only a dictionary could tell where words end.
func splitUnspaced(run []byte, found func([]byte, form)) {
	ending := single
	_, first := utf8.DecodeRune(run)
	for first < len(run) {
		_, second := utf8.DecodeRune(run[first:])
		found(run[:first+second], pair)
		run, first, ending = run[first:], second, last
	}
	found(run, ending)
}

func limit(word []byte) []byte {
	if len(word) <= maxLength {
		return word
	}
	end := 0
	for range maxLength {
		_, size := utf8.DecodeRune(word[end:])
		end += size
	}
	return word[:end]
}

// Boundary returns the first place in a text, from i on, at which it can be cut without changing
// its words: after a space or an ideographic comma or full stop, or else at its end.
func Boundary(text string, i int) int {
	for at, r := range text[min(i, len(text)):] {
		if r == ' ' || r == '。' || r == '、' || r == '，' {
			return i + at + utf8.RuneLen(r)
		}
	}
	return len(text)
}
