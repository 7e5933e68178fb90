package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"

	"github.com/vesper-planet/vesper/internal/format/htmltext"
)

func firstLine(v value) string {
	line, _, _ := strings.Cut(v.text, "\n")
	return line
}

func continuationHint(v value) string {
	if len(v.Lines) < 2 {
		return ""
	}
	return "line " + strconv.Itoa(v.Lines[1].Pos.Line) + " is indented, so it continues this value"
}

func oneLine(l *loader, v value) (string, error) {
	l.checkHash(v)
	return unquote(strings.ReplaceAll(v.text, "\n", " ")), nil
}

func displayName(l *loader, v value) (string, error) {
	l.checkHash(v)
	return readName(v.text), nil
}

func link(l *loader, v value) (string, error) {
	l.checkHash(v)
	return withoutSecrets(unquote(firstLine(v))), nil
}

func list(_ *loader, v value) ([]string, error) { return strings.Fields(unquote(v.text)), nil }

var entity = regexp.MustCompile(`&(#[0-9]+|#[xX][0-9a-fA-F]+|[A-Za-z][A-Za-z0-9]*);`)

// readName reads a name as Venus's pages showed it. Only complete entities count:
// by HTML's rules, "Tom&regina" would hold a "®".
func readName(text string) string {
	text = unquote(strings.ReplaceAll(text, "\n", " "))
	if !strings.Contains(text, "&") {
		return text
	}
	return entity.ReplaceAllStringFunc(text, func(e string) string {
		text, _ := htmltext.Entity(e)
		return text
	})
}

// unquote removes quotes around all of a text, but not from `"A" and "B"`.
func unquote(text string) string {
	if len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && strings.IndexByte(text[1:], text[0]) == len(text)-2 {
		return text[1 : len(text)-1]
	}
	return text
}

var quotedOrWord = regexp.MustCompile(`"[^"]*"|\S+`)

// tags splits on commas and lines, or else on white space. Since "machine
// learning" may be one tag or two, it then counts as both.
func tags(_ *loader, v value) ([]string, error) {
	var items []string
	switch {
	case strings.ContainsAny(v.text, ",\n"):
		items = strings.FieldsFunc(v.text, func(r rune) bool { return r == ',' || r == '\n' })
	case strings.Contains(v.text, `"`):
		items = quotedOrWord.FindAllString(v.text, -1)
	default:
		items = strings.Fields(v.text)
		items = append(items, strings.Join(items, " "))
	}
	for i, item := range items {
		items[i] = unquote(strings.TrimSpace(item))
	}
	if items = slices.DeleteFunc(items, func(s string) bool { return s == "" }); len(items) == 0 {
		return nil, nil
	}
	return unique(items), nil
}

// phrases is tags for names that are shown, so that "live music" is one.
func phrases(l *loader, v value) ([]string, error) {
	if !strings.Contains(v.text, `"`) {
		v.text += ","
	}
	return tags(l, v)
}

func commaOrSpaceFields(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

func hosts(_ *loader, v value) ([]string, error) {
	names := []string{}
	for _, word := range commaOrSpaceFields(strings.ToLower(unquote(v.text))) {
		if _, rest, ok := strings.Cut(word, "://"); ok {
			word = rest
		}
		word, _, _ = strings.Cut(word, "/")
		names = append(names, word)
	}
	return names, nil
}

// locales reads a list such as "de_DE.UTF-8:de", or a language tag such as "pt-br".
func locales(l *loader, v value) ([]string, error) {
	var names []string
	for _, name := range commaOrSpaceFields(strings.ReplaceAll(unquote(v.text), ":", " ")) {
		name, _, _ = strings.Cut(name, ".")
		name, _, _ = strings.Cut(name, "@")
		if name == "" || name == "C" || name == "POSIX" {
			continue
		}
		parts := strings.Split(strings.ReplaceAll(name, "-", "_"), "_")
		name = strings.ToLower(parts[0])
		if region := parts[len(parts)-1]; len(parts) > 1 && len(region) == 2 {
			name += "_" + strings.ToUpper(region)
		}
		names = append(names, name)
	}
	if len(names) > 0 && !slices.ContainsFunc(names, isLanguage) {
		l.warn(v.Pos, "write a code such as de_DE or en_US", "%s: %q names no language, so the site is in English", v.Key, v.text)
	}
	return unique(names), nil
}

func isLanguage(locale string) bool {
	_, err := language.Parse(locale)
	return err == nil
}
