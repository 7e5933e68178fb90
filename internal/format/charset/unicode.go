package charset

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// wideEncodings lists UTF-32 first, since its little-endian mark starts with that of UTF-16.
var wideEncodings = []struct {
	mark       string
	width, low int // bytes in a unit, and which of them holds an ASCII character
	encoding   encoding.Encoding
}{
	{"\xff\xfe\x00\x00", 4, 0, utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
	{"\x00\x00\xfe\xff", 4, 3, utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
	{"\xff\xfe", 2, 0, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", 2, 1, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
}

// decodeWide decodes UTF-16 and UTF-32, known by a mark or by the zeros around ASCII.
// Labels play no part: many a feed says utf-16 because that is what its program uses inside.
func decodeWide(data []byte) (string, bool) {
	for _, w := range wideEncodings {
		rest, marked := bytes.CutPrefix(data, []byte(w.mark))
		if marked && (bytes.HasPrefix(rest, []byte("<?xml")) || bytes.HasPrefix(rest, []byte("<rss"))) {
			return decode(rest, "", xmlLabel), true // the mark is all that is wide
		}
		if marked || startsWide(data, w.width, w.low) {
			return (&codec{multi: w.encoding}).decode(rest), true
		}
	}
	return "", false
}

// startsWide reports whether data starts with two ASCII characters of the given shape.
func startsWide(data []byte, width, low int) bool {
	if len(data) < 2*width {
		return false
	}
	for i, b := range data[:2*width] {
		if (i%width == low) == (b == 0) || b >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// mend keeps all that is UTF-8, and reads each other byte in a single-byte encoding.
func mend(data []byte, stray *codec) string {
	var out strings.Builder
	out.Grow(len(data) + len(data)/16)
	start := 0
	for i := 0; i < len(data); {
		if data[i] < utf8.RuneSelf {
			i++
			continue
		}
		if _, size := utf8.DecodeRune(data[i:]); size > 1 {
			i += size
			continue
		}
		r, size := surrogatePair(data[i:]), 6
		if r == utf8.RuneError {
			r, size = stray.single[data[i]], 1
		}
		out.Write(data[start:i])
		out.WriteRune(r)
		i += size
		start = i
	}
	out.Write(data[start:])
	return out.String()
}

// surrogatePair reads an emoji as Java and Oracle write it: each half in three bytes (CESU-8).
func surrogatePair(b []byte) rune {
	if len(b) < 6 || b[0] != 0xED || b[3] != 0xED || b[1]&b[2]&b[4]&b[5] < 0x80 {
		return utf8.RuneError
	}
	half := func(b []byte) rune { return 0xD000 | rune(b[1]&0x3F)<<6 | rune(b[2]&0x3F) }
	return utf16.DecodeRune(half(b), half(b[3:]))
}

// mapControls replaces C1 controls with the windows-1252 characters that were meant.
func mapControls(s string) string {
	var out strings.Builder
	start := 0
	for i := 0; ; i += 2 {
		n := strings.IndexByte(s[i:], 0xC2)
		if n < 0 {
			break
		}
		if i += n; s[i+1] < 0xA0 {
			if start == 0 {
				out.Grow(len(s) + len(s)/16)
			}
			out.WriteString(s[start:i])
			out.WriteRune(western.single[s[i+1]])
			start = i + 2
		}
	}
	if start == 0 {
		return s
	}
	out.WriteString(s[start:])
	return out.String()
}
