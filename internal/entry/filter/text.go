package filter

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/sanitize"
)

// unseen are the elements whose content no reader sees.
var unseen = []string{"script", "style"}

// Text returns the one line that patterns are matched against. As in Venus it has the entry's
// texts with their alt and title attributes, its categories and its authors, with a space for
// each tag; but no id, link, date or word about the feed. An event adds its location.
func Text(e *atomstore.Entry) string {
	var l line
	for _, t := range []atomstore.Text{e.Title, e.Summary, e.Content, e.Rights} {
		l.addHTML(t.HTML)
	}
	for _, c := range e.Categories {
		l.add(c.Term)
		l.add(c.Label)
	}
	for _, p := range slices.Concat(e.Authors, e.Contributors) {
		l.add(p.Name)
		l.add(p.Email)
	}
	if e.Event != nil {
		l.add(e.Event.Location)
	}
	return l.String()
}

// title returns the title as a reader sees it, where a tag is no space.
func title(e *atomstore.Entry) string { return sanitize.Text(e.Title.HTML) }

// A line holds words with one space between them.
type line struct{ strings.Builder }

func (l *line) add(text string) {
	for word := range strings.FieldsSeq(text) {
		if l.Len() > 0 {
			l.WriteByte(' ')
		}
		l.WriteString(word)
	}
}

func (l *line) addHTML(fragment string) {
	z := html.NewTokenizer(strings.NewReader(fragment))
	hidden := false
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		if kind == html.TextToken && !hidden {
			l.add(string(z.Text()))
		}
		hidden = false
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		name, more := z.TagName()
		if hidden = kind == html.StartTagToken && slices.Contains(unseen, string(name)); !hidden {
			z.NextIsNotRawText()
		}
		for more {
			var key, value []byte
			if key, value, more = z.TagAttr(); string(key) == "alt" || string(key) == "title" {
				l.add(string(value))
			}
		}
	}
}
