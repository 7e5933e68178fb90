package htmltmpl

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
)

type xmlPlace uint8

const (
	xmlText xmlPlace = iota
	xmlTag
	xmlAttr
	xmlComment
	xmlCDATA
	xmlInstruction
)

// xmlSections gives the delimiters of the places where nothing is markup.
var xmlSections = [...]struct{ start, end string }{
	xmlComment:     {"<!--", "-->"},
	xmlCDATA:       {"<![CDATA[", "]]>"},
	xmlInstruction: {"<?", "?>"},
}

// holds says how a reader takes an element's content.
type holds uint8

const (
	holdsAnything holds = iota
	holdsText
	holdsHTML // escaped
	holdsXHTML
	holdsScript
	holdsStyle
)

// Without a type attribute, the feed formats decide by the element's local name.
var (
	holdsByName = map[string]holds{
		"description": holdsHTML, "encoded": holdsHTML, "script": holdsScript, "style": holdsStyle,
		"title": holdsText, "subtitle": holdsText, "summary": holdsText, "content": holdsText, "name": holdsText,
		"rights": holdsText, "copyright": holdsText, "author": holdsText, "creator": holdsText,
		"category": holdsText, "subject": holdsText, "textarea": holdsText,
	}
	holdsByType = map[string]holds{
		"text": holdsText, "html": holdsHTML, "text/html": holdsHTML,
		"xhtml": holdsXHTML, "application/xhtml+xml": holdsXHTML,
	}
)

type element struct {
	holds        holds
	defaultXHTML bool // XHTML is the default namespace
	needsDiv     bool // Atom wants its XHTML in a div
}

// An xmlScanner knows where in the document the output has got to.
type xmlScanner struct {
	place      xmlPlace
	open       []element
	tagStart   int
	attr       string
	quote      byte
	valueStart int
	entities   []string // that the document's DTD declares
}

func (x *xmlScanner) parent() element {
	if len(x.open) == 0 {
		return element{holds: holdsText}
	}
	return x.open[len(x.open)-1]
}

func (x *xmlScanner) declares(ref string) bool {
	return slices.Contains(x.entities, ref[1:len(ref)-1])
}

// text writes a run of the template's own text.
func (x *xmlWriter) text(at position, s string) {
	if len(x.buf) == 0 {
		// A "###" comment on the first line leaves a newline, and nothing may precede the declaration.
		rest := strings.TrimLeft(s, space)
		at, s = at.after(s[:len(s)-len(rest)]), rest
	}
	x.marks = append(x.marks, mark{len(x.buf), at, true})
	for s != "" {
		s = s[x.step(s):]
	}
}

// step writes the start of s and returns how much that was.
func (x *xmlWriter) step(s string) int {
	n := 1
	switch c := s[0]; {
	case x.place >= xmlComment:
		if end := xmlSections[x.place].end; strings.HasPrefix(s, end) {
			x.place, n = xmlText, len(end)
		}
	case c == '&':
		return x.entity(s)
	case x.place == xmlAttr:
		if c == x.quote {
			x.place = xmlTag
		}
	case x.place == xmlText && c == '>' && bytes.HasSuffix(x.buf, []byte("]]")):
		x.buf = append(x.buf, "&gt;"...)
		return n
	case c == '<':
		x.place, x.tagStart = xmlTag, len(x.buf)
		for place := xmlComment; place <= xmlInstruction; place++ {
			if start := xmlSections[place].start; strings.HasPrefix(s, start) {
				x.place, n = place, len(start)
			}
		}
	case x.place == xmlTag && (c == '"' || c == '\''):
		before := bytes.TrimRight(x.buf[x.tagStart:], space+"=")
		x.attr = string(before[bytes.LastIndexAny(before, space)+1:])
		x.place, x.quote, x.valueStart = xmlAttr, c, len(x.buf)+1
	case x.place == xmlTag && c == '>':
		x.place = xmlText
		x.endTag(string(x.buf[x.tagStart+1:]))
	}
	x.buf = append(x.buf, s[:n]...)
	return n
}

var tellingAttr = regexp.MustCompile(`\s(type|xmlns)\s*=\s*["']([^"']*)`)

// endTag takes note of a tag, given without its angle brackets.
func (x *xmlScanner) endTag(tag string) {
	words := strings.Fields(tag)
	switch {
	case len(words) > 1 && words[0] == "!ENTITY":
		x.entities = append(x.entities, words[1])
		return
	case len(words) == 0 || tag[0] == '!' || strings.HasSuffix(tag, "/"):
		return
	case tag[0] == '/':
		x.open = x.open[:max(0, len(x.open)-1)]
		return
	}
	name := words[0][strings.IndexByte(words[0], ':')+1:]
	e := element{holds: holdsByName[name], defaultXHTML: x.parent().defaultXHTML}
	for _, m := range tellingAttr.FindAllStringSubmatch(tag, -1) {
		if m[1] == "xmlns" {
			e.defaultXHTML = m[2] == xmlns.XHTML
		} else if h, ok := holdsByType[m[2]]; ok {
			e.holds, e.needsDiv = h, h == holdsXHTML
		}
	}
	if e.holds == holdsAnything && e.defaultXHTML {
		e.holds = holdsXHTML
	}
	x.open = append(x.open, e)
}
