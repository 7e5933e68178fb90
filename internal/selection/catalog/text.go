package catalog

import (
	"slices"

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
	t := Text{Title: sanitize.Text(e.Title.HTML), Labels: slices.AppendSeq([]string{it.Source.Name}, it.Tags())}
	for _, a := range e.Authors {
		if !address.HasEmail(a.Name) {
			t.Labels = append(t.Labels, a.Name)
		}
	}
	if warning, body := excerpt.Warning(e.Title.HTML, e.Body().HTML); warning != "" {
		t.Body, t.Aside = warning, sanitize.Text(body)
	} else {
		t.Body = sanitize.Text(body)
	}
	if e.Summary.HTML != "" && e.Summary.HTML != e.Body().HTML {
		t.Aside += " " + sanitize.Text(e.Summary.HTML)
	}
	if e.Event != nil {
		t.Labels = append(t.Labels, e.Event.Location)
	}
	return t
}
