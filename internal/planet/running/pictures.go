package running

import (
	"context"
	"slices"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/spider"
)

// copyPictures comes after the build, so that the posts are out first, and builds again if there
// are new copies to show. A server copies in the background instead.
func (r *run) copyPictures(ctx context.Context, steps Steps) error {
	if !steps.Spider || r.Serving {
		return nil
	}
	sources, err := copyingSources(r.Planet)
	if err != nil {
		return err
	}
	changed, err := r.Spider.CopyPictures(ctx, r.Store, sources, steps.Pass.Force, holding(r.w))
	if err != nil || !changed || !steps.Splice {
		return err
	}
	first, second := r.report.Splice, &r.report.Splice
	err = r.build(ctx, Steps{Splice: true})
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	second.Written, second.Removed = union(first.Written, second.Written), union(first.Removed, second.Removed)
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
