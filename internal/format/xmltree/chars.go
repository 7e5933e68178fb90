package xmltree

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// cleanCharacters normalizes line ends, and removes the characters that XML forbids.
func (p *parser) cleanCharacters() {
	if strings.IndexByte(p.doc, '\r') >= 0 {
		p.doc = strings.ReplaceAll(strings.ReplaceAll(p.doc, "\r\n", "\n"), "\r", "\n")
	}
	if p.pos = firstForbidden(p.doc); p.pos >= 0 {
		r, _ := utf8.DecodeRuneInString(p.doc[p.pos:])
		p.fail(fmt.Errorf("forbidden or badly encoded character %U", r))
		if p.lenient {
			p.doc = strings.Map(permitted, p.doc)
		}
	}
	p.pos = 0
}

// permitted returns r if XML allows it, and else its stand-in or -1.
func permitted(r rune) rune {
	switch {
	case r == '\t', r == '\n', r == '\r':
		return r
	case r == '\v', r == '\f':
		return ' '
	case r < ' ', r == 0xFFFE, r == 0xFFFF, !utf8.ValidRune(r):
		return -1
	}
	return r
}

func firstForbidden(s string) int {
	const ones = 0x0101010101010101
	for i := 0; i < len(s); {
		// Pass eight bytes of printable ASCII at a time.
		for ; i+8 <= len(s); i += 8 {
			b := s[i : i+8]
			w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
				uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
			if (w|(w-ones*' '))&(ones*0x80) != 0 {
				break
			}
		}
		for end := min(i+8, len(s)); i < end; {
			if c := s[i]; c >= ' ' && c < utf8.RuneSelf || c == '\n' {
				i++
				continue
			}
			r, size := utf8.DecodeRuneInString(s[i:])
			if permitted(r) != r || r == utf8.RuneError && size == 1 {
				return i
			}
			i += size
		}
	}
	return -1
}
