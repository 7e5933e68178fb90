package feed

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"
	"golang.org/x/text/encoding/charmap"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
	"github.com/vesper-planet/vesper/sanitize"
)

func set(words string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		m[word] = true
	}
	return m
}

var (
	// titleElements are those that a title may use. Any other tag in it is being talked about.
	titleElements = set(`a abbr acronym b bdi bdo big blockquote br center cite code del dfn div em font h1 h2 h3 h4 h5 h6
		i img ins kbd li mark ol p pre q rp rt ruby s samp small span strike strong sub sup time tt u ul var wbr`)

	bareTag        = regexp.MustCompile(`<[a-zA-Z][a-zA-Z0-9]*>`)
	tagOrReference = regexp.MustCompile(`<(/?)([a-zA-Z][a-zA-Z0-9]*)((?:\s[^<>]*)?/?)>|&#?[a-zA-Z0-9]+;`)
)

// guess converts a text of unknown kind. Entities and whole HTML elements count as markup,
// and the rest as text: Vec<T>, a < b, AT&T, "the <div> element".
func guess(s string) string {
	if !strings.ContainsAny(s, "<;") || !strings.ContainsAny(s, "<&") {
		return htmltext.Escape(s)
	}
	matches := tagOrReference.FindAllStringSubmatchIndex(s, -1)
	opened, closed := map[string]bool{}, map[string]bool{}
	for _, m := range matches {
		if m[3] > m[2] {
			closed[strings.ToLower(s[m[4]:m[5]])] = true
		}
	}
	var b strings.Builder
	done := 0
	for _, m := range matches {
		token := s[m[0]:m[1]]
		var markup bool
		if token[0] == '&' {
			_, markup = htmltext.Entity(token)
		} else {
			name := strings.ToLower(s[m[4]:m[5]])
			opened[name] = opened[name] || m[3] == m[2]
			markup = titleElements[name] && (opened[name] && closed[name] || htmltext.IsVoid(name) && (m[7] > m[6] || len(closed) > 0))
		}
		if markup {
			b.WriteString(htmltext.Escape(s[done:m[0]]))
			b.WriteString(token)
			done = m[1]
		}
	}
	b.WriteString(htmltext.Escape(s[done:]))
	return b.String()
}

// hasTag reports whether s has an end tag, a comment, or a start tag that HTML knows.
func hasTag(s string) bool {
	for {
		var found bool
		if _, s, found = strings.Cut(s, "<"); !found {
			return false
		}
		end := strings.IndexFunc(s, func(r rune) bool { return !isAlphanumeric(r) })
		switch {
		case end < 0:
			return false
		case end == 0 && (s[0] == '/' || s[0] == '!'):
			return true
		case end > 0 && strings.IndexByte(" \t\n/>", s[end]) >= 0 && isHTMLName(s[:end]):
			return true
		}
	}
}

// onlyNamesTags reports whether every tag of a title is a start tag without attributes, as in
// "The <dialog> element". Many templates label a title as HTML and do not escape it.
func onlyNamesTags(s string) bool {
	return !hasTag(bareTag.ReplaceAllStringFunc(s, func(tag string) string {
		if strings.EqualFold(tag, "<br>") || strings.EqualFold(tag, "<wbr>") {
			return tag
		}
		return ""
	}))
}

// withoutCDATA trims a text, and takes off the markers of a CDATA section that is the whole of it.
// They are left when a template writes them and its XML library then escapes or wraps the result.
func withoutCDATA(s string) string {
	s = strings.TrimSpace(s)
	if inner, ok := strings.CutPrefix(s, "<![CDATA["); ok {
		if inner, after, ok := strings.Cut(inner, "]]>"); ok && after == "" {
			return strings.TrimSpace(inner)
		}
	}
	return s
}

func isHTMLName(name string) bool { return atom.Lookup([]byte(strings.ToLower(name))) != 0 }

// withoutMarkup returns a name or a category of unknown kind as plain text.
func withoutMarkup(s string) string {
	if strings.ContainsAny(s, "<&") {
		s = sanitize.Text(guess(withoutCDATA(s)))
	}
	return collapse(s)
}

// collapse puts plain text on one line.
func collapse(s string) string {
	s = mapControls(strings.TrimSpace(s))
	if strings.ContainsAny(s, "\n\t\r") || strings.Contains(s, "  ") {
		return strings.Join(strings.Fields(s), " ")
	}
	return s
}

// mapControls reads C1 controls, as in &#146;, as the windows-1252 punctuation that was meant.
func mapControls(s string) string {
	for rest := s; ; {
		i := strings.IndexByte(rest, 0xC2)
		if i < 0 || i+1 == len(rest) {
			return s
		}
		if rest = rest[i+1:]; rest[0] < 0xA0 {
			break
		}
	}
	return strings.Map(func(r rune) rune {
		if 0x80 <= r && r < 0xA0 {
			return charmap.Windows1252.DecodeByte(byte(r))
		}
		return r
	}, s)
}
