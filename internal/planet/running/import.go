package running

import (
	"context"
	"errors"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/venus/migrate"
)

// ImportCache takes the lock, and imports the Venus cache in dir.
func ImportCache(ctx context.Context, p *planet.Planet, dir string) (_ migrate.Report, err error) {
	w, err := p.Lock(ctx)
	if err != nil {
		return migrate.Report{}, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	o, err := importOptions(p, w, dir)
	if err != nil {
		return migrate.Report{}, err
	}
	return migrate.Import(ctx, w, o)
}

// adopt imports the Venus cache that shares the store's folder, unless that has been done, and
// returns the news of it. It must come after the reading lists are read and before the feeds are.
func adopt(ctx context.Context, p *planet.Planet, w *atomstore.Writer) ([]string, error) {
	o, err := importOptions(p, w, p.Config.Planet.CacheDirectory)
	if err != nil {
		return nil, err
	}
	report, err := migrate.Pending(ctx, w, o)
	if report.Imported > 0 {
		p.Logger.Debug("imported the Venus cache", "entries", report.Imported, "blacklisted", report.Blacklisted)
	}
	return report.Notes, err
}

func importOptions(p *planet.Planet, w *atomstore.Writer, dir string) (migrate.Options, error) {
	if err := migrate.SeedLists(w, dir, p.Config.Sources); err != nil {
		return migrate.Options{}, err
	}
	sources, err := p.Sources()
	return migrate.Options{Dir: dir, Sources: sources, EmbedHosts: p.Config.Planet.EmbedHosts, Now: p.Now()}, err
}
