package xmltree

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
)

// Bounds on the entities that a document declares for itself.
const (
	maxExpansion   = 1 << 20
	maxEntityDepth = 8
	maxReference   = 64
)

// decode appends s to dst with its references replaced.
func (p *parser) decode(dst []byte, s string, depth int) []byte {
	for {
		i := strings.IndexByte(s, '&')
		if i < 0 {
			return append(dst, s...)
		}
		dst, s = append(dst, s[:i]...), s[i:]
		switch {
		case strings.HasPrefix(s, "&lt;"):
			dst, s = append(dst, '<'), s[4:]
		case strings.HasPrefix(s, "&gt;"):
			dst, s = append(dst, '>'), s[4:]
		case strings.HasPrefix(s, "&amp;"):
			dst, s = append(dst, '&'), s[5:]
		case strings.HasPrefix(s, "&quot;"):
			dst, s = append(dst, '"'), s[6:]
		case strings.HasPrefix(s, "&apos;"):
			dst, s = append(dst, '\''), s[6:]
		case strings.HasPrefix(s, "&#"):
			dst, s = p.character(dst, s)
		default:
			dst, s = p.entity(dst, s, depth)
		}
	}
}

// codePoint reads the character reference that s starts with. Its size is 0 if there is none.
func codePoint(s string) (r rune, size int) {
	end := strings.IndexByte(s[:min(len(s), maxReference)], ';')
	if end < 3 || !strings.HasPrefix(s, "&#") {
		return 0, 0
	}
	digits, base := s[2:end], 10
	if digits[0] == 'x' || digits[0] == 'X' {
		digits, base = digits[1:], 16
	}
	n, err := strconv.ParseUint(digits, base, 31)
	if err != nil {
		return 0, 0
	}
	return rune(n), end + 1
}

func (p *parser) character(dst []byte, s string) (decoded []byte, rest string) {
	r, size := codePoint(s)
	if size == 0 {
		p.failAt("%q starts no reference", "&")
		return append(dst, '&'), s[1:]
	}
	if permitted(r) != r {
		p.failAt("reference to a forbidden character, %s", s[:size])
		// Some programs write an emoji as the two halves of its UTF-16 form.
		if low, n := codePoint(s[size:]); utf16.DecodeRune(r, low) != utf8.RuneError {
			r, size = utf16.DecodeRune(r, low), size+n
		}
	}
	if r = permitted(r); r >= 0 {
		dst = utf8.AppendRune(dst, r)
	}
	return dst, s[size:]
}

func (p *parser) entity(dst []byte, s string, depth int) (decoded []byte, rest string) {
	end := 1 + nameLength(s[1:min(len(s), maxReference)])
	if end == 1 || !strings.HasPrefix(s[end:], ";") {
		p.failAt("%q starts no reference", "&")
		return append(dst, '&'), s[1:]
	}
	ref, rest := s[:end+1], s[end+1:]
	if value, ok := p.entities[s[1:end]]; ok {
		if depth == maxEntityDepth || p.expanded+len(value) > maxExpansion {
			p.failAt("entity %s expands beyond the limit", ref)
			return dst, rest
		}
		p.expanded += len(value)
		return p.decode(dst, value, depth+1), rest
	}
	p.failAt("entity %s is not declared", ref)
	text, _ := htmltext.Entity(ref)
	return append(dst, text...), rest
}

var entityDeclaration = regexp.MustCompile(`^<!ENTITY\s+([^\s%<>]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)`)

// doctype passes over the document type, and keeps its internal entities.
// An external entity stands for nothing.
func (p *parser) doctype() {
	p.entities = map[string]string{}
	inSubset := false
	for i := p.pos + 1; i < len(p.doc); i++ {
		switch c := p.doc[i]; {
		case c == '"' || c == '\'':
			i = max(i, p.find(i+1, p.doc[i:i+1]))
		case c == '[' || c == ']':
			inSubset = c == '['
		case c == '>' && !inSubset:
			p.pos = i + 1
			return
		case strings.HasPrefix(p.doc[i:], "<!--"):
			i = max(i, p.find(i, "-->")+len("--"))
		case strings.HasPrefix(p.doc[i:], "<!ENTITY"):
			if m := entityDeclaration.FindStringSubmatch(p.doc[i:]); m != nil {
				p.entities[m[1]] = m[2] + m[3]
			}
		case c == '<' && nameLength(p.doc[i+1:]) > 0:
			p.failAt("%s is not closed", "DOCTYPE")
			p.pos = i
			return
		}
	}
	p.fail(ErrCutOff)
	p.pos = len(p.doc)
}
