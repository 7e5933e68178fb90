package ini

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/vesper-planet/vesper/internal/format/charset"
)

// role is what a line turned out to be.
type role byte

const (
	ignored role = iota
	header
	option
	continuation
	stray
	unreadable
)

// Parse reads a file's bytes. The name is used in positions only.
func Parse(name string, data []byte) *File {
	f := &File{Name: name, data: data, lines: splitLines(charset.Text(data))}
	f.roles = make([]role, len(f.lines))
	f.Pluto = startsWithTitle(f.lines)
	f.Sections = make([]Section, 0, countHeaders(f.lines))
	p := parser{file: f, keyIndent: noKey}
	for i, line := range f.lines {
		f.roles[i] = p.line(line, Pos{name, i + 1})
	}
	return f
}

// splitLines cuts after each LF, CRLF or lone CR, and keeps the endings.
func splitLines(text string) []string {
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	start := 0
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			lines = append(lines, text[start:i+1])
			start = i + 1
		}
	}
	if start < len(text) {
		lines = append(lines, text[start:])
	}
	return lines
}

// countHeaders is an estimate, which spares a long file the growing of its list.
func countHeaders(lines []string) (n int) {
	for _, line := range lines {
		if line[0] == '[' {
			n++
		}
	}
	return n
}

func startsWithTitle(lines []string) bool {
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			break
		}
		if key, _, ok := cutKey(line); ok && key == "title" {
			return true
		}
	}
	return false
}

const noKey = -1

type parser struct {
	file *File
	// keyIndent is the indentation of the option that deeper lines continue.
	// Python 2 refuses an indented option; measuring from the option reads its
	// files the same way, and also those that are indented throughout.
	keyIndent int
}

func (p *parser) line(raw string, pos Pos) role {
	indent := len(indentation(raw))
	text := strings.TrimSpace(raw)
	continues := p.keyIndent != noKey && indent > p.keyIndent && !p.file.Pluto && !sourceHeader.MatchString(text)
	if isComment(text, indent, continues) {
		return ignored
	}
	if continues {
		values := p.section().Values
		p.addLine(&values[len(values)-1], text, pos)
		return continuation
	}
	p.keyIndent = noKey
	name, mended := readHeader(text)
	bare := name == "" && bareAddress.MatchString(text) && p.expectsSource()
	if bare {
		name = text
	}
	if name != "" {
		meant := mendScheme(name)
		p.file.Sections = append(p.file.Sections, Section{Name: meant, Pos: pos, Mended: mended || meant != name, Bare: bare})
		return header
	}
	key, rest, ok := cutKey(text)
	switch {
	case !ok:
		p.file.Unreadable = append(p.file.Unreadable, pos)
		return unreadable
	case isAddress(text, key):
		s := p.section()
		s.Strays = append(s.Strays, Line{text, pos})
		return stray
	}
	value := Value{Key: key, Pos: pos}
	p.addLine(&value, rest, pos)
	s := p.section()
	s.Values = append(s.Values, value)
	p.keyIndent = indent
	return option
}

// expectsSource reports whether an address on a line of its own can only be the next source: it
// follows one, and is not a line of a value that has lost its indentation.
func (p *parser) expectsSource() bool {
	if p.file.Pluto || len(p.file.Sections) == 0 {
		return false
	}
	s := p.section()
	if n := len(s.Values); n > 0 {
		if last := s.Values[n-1]; len(last.Lines) != 1 || last.Key == "formerly" || last.Key == "members" || last.Key == "hide" {
			return false
		}
	}
	return webAddress.MatchString(s.Name)
}

func (p *parser) section() *Section {
	f := p.file
	if len(f.Sections) == 0 {
		f.Sections = append(f.Sections, Section{Pos: Pos{File: f.Name}})
	}
	return &f.Sections[len(f.Sections)-1]
}

func (p *parser) addLine(v *Value, text string, pos Pos) {
	for i := 1; i < len(text); i++ {
		if !isBlank(text[i-1]) {
			continue
		}
		// Pluto also ends a value at " # ". "#1" and "#fff" stay text.
		if text[i] == ';' || p.file.Pluto && isHashComment(text[i:]) {
			text = text[:i]
		}
	}
	if text = strings.TrimSpace(text); text != "" && text != `""` {
		v.Lines = append(v.Lines, Line{text, pos})
	}
}

func isComment(text string, indent int, continues bool) bool {
	switch {
	case text == "" || text[0] == ';':
		return true
	case text[0] == '#':
		// Inside a value, "#tag" may be one of its regular expressions.
		return !continues || isHashComment(text)
	}
	// ConfigParser keeps DOS's "rem".
	return indent == 0 && len(text) >= 3 && strings.EqualFold(text[:3], "rem") && (len(text) == 3 || isBlank(text[3]))
}

func isHashComment(text string) bool {
	return text[0] == '#' && (len(text) == 1 || isBlank(text[1]) || text[1] == '#')
}

// readHeader returns the name of the section that a line starts, or "". It is mended if the line
// has lost one of its brackets, or has others in their place.
func readHeader(text string) (name string, mended bool) {
	word := strings.Fields(text)[0]
	if m := wronglyBracketed.FindStringSubmatch(word); m != nil {
		return m[1], true
	}
	open := strings.Count(word, "[") - strings.Count(word, "]")
	name, whole := cutHeader(text)
	switch {
	case text[0] == '[' && (!whole && !strings.Contains(text, "]") || open > 0 && strings.Contains(name, "[") && !strings.HasSuffix(word, "]")):
		name = strings.TrimSpace(text[1:])
		for _, comment := range []string{" ;", "\t;", " #", "\t#"} {
			name, _, _ = strings.Cut(name, comment)
		}
		return strings.TrimRight(name, "[} \t"), true
	case !whole && open < 0 && strings.HasSuffix(word, "]") && webAddress.MatchString(word):
		return strings.TrimPrefix(word[:len(word)-1], "{"), true
	}
	return name, false
}

var (
	webAddress       = regexp.MustCompile(`^\{?[a-zA-Z]+://`)
	bareAddress      = regexp.MustCompile(`^(?:https?|webcal)://\S+$`)
	sourceHeader     = regexp.MustCompile(`^\[(?:https?|webcal)://\S+\]$`)
	wronglyBracketed = regexp.MustCompile(`^(?:[{(<]|\[\[)((?:https?|webcal)://\S+?)(?:[})>]|\]\])$`)
	// slippedScheme matches http:// and https:// with a letter or sign too many or too few.
	slippedScheme = regexp.MustCompile(`^(?:h{1,2}t{1,3}p{1,2}|ttp)(s?)s?(?:[:;]//?|//)([^/].*)`)
)

func mendScheme(name string) string {
	if strings.HasPrefix(name, "https://") || strings.HasPrefix(name, "http://") {
		return name
	}
	return slippedScheme.ReplaceAllString(name, "http${1}://${2}")
}

// cutHeader finds a section's name. Addresses hold brackets of their own, as in
// http://[::1]/?tag[]=go, so the first "]" need not be the end.
func cutHeader(text string) (string, bool) {
	if text[0] != '[' {
		return "", false
	}
	depth, end := 0, 0
	for i := range len(text) {
		if text[i] == '[' {
			depth++
		}
		if text[i] != ']' {
			continue
		}
		depth, end = depth-1, i
		if depth <= 0 && (i+1 == len(text) || strings.IndexByte(" \t;#", text[i+1]) >= 0) {
			break
		}
	}
	if end == 0 {
		return "", false
	}
	name := strings.TrimSpace(text[1:end])
	return name, name != ""
}

func cutKey(text string) (key, rest string, ok bool) {
	i := strings.IndexAny(text, "=:")
	if i <= 0 {
		return "", "", false
	}
	return strings.ToLower(strings.TrimSpace(text[:i])), text[i+1:], true
}

// isAddress tells an address from an option written with a colon.
func isAddress(text, key string) bool {
	rest := text[strings.IndexAny(text, "=:"):]
	return text[0] == '[' || strings.HasPrefix(rest, "://") ||
		key == "xmpp" && rest[0] == ':' && strings.Contains(rest, "node=")
}

func indentation(line string) string {
	line = strings.TrimRight(line, "\r\n")
	return line[:len(line)-len(strings.TrimLeftFunc(line, unicode.IsSpace))]
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
