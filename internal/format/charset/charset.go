// Package charset turns bytes into text. It chooses an encoding from the byte order mark, the
// header and the declaration, and x/text decodes.
//
// Every function returns valid UTF-8 with no byte order mark, and none fails: a byte that the
// encoding lacks becomes U+FFFD.
package charset

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"
	"unicode/utf8"

	htmlcharset "golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// headSize is how far into a document its declaration is looked for. PHP warnings come first.
const headSize = 4096

var (
	headerLabel = regexp.MustCompile(`(?i)charset\s*=[\s"'\\]*([\w.:-]+)`)
	xmlLabel    = regexp.MustCompile(`<\?xml[^>]*(?i:encoding)\s*=[\s"'\\]*([\w.:-]+)`)
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// Document decodes XML, JSON or iCalendar. The HTTP Content-Type may be empty.
// An XML declaration is left as it was, so a parser must ignore the encoding named there.
func Document(data []byte, contentType string) string {
	return mapControls(decode(data, find(headerLabel, []byte(contentType)), find(xmlLabel, data)))
}

// HTML decodes a web page, which may name its encoding in a meta element.
func HTML(data []byte, contentType string) string {
	_, label, _ := htmlcharset.DetermineEncoding(data, contentType)
	return mapControls(decode(data, label, find(xmlLabel, data)))
}

// Text decodes a file that someone saved from an editor, and ends its lines with LF.
func Text(data []byte) string { return lineEnds.Replace(decode(data, "", "")) }

func find(label *regexp.Regexp, data []byte) string {
	if match := label.FindSubmatch(data[:min(len(data), headSize)]); match != nil {
		return string(match[1])
	}
	return ""
}

func decode(data []byte, header, declared string) string {
	return decodeAs(data, choose(data, lookup(header), lookup(declared)))
}

func decodeAs(data []byte, e encoding.Encoding) string {
	if e != encoding.Nop {
		data, _ = e.NewDecoder().Bytes(data) // it replaces what it cannot read
	}
	return strings.TrimLeft(string(data), "\ufeff")
}

// marks are the starts that settle the encoding: a byte order mark, or a wide "<" (XML 1.0,
// appendix F). UTF-32 comes first, since its little-endian mark starts with that of UTF-16.
var marks = []struct {
	bom, bracket string
	encoding     encoding.Encoding
}{
	{"\xff\xfe\x00\x00", "<\x00\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", "\x00\x00\x00<", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", "<\x00", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", "\x00<", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// marked returns the encoding that the start of a document settles, or nil.
func marked(data []byte) encoding.Encoding {
	for _, m := range marks {
		if bytes.HasPrefix(data, []byte(m.bom)) || bytes.HasPrefix(data, []byte(m.bracket)) {
			return m.encoding
		}
	}
	if bytes.HasPrefix(data, []byte("\ufeff")) {
		return unicode.UTF8
	}
	return nil
}

func choose(data []byte, header, declared encoding.Encoding) encoding.Encoding {
	if e := marked(data); e != nil {
		return e
	}
	labelled := cmp.Or(header, declared, unicode.UTF8)
	// Servers say UTF-8 or Latin-1 of every file, so a declaration of something else counts for more.
	if (header == unicode.UTF8 || header == charmap.Windows1252) && declared != nil && declared != unicode.UTF8 {
		labelled = declared
	}
	switch {
	case labelled != japanese.ISO2022JP && utf8.Valid(data): // many feeds have moved to UTF-8 and kept their label
		return encoding.Nop
	case labelled == unicode.UTF8 && !bytes.ContainsFunc(data, isMultibyte): // as Windows saves a file
		return charmap.Windows1252
	}
	return labelled
}

func isMultibyte(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError }

// lookup returns the encoding that a label names, or nil. A label never makes a document UTF-16:
// many a feed says so because that is what its program uses inside.
func lookup(label string) encoding.Encoding {
	e := named(label)
	if name, _ := htmlindex.Name(e); strings.HasPrefix(name, "utf-16") {
		return nil
	}
	return e
}

func named(label string) encoding.Encoding {
	if label == "" {
		return nil
	}
	e, err := htmlindex.Get(label)
	if err != nil {
		e, err = htmlindex.Get(strings.ReplaceAll(label, "_", "-")) // Python's spelling
	}
	if err != nil || e == encoding.Replacement {
		e, _ = ianaindex.IANA.Encoding(label)
	}
	if e == simplifiedchinese.GBK { // as in browsers
		return simplifiedchinese.GB18030
	}
	return e
}

// mapControls replaces C1 controls with the windows-1252 characters that were meant.
func mapControls(s string) string {
	if !strings.Contains(s, "\xc2") {
		return s
	}
	return strings.Map(func(r rune) rune {
		if r < 0x80 || r >= 0xA0 || charmap.Windows1252.DecodeByte(byte(r)) == utf8.RuneError {
			return r
		}
		return charmap.Windows1252.DecodeByte(byte(r))
	}, s)
}
