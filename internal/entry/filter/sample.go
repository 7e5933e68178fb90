package filter

import (
	"context"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// Try runs the filter on a made-up post that has each of the usual parts. To drop it is no fault.
func (f *Filter) Try(ctx context.Context) error {
	const site = "https://example.org/"
	date := time.Date(2025, 6, 15, 12, 0, 0, 0, time.UTC)
	authors := []atomstore.Person{{Name: "Sample author", Email: "author@example.org", URI: site}}
	_, err := f.Apply(ctx, &atomstore.Entry{
		ID:      site + "post",
		Title:   atomstore.Text{HTML: "Salt &amp; pepper"},
		Summary: atomstore.Text{HTML: "<p>A summary.</p>"},
		Content: atomstore.Text{HTML: `<h2>Café</h2><p>A <a href="` + site + `">link</a>. <img src="` + site + `a.png" alt="A picture"></p>`},
		Links: []atomstore.Link{
			{Rel: "alternate", Href: site + "post"},
			{Rel: "enclosure", Href: site + "a.mp3", Type: "audio/mpeg", Length: 1000},
		},
		Authors: authors, Categories: []atomstore.Category{{Term: "sample"}}, Published: date, Updated: date,
		Source: atomstore.Source{Address: site + "feed", Name: "Sample", Feed: atomstore.Feed{
			Title: atomstore.Text{HTML: "Sample"}, Authors: authors, Links: []atomstore.Link{{Rel: "alternate", Href: site}},
		}},
	})
	return err
}
