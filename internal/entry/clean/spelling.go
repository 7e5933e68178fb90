package clean

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/atomstore"
)

// KeepSpelling gives a sanitized entry those texts of its stored version that are the same markup
// spelled otherwise, such as ' for &#39; or viewBox for viewbox. Versions of the sanitizer differ
// in that, and it is no edit.
func KeepSpelling(e, stored *atomstore.Entry) {
	keep := func(t *atomstore.Text, was atomstore.Text) {
		if t.HTML != was.HTML && sameMarkup(t.HTML, was.HTML) {
			t.HTML = was.HTML
		}
	}
	keep(&e.Title, stored.Title)
	keep(&e.Rights, stored.Rights)
	keep(&e.Summary, stored.Summary)
	keep(&e.Content, stored.Content)
	keep(&e.Excerpt, stored.Excerpt)
	keep(&e.Source.Title, stored.Source.Title)
	keep(&e.Source.Subtitle, stored.Source.Subtitle)
	keep(&e.Source.Rights, stored.Source.Rights)
	if e.Event != nil && stored.Event != nil {
		for i := range min(len(e.Event.Overrides), len(stored.Event.Overrides)) {
			keep(&e.Event.Overrides[i].Title, stored.Event.Overrides[i].Title)
			keep(&e.Event.Overrides[i].Content, stored.Event.Overrides[i].Content)
		}
	}
}

func sameMarkup(a, b string) bool {
	as, bs := html.NewTokenizer(strings.NewReader(a)), html.NewTokenizer(strings.NewReader(b))
	for as.Next() == bs.Next() {
		x, y := as.Token(), bs.Token()
		if x.Type == html.ErrorToken {
			return true
		}
		if x.Data != y.Data || !slices.Equal(x.Attr, y.Attr) {
			break
		}
	}
	return false
}
