// Package xmlwrite writes XML that is well-formed whatever text it is given.
//
// It exists because encoding/xml cannot choose prefixes, which tools that read Venus's
// formats rely on, and is several times slower on long text.
package xmlwrite

import (
	"bytes"
	"unicode/utf8"
)

// Header is the XML declaration of every document that Vesper writes.
const Header = `<?xml version="1.0" encoding="utf-8"?>` + "\n"

// A Writer builds a document, one element a line. Names are trusted, and values are not.
// Attributes are given as name and value in turn; one with an empty value is left out.
type Writer struct {
	Buf  []byte
	open []string
}

// Start opens an element that holds other elements.
func (w *Writer) Start(name string, attrs ...string) {
	w.tag(name, attrs)
	w.Buf = append(w.Buf, ">\n"...)
	w.open = append(w.open, name)
}

// End closes the element opened last.
func (w *Writer) End() {
	last := len(w.open) - 1
	w.close(w.open[last])
	w.open = w.open[:last]
}

// Element writes an element that holds text, even if the text is empty.
func (w *Writer) Element(name, text string, attrs ...string) {
	w.tag(name, attrs)
	if text == "" {
		w.Buf = append(w.Buf, "/>\n"...)
		return
	}
	w.Buf = AppendText(append(w.Buf, '>'), text)
	w.close(name)
}

// Optional is like Element, but writes nothing for empty text.
func (w *Writer) Optional(name, text string, attrs ...string) {
	if text != "" {
		w.Element(name, text, attrs...)
	}
}

// CDATA is like Element, but writes the text in CDATA sections, which parsers read faster than
// escaped markup.
func (w *Writer) CDATA(name, text string, attrs ...string) {
	w.tag(name, attrs)
	start := len(w.Buf) + len("><![CDATA[")
	w.Buf = unescaped.append(append(w.Buf, "><![CDATA["...), text)
	if legal := w.Buf[start:]; bytes.Contains(legal, []byte("]]>")) {
		w.Buf = append(w.Buf[:start], bytes.ReplaceAll(legal, []byte("]]>"), []byte("]]]]><![CDATA[>"))...)
	}
	w.Buf = append(w.Buf, "]]>"...)
	w.close(name)
}

// Markup writes an element around XML that the caller knows to be well-formed.
func (w *Writer) Markup(name, xml string, attrs ...string) {
	w.tag(name, attrs)
	w.Buf = append(append(w.Buf, '>'), xml...)
	w.close(name)
}

func (w *Writer) tag(name string, attrs []string) {
	b := append(append(w.Buf, '<'), name...)
	for i := 0; i+1 < len(attrs); i += 2 {
		if attrs[i+1] != "" {
			b = append(append(append(b, ' '), attrs[i]...), `="`...)
			b = append(AppendAttr(b, attrs[i+1]), '"')
		}
	}
	w.Buf = b
}

func (w *Writer) close(name string) {
	w.Buf = append(append(append(w.Buf, "</"...), name...), ">\n"...)
}

// escapes says what to write for each byte that cannot stand for itself.
type escapes struct {
	special [256]bool
	text    [utf8.RuneSelf]string
}

func newEscapes(text map[byte]string, plain string) *escapes {
	e := new(escapes)
	for c := range e.special {
		e.special[c] = c < ' ' || c >= utf8.RuneSelf
	}
	for c, s := range text {
		e.special[c], e.text[c] = true, s
	}
	for i := range len(plain) {
		e.special[plain[i]] = false
	}
	return e
}

var (
	unescaped = newEscapes(nil, "\t\n\r")
	inText    = newEscapes(map[byte]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '\r': "&#13;"}, "\t\n")
	inAttr    = newEscapes(map[byte]string{
		'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\t': "&#9;", '\n': "&#10;", '\r': "&#13;",
	}, "")
)

// AppendText appends s as character data, without the characters that XML forbids.
func AppendText(b []byte, s string) []byte { return inText.append(b, s) }

// AppendAttr is like AppendText, for an attribute value in double quotes.
func AppendAttr(b []byte, s string) []byte { return inAttr.append(b, s) }

// Legal returns s without the characters that XML forbids, and escapes nothing.
func Legal(s string) string { return string(unescaped.append(nil, s)) }

func (e *escapes) append(b []byte, s string) []byte {
	from := 0
	for i := 0; i < len(s); {
		if i += e.plainLength(s[i:]); i == len(s) {
			break
		}
		c := s[i]
		text, size := "", 1
		if c < utf8.RuneSelf {
			text = e.text[c]
		} else {
			var r rune
			if r, size = utf8.DecodeRuneInString(s[i:]); size > 1 && r != 0xFFFE && r != 0xFFFF {
				i += size
				continue
			}
		}
		b = append(append(b, s[from:i]...), text...)
		i += size
		from = i
	}
	return append(b, s[from:]...)
}

// plainLength returns how many bytes at the start of s stand for themselves.
func (e *escapes) plainLength(s string) int {
	for i := range len(s) {
		if e.special[s[i]] {
			return i
		}
	}
	return len(s)
}
