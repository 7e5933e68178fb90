package atomstore

import (
	"cmp"

	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/rows"
)

// A row is what the index knows of an entry.
type row = rows.Row[EntryKey, Marks]

// newRow returns the row of an entry whose file holds data.
func newRow(e *Entry, data []byte) row {
	f := rows.Facts{
		Traits: traitsOf(e), Place: e.Place,
		Headline: e.Headline(), Link: e.Link(), Byline: e.Byline(), Lang: cmp.Or(e.Title.Lang, e.Body().Lang),
		FormerLinks: e.FormerLinks, IsEvent: e.Event != nil, IsCopy: e.Origin != "", WasReplaced: len(e.Replaced) > 0,
	}
	if e.Published.IsZero() && !e.Place.IsZero() {
		f.Traits.Date = e.Place.Unix()
	}
	for _, c := range e.Categories {
		f.Tags = append(f.Tags, c.Name())
	}
	if e.Event != nil {
		f.From, f.Until = e.Event.span()
	}
	return rows.New(KeyOfEntry(e.ID), e.Marks, &f, data)
}

func traitsOf(e *Entry) match.Traits {
	return match.Of(match.Post{
		ID: e.ID, Link: e.Link(), Title: e.Title.HTML, Body: e.Body().HTML, Enclosure: href(e.Links, "enclosure"),
		Date: e.Published, Published: true,
	})
}

func compareRows(a, b row) int { return a.Compare(&b) }

func encodeIndex(index []row) []byte { return rows.Encode(index) }

func decodeIndex(data []byte) (index []row, ok bool) { return rows.Decode[EntryKey, Marks](data) }
