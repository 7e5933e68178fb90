package calendar

import (
	"io"
	"iter"
	"mime/quotedprintable"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/vesper-planet/vesper/internal/format/charset"
)

// A property is a content line. Its name is in upper case, and is empty if the line has none.
type property struct {
	name   string
	params string // as written, each after a semicolon
	value  string
}

// JoinCutCharacters joins the characters that a calendar's line folding has cut in two, as RFC 5545 allows
// it to. Call it before decoding, which would take the halves for another encoding.
// Anything but a calendar is returned as it is.
func JoinCutCharacters(data []byte) []byte {
	const head = 256
	if !Is(string(data[:min(len(data), head)])) || utf8.Valid(data) {
		return data
	}
	return folds.ReplaceAll(data, nil)
}

var folds = regexp.MustCompile(`[\r\n]+[ \t]`)

// lines yields a document's lines, unfolded and without the blank ones. Any run of CR and LF ends a line.
func lines(doc string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var folded []byte
		for doc != "" {
			end := 0
			for end < len(doc) && doc[end] != '\n' && doc[end] != '\r' {
				end++
			}
			line := doc[:end]
			for end < len(doc) && (doc[end] == '\n' || doc[end] == '\r') {
				end++
			}
			doc = doc[end:]
			if doc != "" && (doc[0] == ' ' || doc[0] == '\t') {
				folded, doc = append(folded, line...), doc[1:]
				continue
			}
			if len(folded) > 0 {
				line, folded = string(append(folded, line...)), folded[:0]
			}
			if line != "" && !yield(line) {
				return
			}
		}
	}
}

func parseLine(line string) property {
	n := 0
	for n < len(line) && isNameByte(line[n]) {
		n++
	}
	rest := strings.TrimLeft(line[n:], " ")
	if n == 0 || rest == "" || rest[0] != ':' && rest[0] != ';' {
		return property{}
	}
	colon := indexUnquoted(rest, ':')
	if colon < 0 {
		// A quote was left open.
		if colon = strings.IndexByte(rest, ':'); colon < 0 {
			return property{}
		}
	}
	return property{strings.ToUpper(line[:n]), rest[:colon], rest[colon+1:]}
}

func isNameByte(c byte) bool {
	return c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '_'
}

func indexUnquoted(s string, c byte) int {
	quoted := false
	for i := range len(s) {
		if s[i] == '"' {
			quoted = !quoted
		} else if s[i] == c && !quoted {
			return i
		}
	}
	return -1
}

// carets are the escapes of parameter values (RFC 6868).
var carets = strings.NewReplacer("^^", "^", "^'", `"`, "^n", " ")

func (p property) param(name string) string {
	for rest := p.params; rest != ""; {
		item := rest[1:]
		rest = ""
		if i := indexUnquoted(item, ';'); i >= 0 {
			item, rest = item[:i], item[i:]
		}
		if key, value, _ := strings.Cut(item, "="); strings.EqualFold(strings.TrimSpace(key), name) {
			return strings.TrimSpace(carets.Replace(strings.Trim(value, `"`)))
		}
	}
	return ""
}

// word returns a value that is one of a few keywords.
func (p property) word() string { return strings.ToUpper(strings.TrimSpace(p.value)) }

// text returns a value of type TEXT.
func (p property) text() string {
	value := p.value
	// Programs that grew up on vCalendar 1.0 still write this.
	if strings.EqualFold(p.param("ENCODING"), "QUOTED-PRINTABLE") {
		if data, err := io.ReadAll(quotedprintable.NewReader(strings.NewReader(value))); err == nil {
			value = charset.Text(data)
		}
	}
	return strings.TrimSpace(unescape(value))
}

// escapes includes two that RFC 5545 does not have, but that programs write.
var escapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\N`, "\n", `\,`, ",", `\;`, ";", `\:`, ":", `\"`, `"`)

func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	return escapes.Replace(s)
}

// list returns the items of a comma-separated TEXT value.
func (p property) list() []string {
	var items []string
	start := 0
	for i := 0; i < len(p.value); i++ {
		switch p.value[i] {
		case '\\':
			i++
		case ',':
			items, start = append(items, unescape(p.value[start:i])), i+1
		}
	}
	return append(items, unescape(p.value[start:]))
}
