package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/excerpt"
	"github.com/vesper-planet/vesper/sanitize"
)

// A Text is all by which a post or an event is found, as plain text.
type Text struct {
	Title string
	// Labels are the names of its source, authors and tags.
	Labels []string
	// A result may quote Body. The words of Aside are found, and never shown.
	Body, Aside string
}

// Text returns that of the item's entry.
func (it *Item) Text(e *atomstore.Entry) Text {
	title, titleReadings := plainText(e.Title.HTML)
	t := Text{Title: title, Labels: slices.AppendSeq([]string{it.Source.Name}, it.Tags())}
	for _, a := range e.Authors {
		if !address.HasEmail(a.Name) {
			t.Labels = append(t.Labels, a.Name)
		}
	}
	warning, body := excerpt.Warning(e.Title.HTML, e.Body().HTML)
	if t.Body, t.Aside = plainText(body); warning != "" {
		t.Body, t.Aside = warning, t.Body+t.Aside
	}
	t.Aside += titleReadings
	if e.Summary.HTML != "" && e.Summary.HTML != e.Body().HTML {
		t.Aside += " " + sanitize.Text(e.Summary.HTML)
	}
	if e.Event != nil {
		t.Labels = append(t.Labels, e.Event.Location)
	}
	return t
}

// annotation matches a reading such as furigana, or the bracket around one, in sanitized HTML.
var annotation = regexp.MustCompile(`(?s)<r[tp](?: [^>]*)?>.*?</r[tp]>`)

// plainText returns a fragment's text and, after a space, the readings that are printed above it.
// Left in their places, they would cut its words apart.
func plainText(fragment string) (text, readings string) {
	if !strings.Contains(fragment, "<rt") {
		return sanitize.Text(fragment), ""
	}
	var above strings.Builder
	fragment = annotation.ReplaceAllStringFunc(fragment, func(element string) string {
		if strings.HasPrefix(element, "<rt") {
			above.WriteString(element)
		}
		return ""
	})
	return sanitize.Text(fragment), " " + sanitize.Text(above.String())
}
