// Package htmltext has the small facts about HTML that several readers and writers need.
// Nothing here sanitizes.
package htmltext

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
)

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Escape turns plain text into HTML. It leaves quotes as they are, so it is not for an attribute.
func Escape(text string) string { return escaper.Replace(text) }

// Entity returns what a reference such as &eacute; stands for. One that is unknown comes back as it
// is, and so does one of which only the start is known: by HTML's rules, &notes; would be "¬es;".
func Entity(reference string) (text string, known bool) {
	if text = html.UnescapeString(reference); text == ";" || !strings.HasSuffix(text, ";") {
		return text, true
	}
	return reference, false
}

// IsVoid reports whether an element, named in lower case, has no content and no end tag.
func IsVoid(name string) bool {
	switch name {
	case "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr":
		return true
	}
	return false
}

// Attr returns the value of the first attribute of that name, or "".
func Attr(attrs []html.Attribute, name string) string {
	if i := slices.IndexFunc(attrs, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return attrs[i].Val
	}
	return ""
}

// wrappers are the elements that show nothing of their own.
var wrappers = strings.Fields(`a article aside b big blockquote body br center code dd div dl dt em figcaption figure font footer
	h1 h2 h3 h4 h5 h6 head header hr html i li main ol p pre s section small span strong sub sup table tbody td th thead tr u ul wbr`)

// IsBlank reports whether a fragment has no text and no media, as <p>&nbsp;</p> has none.
func IsBlank(fragment string) bool {
	for fragment != "" {
		text, rest, isTag := strings.Cut(fragment, "<")
		if !isSpace(text) {
			return false
		}
		if comment, ok := strings.CutPrefix(rest, "!--"); ok {
			_, fragment, _ = strings.Cut(comment, "-->")
			continue
		}
		var tag string
		tag, fragment, _ = strings.Cut(rest, ">")
		name := strings.TrimPrefix(tag, "/")
		if end := strings.IndexAny(name, " \t\r\n/"); end >= 0 {
			name = name[:end]
		}
		if isTag && !slices.Contains(wrappers, strings.ToLower(name)) {
			return false
		}
	}
	return true
}

// isSpace counts the characters without width as space too.
func isSpace(text string) bool {
	isInk := func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) }
	first := strings.IndexFunc(text, isInk)
	return first < 0 || text[first] == '&' && !strings.ContainsFunc(html.UnescapeString(text), isInk)
}
