package sanitize

import (
	"iter"
	"strings"

	"golang.org/x/net/html"
)

// declarations yields the properties of a style attribute, in lower case, with their values.
// It need not be exact: no CSS is ever written, and a value that is used passes the policy.
func declarations(style string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for d := range strings.SplitSeq(style, ";") {
			name, value, ok := strings.Cut(d, ":")
			value, _, _ = strings.Cut(value, "!")
			if ok && !yield(strings.ToLower(strings.TrimSpace(name)), strings.TrimSpace(value)) {
				return
			}
		}
	}
}

// styleOf returns the value, in lower case, that an element's style gives a property.
func styleOf(attrs []html.Attribute, property string) string {
	style, found := get(attrs, "style"), ""
	if style == "" {
		return ""
	}
	for name, value := range declarations(style) {
		if name == property {
			found = value
		}
	}
	return strings.ToLower(found)
}

func isHidden(attrs []html.Attribute) bool {
	for _, a := range attrs {
		if a.Key == "hidden" && !strings.EqualFold(a.Val, "until-found") ||
			a.Key == "style" && (styleOf(attrs, "display") == "none" || styleOf(attrs, "visibility") == "hidden") {
			return true
		}
	}
	return false
}
