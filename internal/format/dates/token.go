package dates

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type kind uint8

const (
	none kind = iota
	number
	word
	mark
)

// A token is a run of digits, a run of letters, or one other character.
type token struct {
	text   string
	value  int // of a number's first nine digits
	kind   kind
	spaced bool // white space comes before it
}

const (
	maxLength = 200 // bytes; JavaScript's dates, with a zone's name in Russian, reach 100
	maxTokens = 40
)

// plainMarks turns typographic and full-width characters into those that they stand for.
func plainMarks(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r >= '‐' && r <= '—', r == '−':
		return '-'
	case unicode.IsSpace(r), unicode.Is(unicode.Cf, r):
		return ' '
	}
	return r
}

// tokenize appends the tokens of s to tokens, and fails if they outgrow its capacity.
func tokenize(tokens []token, s string) ([]token, bool) {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			s = strings.Map(plainMarks, s)
			break
		}
	}
	spaced := false
	for s != "" {
		if s[0] <= ' ' {
			s, spaced = s[1:], true
			continue
		}
		if len(tokens) == cap(tokens) {
			return nil, false
		}
		t := firstToken(s)
		t.spaced = spaced
		tokens = append(tokens, t)
		s, spaced = s[len(t.text):], false
	}
	return tokens, true
}

func firstToken(s string) token {
	n, value := 0, 0
	for ; n < len(s) && isDigit(s[n]); n++ {
		if n < 9 {
			value = value*10 + int(s[n]-'0')
		}
	}
	if n > 0 {
		return token{text: s[:n], value: value, kind: number}
	}
	r, size := utf8.DecodeRuneInString(s)
	if !unicode.IsLetter(r) {
		return token{text: s[:size], kind: mark}
	}
	if _, ok := units[r]; ok {
		return token{text: s[:size], kind: word}
	}
	for _, r := range s {
		if !unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)) {
			break
		}
		n += utf8.RuneLen(r)
	}
	if n < len(s) && s[n] == '/' && areas[s[:n]] {
		n = placeLength(s)
	}
	return token{text: s[:n], kind: word}
}

// placeLength measures an IANA name such as America/Port-au-Prince or Etc/GMT+2.
func placeLength(s string) int {
	if n := strings.IndexAny(s, " \t\r\n,;)]"); n >= 0 {
		return n
	}
	return len(s)
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// digits returns the value of s, which holds a few digits or none.
func digits(s string) int {
	n := 0
	for i := range len(s) {
		n = n*10 + int(s[i]-'0')
	}
	return n
}
