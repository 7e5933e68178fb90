package running

import (
	"context"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/spider"
)

// copyPictures comes after the build, so that the posts are out first, and builds again if there
// are new copies to show. A server copies in the background instead.
func copyPictures(ctx context.Context, p *planet.Planet, w *atomstore.Writer, steps Steps, report *Report, warnings notices) error {
	if !steps.Spider || p.Serving {
		return nil
	}
	sources, err := copyingSources(p)
	if err != nil {
		return err
	}
	changed, err := p.Spider.CopyPictures(ctx, p.Store, sources, steps.Pass.Force, holding(w))
	if err != nil || !changed || !steps.Splice {
		return err
	}
	first := report.Splice
	err = buildSite(ctx, p, w, Steps{Splice: true}, report, warnings)
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	report.Splice.Written, report.Splice.Removed = union(first.Written, report.Splice.Written), union(first.Removed, report.Splice.Removed)
	return err
}

func copyingSources(p *planet.Planet) ([]spider.Source, error) {
	sources, err := p.Sources()
	var copying []config.Source
	for i := range sources {
		if sources[i].CopyImages {
			copying = append(copying, sources[i])
		}
	}
	return p.SpiderSources(copying), err
}

// CopyPictures fetches the pictures that are due, without the lock, and waits for that to store them.
func (l *Live) CopyPictures(ctx context.Context) error {
	sources, err := copyingSources(l.Planet)
	if err != nil {
		return err
	}
	_, err = l.Spider.CopyPictures(ctx, l.Store, sources, false, l.whenUnlocked(ctx))
	return err
}
