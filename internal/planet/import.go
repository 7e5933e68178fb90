package planet

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/readinglist"
	"github.com/vesper-planet/vesper/internal/venus/migrate"
	"github.com/vesper-planet/vesper/sanitize"
)

// ImportCache takes the lock, and imports the Venus cache in dir.
func (p *Planet) ImportCache(ctx context.Context, dir string) (_ migrate.Report, err error) {
	w, err := p.lock(ctx)
	if err != nil {
		return migrate.Report{}, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	o, err := p.importOptions(w, dir)
	if err != nil {
		return migrate.Report{}, err
	}
	return migrate.Import(ctx, w, o)
}

// adopt imports the Venus cache that shares the store's folder, unless that has been done, and
// returns the news of it. It must come after the reading lists are read and before the feeds are.
func (p *Planet) adopt(ctx context.Context, w *atomstore.Writer) ([]string, error) {
	o, err := p.importOptions(w, p.Config.Planet.CacheDirectory)
	if err != nil {
		return nil, err
	}
	report, err := migrate.Pending(ctx, w, o)
	if report.Imported > 0 {
		p.options.Logger.Debug("imported the Venus cache", "entries", report.Imported, "blacklisted", report.Blacklisted)
	}
	return report.Notes, err
}

func (p *Planet) importOptions(w *atomstore.Writer, dir string) (migrate.Options, error) {
	if err := migrate.SeedLists(w, dir, p.Config.Sources); err != nil {
		return migrate.Options{}, err
	}
	sources, err := p.Sources()
	return migrate.Options{Dir: dir, Sources: sources, EmbedHosts: p.Config.Planet.EmbedHosts, Now: p.options.Now()}, err
}

// ImportList appends the feeds of an OPML file to the config. It returns how many were added, how
// many the planet had already, and why each of the others was refused.
func (p *Planet) ImportList(file string) (added, known int, refused []error, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return 0, 0, nil, err
	}
	members, err := readinglist.Parse(string(config.KindOPML), data, "", "")
	if err != nil {
		return 0, 0, nil, fmt.Errorf("%s: %w", file, err)
	}
	sources, err := p.Sources()
	if err != nil {
		return 0, 0, nil, err
	}
	have := map[string]bool{}
	for _, s := range sources {
		have[address.Canonical(s.Address)] = true
	}
	var subs []config.Subscription
	for _, m := range members {
		switch shown := address.Public(m.Address); {
		case have[address.Canonical(shown)]:
			known++
		case !address.IsWeb(shown): // in the config, a stranger's path would be read as the operator's own
			refused = append(refused, fmt.Errorf("cannot add %q: not a web address", shown))
		default:
			have[address.Canonical(shown)] = true
			sub := config.Subscription{Address: m.Address, Name: clean.Line(m.Options["name"])}
			if link := sanitize.URL(m.Options["link"], ""); address.IsWeb(link) {
				sub.Link = link
			}
			subs = append(subs, sub)
		}
	}
	unfit, err := config.AddSources(p.options.Configs[0], subs)
	return len(subs) - len(unfit), known, append(refused, unfit...), err
}
