// Package charset turns bytes into text, whatever they claim to be.
//
// Every function returns valid UTF-8 with no byte order mark, and none fails. The bytes
// themselves count for more than any label, because labels are so often wrong.
package charset

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// Document decodes XML, JSON or iCalendar. The HTTP Content-Type may be empty.
// An XML declaration is left as it was, so a parser must ignore the encoding named there.
func Document(data []byte, contentType string) string {
	return mapControls(decode(data, contentType, xmlLabel))
}

// HTML decodes a web page, which may name its encoding in a meta element.
func HTML(data []byte, contentType string) string {
	return mapControls(decode(data, contentType, metaLabel))
}

// Text decodes a file that someone saved from an editor, and ends its lines with LF.
func Text(data []byte) string {
	s := decode(data, "", func([]byte) string { return "" })
	if !strings.Contains(s, "\r") {
		return s
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

const bom = "\ufeff"

// decode finds the encoding and applies it. declared reads the label inside the document.
func decode(data []byte, contentType string, declared func([]byte) string) string {
	if s, ok := decodeWide(data); ok {
		return strings.TrimLeft(s, bom)
	}
	if bytes.HasPrefix(data, ebcdicStart) {
		return decodeEBCDIC(data)
	}
	// A mark is often a template's, in front of content in some other encoding.
	data = bytes.TrimLeft(data, bom)
	outer, inner := lookupASCII(parameter(contentType, "charset")), lookupASCII(declared(data))
	if !utf8.Valid(data) {
		return strings.TrimLeft(decodeLegacy(data, outer, inner), bom)
	}
	for _, c := range [...]*codec{outer, inner} {
		if c != nil && c.multi != nil && !plainlyUTF8(data) {
			if s := c.decode(data); !strings.ContainsRune(s, utf8.RuneError) {
				return strings.TrimLeft(s, bom)
			}
		}
	}
	if bytes.Contains(data, []byte("\x1b$B")) && !plainlyUTF8(data) {
		return lookup("iso-2022-jp").decode(data)
	}
	return string(data)
}

// lookupASCII is lookup for a document that is known not to be EBCDIC.
func lookupASCII(label string) *codec {
	c := lookup(label)
	if c != nil && c.single != nil && c.single['<'] != '<' {
		return nil
	}
	return c
}

// plainlyUTF8 reports whether valid UTF-8 has too many characters beyond ASCII to be chance.
// One or two Chinese or Korean characters can happen to be valid two-byte sequences.
func plainlyUTF8(data []byte) bool {
	leads := 0
	for _, b := range data {
		if b >= 0xC2 {
			if leads++; b >= 0xE0 || leads > 2 {
				return true
			}
		}
	}
	return false
}

// decodeLegacy decodes what is not valid UTF-8. A nil codec stands for a label that is
// missing, unknown, or cannot be right.
func decodeLegacy(data []byte, outer, inner *codec) string {
	c := count(data)
	// Web servers say Latin-1 by default, but Western text has few accented letters in a row.
	if outer == nil || (outer == western && inner != nil && c.adjacent*2 > c.stray) {
		outer, inner = inner, outer
	}
	switch {
	case outer == nil:
		return mend(data, western)
	case outer.multi == nil && c.valid >= c.stray:
		return mend(data, outer)
	case c.valid >= 4*c.stray:
		return mend(data, western)
	}
	s := outer.decode(data)
	if lost := strings.Count(s, "\ufffd"); lost > 0 {
		if inner != nil && inner != western {
			if other := inner.decode(data); strings.Count(other, "\ufffd") < lost {
				return other
			}
		}
		// Nothing fits a label that spoils most of the text.
		if outer.multi != nil && lost*4 > c.stray*3 {
			return mend(data, western)
		}
	}
	return s
}

// A census tells UTF-8 with a few stray bytes from another encoding.
type census struct {
	valid    int // well-formed multi-byte sequences
	stray    int // other bytes beyond ASCII
	adjacent int // stray bytes that follow a byte beyond ASCII, or lead one
}

func count(data []byte) (c census) {
	high := func(i int) bool { return i >= 0 && i < len(data) && data[i] >= utf8.RuneSelf }
	for i := 0; i < len(data); i++ {
		if data[i] < utf8.RuneSelf {
			continue
		}
		if _, size := utf8.DecodeRune(data[i:]); size > 1 {
			c.valid++
			i += size - 1
			continue
		}
		c.stray++
		if high(i-1) || high(i+1) {
			c.adjacent++
		}
	}
	return c
}
