// Package htmltext has the small facts about HTML that several readers and writers need.
// Nothing here sanitizes.
package htmltext

import (
	"slices"
	"strings"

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
