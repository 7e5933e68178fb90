package clean

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxLine is the length in bytes past which no name, tag or id is of use to anyone.
const maxLine = 4096

// Line returns s as one line of plain text that is safe in XML, in a log and on a terminal:
// white space is collapsed, and control characters and overrides of direction are gone.
func Line(s string) string {
	if isLine(s) {
		return s
	}
	s = strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029':
			return ' '
		case unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF || r == '\u202D' || r == '\u202E':
			return -1
		}
		return r
	}, strings.ToValidUTF8(s[:min(len(s), maxLine)], ""))
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r == ' ' }), " ")
}

// isLine is the quick test for the usual case: short, printable ASCII with single spaces.
func isLine(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c >= utf8.RuneSelf-1 || c == ' ' && (i == 0 || i == len(s)-1 || s[i-1] == ' ') {
			return false
		}
	}
	return len(s) <= maxLine
}

// language returns tag if it has the form of a language tag, or else "".
func language(tag string) string {
	tag = strings.ReplaceAll(strings.TrimSpace(tag), "_", "-")
	for part := range strings.SplitSeq(tag, "-") {
		if part == "" || len(part) > 8 || strings.ContainsFunc(part, func(r rune) bool { return !isAlphanumeric(r) }) {
			return ""
		}
	}
	return tag
}

// mediaType returns t if it has the form of a media type, or else "".
func mediaType(t string) string {
	t = Line(t)
	essence, _, _ := strings.Cut(t, ";")
	kind, subtype, _ := strings.Cut(strings.TrimSpace(essence), "/")
	if kind == "" || subtype == "" || strings.ContainsFunc(kind+subtype, func(r rune) bool {
		return !isAlphanumeric(r) && !strings.ContainsRune("+-._", r)
	}) {
		return ""
	}
	return t
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}
