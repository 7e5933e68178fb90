package filter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/program"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
)

// outside pipes each entry through p.
func outside(p program.Program) step {
	return func(ctx context.Context, e *atomstore.Entry, s venusxml.Settings) (*atomstore.Entry, error) {
		input, err := venusxml.Entry(e, s)
		if err != nil {
			return nil, err
		}
		output, err := p.Run(ctx, []byte(input+"\n"))
		if err != nil {
			return nil, errors.Unwrap(err) // Apply names the filter, so the path would be said twice
		}
		if isBlank(output) {
			return nil, nil
		}
		if string(bytes.TrimSpace(output)) == input {
			return e, nil
		}
		after, err := venusxml.Parse(charset.Document(output, ""))
		if err != nil {
			return nil, fmt.Errorf("its output is not an Atom entry: %w", err)
		}
		before, err := venusxml.Parse(input)
		if err != nil {
			return nil, err
		}
		adopt(e, before, after)
		return e, nil
	}
}

// isBlank reports whether output is nothing, or the bare XML declaration of a stylesheet that
// wrote nothing else.
func isBlank(output []byte) bool {
	output = bytes.TrimSpace(output)
	return len(output) == 0 || bytes.HasPrefix(output, []byte("<?xml")) && bytes.Index(output, []byte("?>")) == len(output)-2
}

// adopt makes in e the changes that a filter made from before to after. Comparing the two keeps
// out of e what the trip through Atom alone has changed, such as a date that had to be filled in.
func adopt(e, before, after *atomstore.Entry) {
	base := cmp.Or(e.Content.Base, e.Summary.Base)
	text := func(t *atomstore.Text, before, after atomstore.Text) {
		if after.HTML != before.HTML {
			t.HTML, t.Base = after.HTML, cmp.Or(t.Base, base)
		}
		if after.Lang != before.Lang {
			t.Lang = after.Lang
		}
	}
	text(&e.Title, before.Title, after.Title)
	text(&e.Summary, before.Summary, after.Summary)
	text(&e.Content, before.Content, after.Content)
	text(&e.Excerpt, before.Excerpt, after.Excerpt)
	text(&e.Rights, before.Rights, after.Rights)

	links := func(l *[]atomstore.Link, before, after []atomstore.Link) {
		if !slices.Equal(after, before) {
			*l = after
		}
	}
	links(&e.Links, before.Links, after.Links)
	e.Categories, e.Publisher = after.Categories, after.Publisher
	e.Authors, e.Contributors = after.Authors, after.Contributors
	if !after.Published.Equal(before.Published) {
		e.Published = after.Published
	}
	if !after.Updated.Equal(before.Updated) {
		e.Updated = after.Updated
	}

	// A filter that builds a new entry from the parts it knows does not mean to remove these.
	if after.Event != nil {
		e.Event = after.Event
	}
	if from := after.Source; from.ID != "" || from.Address != "" || from.Title.HTML != "" || len(from.Links) > 0 {
		s := &e.Source
		s.Authors, s.Icon, s.Logo, s.Lang = from.Authors, from.Icon, from.Logo, from.Lang
		if from.ID != before.Source.ID {
			s.ID = from.ID
		}
		links(&s.Links, before.Source.Links, from.Links)
		text(&s.Title, before.Source.Title, from.Title)
		text(&s.Subtitle, before.Source.Subtitle, from.Subtitle)
		text(&s.Rights, before.Source.Rights, from.Rights)
	}
}
