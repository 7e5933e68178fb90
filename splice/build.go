package splice

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/arrival"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/upgrade"
	"github.com/vesper-planet/vesper/splice/internal/output"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// A Report says what a build did.
type Report struct {
	// Site is what the output folder now holds.
	Site *Site
	// Written and Removed are paths in it.
	Written, Removed []string
	// Warnings are the faults that cost a part of the site, a line each.
	Warnings []string
}

// Build brings the output folder up to date. It needs the store's lock, which also keeps two
// builds apart.
func (s *Splicer) Build(ctx context.Context, w *atomstore.Writer, sources []Source) (Report, error) {
	return s.build(ctx, w, sources, false)
}

// Rebuild is Build, but renders every file. It still writes only those that differ.
func (s *Splicer) Rebuild(ctx context.Context, w *atomstore.Writer, sources []Source) (Report, error) {
	return s.build(ctx, w, sources, true)
}

func (s *Splicer) build(ctx context.Context, w *atomstore.Writer, sources []Source, force bool) (Report, error) {
	if err := upgrade.Run(w); err != nil {
		return Report{}, err
	}
	var warnings []string
	for attempt := 0; ; attempt++ {
		site, err := s.load(ctx, w.Store, index.Of(w), sources)
		if err != nil {
			return Report{}, err
		}
		update, err := output.Prepare(ctx, w, s.folder(sources), site.routes, force)
		// Each attempt may find damage in the entries that take the place of those it dropped.
		if len(site.catalog.Unreadable()) > 0 && attempt < maxAttempts {
			if update != nil {
				err = update.Close()
			} else {
				err = ctx.Err()
			}
			found, dropErr := dropUnreadable(w, site)
			if err := errors.Join(err, dropErr); err != nil {
				return Report{}, err
			}
			warnings = append(warnings, found...)
			continue
		}
		if err != nil {
			return Report{}, err
		}
		gone, err := s.commitSite(w, site, update)
		if err != nil {
			return Report{}, err
		}
		if err := arrival.Record(w, site.catalog, s.options.Now()); err != nil {
			return Report{}, err
		}
		warnings = append(warnings, gone...)
		for _, source := range site.catalog.Sources {
			if source.Folder != "" {
				for _, problem := range source.State.Problems {
					warnings = append(warnings, source.Address+": "+problem)
				}
			}
		}
		for _, path := range update.Spared {
			if path == notFoundPath { // many sites have their own
				continue
			}
			warnings = append(warnings, filepath.Join(s.options.OutputDir, path)+
				" is left as it is, since Vesper did not write it: delete it to get the default theme's")
		}
		warnings = append(warnings, site.routes.CalendarWarnings(update.Facts())...)
		warnings = append(warnings, s.deadMenuLinks()...)
		for _, path := range update.Blocked {
			warnings = append(warnings, filepath.Join(s.options.OutputDir, path)+
				" is one of the planet's inputs, so the site's own is not written: rename the input, or change output_dir")
		}
		slices.Sort(warnings)
		return Report{Site: site, Written: update.Written, Removed: update.Removed, Warnings: warnings}, nil
	}
}

// deadMenuLinks names the menu's links to pages that the site's folder lacks.
func (s *Splicer) deadMenuLinks() (warnings []string) {
	for _, l := range s.options.Menu {
		page, err := url.Parse(l.Link)
		if err != nil || page.Scheme != "" || !filepath.IsLocal(page.Path) {
			continue
		}
		file := filepath.Join(s.options.OutputDir, page.Path)
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			warnings = append(warnings, fmt.Sprintf("menu: %q leads to %s, which is not there\n"+
				"hint: for a page outside the planet, give its whole address, or start it with /", l.Title, file))
		}
	}
	return warnings
}

const maxAttempts = 5

const notFoundPath = site.NotFoundPath

// dropUnreadable rebuilds the index of each source that has lost an entry, and has spider read it again.
func dropUnreadable(w *atomstore.Writer, site *Site) (warnings []string, err error) {
	states, err := state.ReadSources(w.Store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	for source, cause := range site.catalog.Unreadable() {
		if _, err := index.Rebuild(w, source.Key); err != nil {
			return nil, err
		}
		states.Refetch(source.Address)
		warnings = append(warnings, fmt.Sprintf("%v: left out until it is fetched again", cause))
	}
	return warnings, state.Save(w, state.SourcesFile, states)
}
