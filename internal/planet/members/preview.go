package members

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/spider"
)

// A Preview is what a source would bring to the planet.
type Preview struct {
	// Shown is its address, without credentials, and Location where it was found, if elsewhere.
	Shown, Location string
	// Name is what the planet would call it, and Title what it calls itself.
	Name, Title string
	Kind        state.Kind
	// Failure is why it cannot be read, or "".
	Failure string
	// Retired says that it was not fetched.
	Retired bool
	// Entries are those that the filters keep, newest first, and Dropped the others.
	Entries []reports.Post
	Dropped []state.Held
	// Members counts the sources of a reading list.
	Members  int
	Warnings []Warning

	read *catalog.Source
}

// fetchInto reads sources into a scratch planet.
func fetchInto(ctx context.Context, p *planet.Planet, w *atomstore.Writer, sources []config.Source) error {
	_, err := p.Spider.Run(ctx, w, p.SpiderSources(sources), spider.Pass{})
	return err
}

// previewsOf describes sources that a scratch planet has fetched, in their order.
func previewsOf(ctx context.Context, p *planet.Planet, sources []config.Source) ([]*Preview, error) {
	c, err := p.CatalogOf(ctx, sources, catalog.Options{})
	if err != nil {
		return nil, err
	}
	read := planet.ByAddress(c)
	previews := make([]*Preview, len(sources))
	for i, source := range sources {
		if previews[i], err = previewOf(p, c, read[source.Address]); err != nil {
			return nil, err
		}
	}
	return previews, nil
}

func previewOf(p *planet.Planet, c *catalog.Catalog, s *catalog.Source) (*Preview, error) {
	l, err := ledger.Open(p.Store, s.Key)
	if err != nil {
		return nil, err
	}
	v := &Preview{
		Shown: s.CurrentAddress(), Retired: s.Retired, Location: s.State.Location,
		Name: s.Name, Title: clean.Line(sanitize.Text(s.State.Feed.Title.HTML)),
		Kind: s.State.Kind, Failure: s.State.Error, Members: len(l.Members), read: s,
	}
	for i := range s.Items {
		v.Entries = append(v.Entries, reports.PostOf(p, &s.Items[i]))
	}
	for _, key := range l.Keys((*ledger.Record).IsLeftOut) {
		v.Dropped = append(v.Dropped, l.Posts[key].Describe())
	}
	slices.SortFunc(v.Dropped, func(a, b state.Held) int {
		return cmp.Or(strings.Compare(a.Title, b.Title), strings.Compare(a.ID, b.ID))
	})
	if v.Failure == "" && !v.Retired {
		v.warnOfContent(c, p.Now())
	}
	return v, nil
}
