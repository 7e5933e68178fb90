package theme

import (
	"fmt"
	"html"
	"html/template"
	"reflect"

	"github.com/vesper-planet/vesper/internal/format/excerpt"
)

// first returns up to n members of a list.
func first(n int, list reflect.Value) (reflect.Value, error) {
	if list.Kind() != reflect.Slice {
		return list, fmt.Errorf("expected a number and a list, not a %s", list.Kind())
	}
	return list.Slice(0, min(max(n, 0), list.Len())), nil
}

// truncate cuts text or HTML to at most n characters, at the end of a word, and marks the cut.
// Of a list it returns the first n.
func truncate(n int, value reflect.Value) (reflect.Value, error) {
	if value.Kind() != reflect.String {
		return first(n, value)
	}
	if value.Type() == reflect.TypeFor[template.HTML]() {
		return reflect.ValueOf(template.HTML(cut(n, value.String()))), nil
	}
	return reflect.ValueOf(cutText(n, value.String())), nil
}

// FirstWords returns up to n characters of the prose in sanitized markup, as text.
func FirstWords(n int, markup string) string { return cutText(n, plain(template.HTML(markup))) }

func cutText(n int, text string) string { return html.UnescapeString(cut(n, html.EscapeString(text))) }

func cut(n int, markup string) string {
	return excerpt.Cut(markup, excerpt.Options{Width: max(n, 0), Ellipsis: "…"})
}
