package xmltree

import (
	"encoding/binary"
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

// firstForbidden returns the offset of the first character that XML forbids, or -1.
func firstForbidden(s string) int {
	if utf8.ValidString(s) && !hasControl(s) && !strings.Contains(s, "\uFFFE") && !strings.Contains(s, "\uFFFF") {
		return -1
	}
	for i, r := range s {
		if permitted(r) != r || r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD") {
			return i
		}
	}
	return -1
}

// hasControl reports whether s has a control character other than a tab or a line feed.
func hasControl(s string) bool {
	const ones = 0x0101010101010101
	for ; len(s) > 0; s = s[min(8, len(s)):] {
		// Pass eight bytes at a time, if none is below a space.
		if len(s) >= 8 {
			if w := binary.LittleEndian.Uint64([]byte(s[:8])); (w-ones*' ')&^w&(ones*0x80) == 0 {
				continue
			}
		}
		for i := range min(8, len(s)) {
			if c := s[i]; c < ' ' && c != '\n' && c != '\t' {
				return true
			}
		}
	}
	return false
}
