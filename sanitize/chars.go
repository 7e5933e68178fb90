package sanitize

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// cleanChars removes the characters that XML forbids, makes line ends "\n" as a parser would,
// and reads C1 controls as the windows-1252 punctuation that their authors meant.
func cleanChars(s string) string {
	var b []byte
	from := 0
	for i := 0; i < len(s); {
		if c := s[i]; c-' ' < 0x7F-' ' || c == '\n' || c == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size > 1 && r > 0x9F && r != 0xFFFE && r != 0xFFFF {
			i += size
			continue
		}
		b = append(b, s[from:i]...)
		i += size
		from = i
		switch {
		case r == '\r' && !strings.HasPrefix(s[i:], "\n"):
			b = append(b, '\n')
		case r == '\f' || r == '\v':
			b = append(b, ' ')
		case r == utf8.RuneError:
			b = utf8.AppendRune(b, r)
		case r >= 0x80 && r <= 0x9F:
			if r = charmap.Windows1252.DecodeByte(byte(r)); r > 0x9F && r != utf8.RuneError {
				b = utf8.AppendRune(b, r)
			}
		}
	}
	if from == 0 {
		return s
	}
	return string(append(b, s[from:]...))
}

var textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// space is HTML's white space, which leaves out the no-break space.
const space = " \t\n\r\f"

func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isDigit(c byte) bool  { return c-'0' < 10 }
func isHex(c byte) bool    { return isDigit(c) || (c|0x20)-'a' < 6 }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasAnyPrefix(s string, prefixes []string) bool {
	for _, p := range prefixes {
		if strings.HasPrefix(s, p) {
			return true
		}
	}
	return false
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// set makes a set of the words in a string.
func set(words string) map[string]bool {
	m := make(map[string]bool)
	for w := range strings.FieldsSeq(words) {
		m[w] = true
	}
	return m
}
