package retention

import (
	"context"
	"slices"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// mergedInto returns the other sources' events that would take the place of some items on the
// calendar: those that never occur but as their copies.
func mergedInto(p *planet.Planet, c *catalog.Catalog, items []*catalog.Item) (copies []*catalog.Item) {
	if !slices.ContainsFunc(items, func(it *catalog.Item) bool { return it.IsEvent }) {
		return nil
	}
	all, _ := p.Occurrences(c)
	given := func(o *agenda.Occurrence) bool { return slices.Contains(items, o.Item) }
	apart := map[*catalog.Item]bool{}
	for _, shown := range agenda.Merge(c, all) {
		group := append([]*agenda.Occurrence{shown}, shown.Copies...)
		merged := slices.ContainsFunc(group, given)
		for _, o := range group {
			if !merged {
				apart[o.Item] = true
			} else if !given(o) && !slices.Contains(copies, o.Item) {
				copies = append(copies, o.Item)
			}
		}
	}
	return slices.DeleteFunc(copies, func(it *catalog.Item) bool { return apart[it] })
}

// withMergedCopies returns the items of a catalog that hiding an event has hidden.
func withMergedCopies(ctx context.Context, p *planet.Planet, c *catalog.Catalog, name string) ([]*catalog.Item, error) {
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	unhidden, err := p.CatalogOf(ctx, sources, catalog.Options{})
	if err != nil {
		return nil, err
	}
	items := c.Find(name)
	for _, it := range mergedInto(p, unhidden, unhidden.Find(name)) {
		if e := unhidden.Read(it); e != nil {
			items = append(items, c.Find(e.ID)...)
		}
	}
	return items, nil
}
