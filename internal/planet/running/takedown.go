package running

import (
	"context"
	"fmt"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/spider"
)

// BuildWithout brings the site up to date after some posts have left it, and returns the files that
// still show one. Those that the build has just seen to need no reading.
func BuildWithout(ctx context.Context, p *planet.Planet, posts []retention.TakenDown) (report Report, files []string, err error) {
	steps := Steps{Splice: true, Debug: HasDebugFile(p), Publish: true}
	for _, steps.Pass.Force = range []bool{false, true} { // a full build also finds the pages that its record has forgotten
		news := report.News
		if report, err = Run(ctx, p, steps); err == nil {
			files, err = retention.Showing(ctx, p, posts, report.Splice.Site, report.Splice.Site.Has)
		}
		if report.News = append(news, report.News...); err != nil || len(files) == 0 {
			break
		}
	}
	return report, files, err
}

// Verify checks the whole store, and that the site shows no hidden post. With repair it also mends
// the store, and rebuilds a site that is at fault.
func Verify(ctx context.Context, p *planet.Planet, repair bool) (found retention.Findings, err error) {
	err = p.WhileLocked(ctx, func(w *atomstore.Writer) error { // a run in progress would look like damage
		if found, err = retention.NewKeeper(p).Check(ctx, w, repair); err != nil {
			return err
		}
		shown, err := verifySite(ctx, p, w, repair)
		if found.Faults = append(found.Faults, shown...); len(shown) > 0 && repair && err == nil {
			found.Repairs = append(found.Repairs, "the site is built anew")
		}
		return err
	})
	return found, err
}

func verifySite(ctx context.Context, p *planet.Planet, w *atomstore.Writer, repair bool) (faults []error, err error) {
	lines, err := retention.HideList(ctx, p)
	if err != nil {
		return nil, err
	}
	var hidden []retention.TakenDown
	for _, line := range lines {
		hidden = append(append(hidden, line.Posts...), retention.TakenDown{Link: line.Name})
	}
	files, err := retention.StillShowing(ctx, p, hidden)
	for _, file := range files {
		faults = append(faults, fmt.Errorf("%s: it shows a hidden post", file))
	}
	if err != nil || !repair || len(files) == 0 {
		return faults, err
	}
	if err := newRun(p, w).build(ctx, Steps{Pass: spider.Pass{Force: true}}); err != nil {
		return faults, err
	}
	if files, err = retention.StillShowing(ctx, p, hidden); len(files) > 0 {
		err = fmt.Errorf("a hidden post is still in %s\nhint: Vesper does not know these files for its own, so delete or edit them", strings.Join(files, ", "))
	}
	return faults, err
}
