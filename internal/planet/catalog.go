package planet

import (
	"context"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/inside"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/selection/foreign"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/splice"
)

func (p *Planet) corrections() []catalog.Correction {
	var all []catalog.Correction
	for _, post := range p.Config.Posts {
		all = append(all, catalog.Correction{Post: post.Name, Title: post.Title, Link: post.Link, Date: post.Date, PinnedUntil: post.PinnedUntil})
	}
	return all
}

// Occurrences returns those of the time that the calendar shows.
func (p *Planet) Occurrences(c *catalog.Catalog) ([]*agenda.Occurrence, []agenda.Refusal) {
	o := &p.Config.Planet
	now := p.Now().In(o.Timezone)
	return agenda.Expand(c, agenda.Day(now, -o.CalendarDaysBack), agenda.Day(now, o.CalendarDaysAhead+1), o.Timezone)
}

// Site returns the site as a build would write it now.
func (p *Planet) Site(ctx context.Context) (*splice.Site, error) {
	if p.loaded != nil {
		return p.loaded, nil
	}
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	return p.Splicer.Load(ctx, p.Store, p.SpliceSources(sources))
}

// Catalog returns what the planet shows.
func (p *Planet) Catalog(ctx context.Context) (*catalog.Catalog, error) {
	return p.CatalogFrom(ctx, index.Of(p.Store))
}

// CatalogFrom is Catalog for a caller that has read the indexes.
func (p *Planet) CatalogFrom(ctx context.Context, indexes index.Reader) (*catalog.Catalog, error) {
	if p.loaded != nil {
		return inside.Of[siteView](p.loaded).Catalog(), nil
	}
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	return p.loadCatalog(ctx, indexes, sources, catalog.Options{Hide: p.Config.Planet.Hide, Editions: p.Config.Editions, Corrections: p.corrections()})
}

// CatalogOf loads some sources, under the selection that o makes.
func (p *Planet) CatalogOf(ctx context.Context, sources []config.Source, o catalog.Options) (*catalog.Catalog, error) {
	return p.loadCatalog(ctx, index.Of(p.Store), sources, o)
}

func (p *Planet) loadCatalog(ctx context.Context, indexes index.Reader, sources []config.Source, o catalog.Options) (*catalog.Catalog, error) {
	o.Now, o.Folders = p.Now(), &foreign.Reader{EmbedHosts: p.Config.Planet.EmbedHosts}
	o.Sources = p.SpliceSources(sources)
	return catalog.Load(ctx, p.Store, indexes, o)
}

// ByAddress returns a catalog's sources by the address under which each is stored.
func ByAddress(c *catalog.Catalog) map[string]*catalog.Source {
	sources := make(map[string]*catalog.Source, len(c.Sources))
	for _, s := range c.Sources {
		sources[s.Address] = s
	}
	return sources
}
