package filter

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
)

// An Addition gives a source's entries what the options add_categories and default_location say.
type Addition struct {
	Categories []string
	Location   string
}

// Apply returns a copy of e with the additions. It drops nothing and never fails.
func (a Addition) Apply(_ context.Context, e *atomstore.Entry) (*atomstore.Entry, error) {
	return a.to(e), nil
}

func (a Addition) to(e *atomstore.Entry) *atomstore.Entry {
	result := *e
	// They go first, since an entry with very many categories loses the last.
	var added []atomstore.Category
	for _, name := range a.Categories {
		named := func(c atomstore.Category) bool { return strings.EqualFold(strings.TrimSpace(c.Name()), name) }
		if !slices.ContainsFunc(e.Categories, named) && !slices.ContainsFunc(added, named) {
			added = append(added, atomstore.Category{Term: name})
		}
	}
	result.Categories = slices.Concat(added, e.Categories)
	if e.Event != nil {
		event := *e.Event
		event.Location, event.Overrides = a.place(event.Location), slices.Clone(event.Overrides)
		for i := range event.Overrides {
			event.Overrides[i].Location = a.place(event.Overrides[i].Location)
		}
		result.Event = &event
	}
	return &result
}

func (a Addition) place(given string) string { return cmp.Or(strings.TrimSpace(given), a.Location) }

// Name names the options.
func (Addition) Name() string { return "add_categories and default_location" }

// Fingerprint changes with the options' values.
func (a Addition) Fingerprint() string { return fmt.Sprintf("add %q %q", a.Categories, a.Location) }
