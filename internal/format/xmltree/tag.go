package xmltree

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func (p *parser) startTag() {
	from := p.pos + 1
	tag := p.doc[from : from+nameLength(p.doc[from:])]
	if p.lenient && p.root == nil && p.skipJunk(tag) {
		return
	}
	p.attrs = p.attrs[:0]
	for i := from + len(tag); ; {
		next := skipSpace(p.doc, i)
		switch s := p.doc[next:]; {
		case s == "":
			p.fail(ErrCutOff)
			p.pos = next
			return
		case s[0] == '<':
			p.literal(next)
			return
		case s[0] == '>':
			p.start(tag, false)
			p.pos = next + 1
			return
		case strings.HasPrefix(s, "/>"):
			p.start(tag, true)
			p.pos = next + 2
			return
		case next == from+len(tag) && s != "/":
			// Prose such as <jane@example.org> or <https://example.org>.
			p.literal(next)
			return
		case next == i && s != "/":
			p.failAt("malformed tag %q", tag)
		}
		i = p.attribute(next)
	}
}

// attribute reads the attribute at offset i, and returns the offset after it.
func (p *parser) attribute(i int) int {
	name := p.doc[i : i+nameLength(p.doc[i:])]
	next := skipSpace(p.doc, i+len(name))
	var value string
	switch {
	case next == len(p.doc):
		return next
	case name == "":
		if p.doc[i:] != "/" {
			p.failAt("unexpected %q in a tag", p.doc[i:i+1])
		}
		return i + 1
	case p.doc[next] == '=':
		value, next = p.attrValue(name, skipSpace(p.doc, next+1))
	default:
		p.failAt("attribute %q has no value", name)
	}
	if strings.IndexByte(value, '\n') >= 0 || strings.IndexByte(value, '\t') >= 0 {
		value = attrSpaces.Replace(value)
	}
	if strings.IndexByte(value, '&') >= 0 {
		value = string(p.decode(make([]byte, 0, len(value)), value, 0))
	}
	if p.loan != nil {
		value = strings.Clone(value)
	}
	a := Attr{Value: value}
	a.Prefix, a.Name = p.split(name)
	p.attrs = append(p.attrs, a)
	return next
}

var attrSpaces = strings.NewReplacer("\n", " ", "\t", " ")

func (p *parser) attrValue(name string, i int) (value string, next int) {
	s := p.doc[i:]
	if s == "" {
		return "", i
	}
	ends := " \t\n<>"
	if quote := s[0]; quote == '"' || quote == '\'' {
		s, i, ends = s[1:], i+1, "<>"
		if end := strings.IndexByte(s, quote); end >= 0 {
			if strings.IndexByte(s[:end], '<') < 0 {
				return s[:end], i + end + 1
			}
			p.failAt(`"<" in the value of %q`, name)
			if end+1 < len(s) && strings.IndexByte(" \t\n/>", s[end+1]) >= 0 {
				return s[:end], i + end + 1
			}
		}
	}
	end := strings.IndexAny(s, ends)
	if end < 0 {
		return s, len(p.doc)
	}
	p.failAt("the value of %q is not in quotes", name)
	if s[end] == '>' && strings.HasSuffix(s[:end], "/") && !strings.Contains(s[:end-1], "/") {
		end--
	}
	return s[:end], i + end
}

func (p *parser) endTag() {
	from := p.pos + len("</")
	tag := p.doc[from : from+nameLength(p.doc[from:])]
	next := skipSpace(p.doc, from+len(tag))
	if !strings.HasPrefix(p.doc[next:], ">") {
		p.literal(next)
		return
	}
	p.end(tag)
	p.pos = next + 1
}

// split parts a qualified name.
func (p *parser) split(qualified string) (prefix, name string) {
	i := strings.IndexByte(qualified, ':')
	if i < 0 {
		return "", qualified
	}
	prefix, name = qualified[:i], qualified[i+1:]
	if nameLength(name) == 0 || strings.IndexByte(name, ':') >= 0 {
		p.failAt("malformed name %q", qualified)
		return "", strings.ReplaceAll(qualified, ":", "_")
	}
	return prefix, name
}

func skipSpace(s string, i int) int {
	for i < len(s) && s[i] <= ' ' {
		i++
	}
	return i
}

// nameLength returns the length of the name that s starts with.
func nameLength(s string) int {
	for i := 0; i < len(s); {
		c := s[i]
		switch {
		case 'a' <= c|0x20 && c|0x20 <= 'z', c == '_':
			i++
		case c < utf8.RuneSelf:
			if i == 0 || c < '-' || c > ':' || c == '/' {
				return i
			}
			i++
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if !unicode.IsLetter(r) && (i == 0 || r != '·' && !unicode.In(r, unicode.Mark, unicode.Digit)) {
				return i
			}
			i += size
		}
	}
	return len(s)
}
