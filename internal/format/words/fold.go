package words

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// respelt holds the letters that Unicode does not take apart, as people type them without the key,
// and the characters that stand for an apostrophe.
var respelt = map[rune]string{
	'ß': "ss", 'ł': "l", 'ø': "o", 'đ': "d", 'ð': "d", 'þ': "th", 'æ': "ae", 'œ': "oe", 'ı': "i", 'ħ': "h", 'ŧ': "t", 'ς': "σ",
	'’': "'", 'ʼ': "'",
}

// ignored holds the marks that people leave out when they type, and the characters that do not show.
var ignored = &unicode.RangeTable{LatinOffset: 1, R16: []unicode.Range16{
	{0x00ad, 0x00ad, 1}, // the soft hyphen
	{0x0300, 0x036f, 1}, // Latin, Greek and Cyrillic accents
	{0x0591, 0x05bd, 1}, // Hebrew vowels
	{0x05c1, 0x05c2, 1},
	{0x0640, 0x0640, 1}, // the Arabic stretching stroke
	{0x064b, 0x065f, 1}, // Arabic vowels
	{0x200c, 0x200d, 1}, // joiners
	{0x2060, 0x2060, 1},
	{0xfe00, 0xfe0f, 1}, // variation selectors
}}

// Fold appends a text in lower case and without accents to an empty buffer.
func Fold(buffer []byte, text string) []byte {
	ascii := true
	for i := 0; i < len(text); {
		if c := text[i]; c < utf8.RuneSelf {
			if 'A' <= c && c <= 'Z' {
				c += 'a' - 'A'
			}
			buffer, i = append(buffer, c), i+1
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if parts := norm.NFKD.PropertiesString(text[i:]).Decomposition(); parts != nil {
			for _, part := range string(parts) {
				buffer = appendFolded(buffer, part)
			}
		} else {
			buffer = appendFolded(buffer, r)
		}
		ascii, i = ascii && len(buffer) > 0 && buffer[len(buffer)-1] < utf8.RuneSelf, i+size
	}
	if ascii {
		return buffer
	}
	return norm.NFC.Bytes(buffer) // the marks that are left, such as those of kana, rejoin their letters
}

func appendFolded(buffer []byte, r rune) []byte {
	if r = unicode.ToLower(r); r < utf8.RuneSelf {
		return append(buffer, byte(r))
	}
	if unicode.Is(ignored, r) {
		return buffer
	}
	if spelling, ok := respelt[r]; ok {
		return append(buffer, spelling...)
	}
	return utf8.AppendRune(buffer, r)
}
