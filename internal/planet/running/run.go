// Package running does a planet's runs: it reads the sources, builds the site and tells others of it.
//
// Start with [Run], which is one run from the command line. A [Live] takes the same steps apart for a server.
package running

import (
	"context"
	"errors"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/selection/arrival"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/spider"
	"github.com/vesper-planet/vesper/splice"
)

// Steps says what a run does. They happen in the order of the fields.
type Steps struct {
	Spider bool
	Pass   spider.Pass
	// Strict has the failing sources named in the report.
	Strict bool

	Expunge bool
	// OnlyRemoved has Expunge take only the sources that have left the config.
	OnlyRemoved bool

	Splice bool
	// Debug also writes debug.atom, with Splice.
	Debug   bool
	Publish bool
}

// A Report says what a run did.
type Report struct {
	Spider   spider.Report
	Expunged []retention.Expunged
	// ExpungeCaveat says why removed sources were spared, if they were.
	ExpungeCaveat string
	Splice        splice.Report
	// Warnings are the faults that last until someone mends them. Each is in News when it first shows.
	Warnings []string
	// News is what has changed for the worse, a line each.
	News []string
	// Failures name the sources that the run was to read and that are failing, and what could not be
	// published, with the causes.
	Failures []string
}

// Run takes the lock, and does the steps.
func Run(ctx context.Context, p *planet.Planet, steps Steps) (report Report, err error) {
	if err := checkClock(p, steps.Pass.Force); err != nil {
		return report, err
	}
	w, err := p.Lock(ctx)
	if err != nil {
		return report, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()

	keeper := retention.NewKeeper(p)
	if report.News, err = keeper.Tend(ctx, w, steps.Pass.Force); err != nil {
		return report, err
	}
	if steps.Spider {
		failures := watchFailures(p, steps.Pass)
		report.Spider, err = poll(ctx, p, w, keeper, steps.Pass)
		if report.News = append(report.News, report.Spider.News...); err != nil {
			return report, err
		}
		if steps.Strict {
			if report.Failures, err = failures(report.Spider); err != nil {
				return report, err
			}
		}
	} else {
		news, err := adopt(ctx, p, w)
		if report.News = append(report.News, news...); err != nil {
			return report, err
		}
	}
	if err := keeper.EmptyBin(w); err != nil {
		return report, err
	}
	warnings := notices{}
	if steps.Expunge {
		if err := expungeStep(ctx, p, w, steps, &report, warnings); err != nil {
			return report, err
		}
	}
	if steps.Splice {
		if err := buildSite(ctx, p, w, steps, &report, warnings); err != nil {
			return report, err
		}
	}
	if err := copyPictures(ctx, p, w, steps, &report, warnings); err != nil {
		return report, err
	}
	mended, err := keeper.MendFlagged(ctx, w)
	if report.News = append(report.News, mended...); err != nil {
		return report, err
	}
	warnings["config"] = nil
	for _, problem := range p.AllWarnings() {
		if !problem.Harmless {
			warnings["config"] = append(warnings["config"], problem.String())
		}
	}
	return report, warnings.report(w, &report)
}

// poll reads the reading lists, those that they name, and then every other source.
func poll(ctx context.Context, p *planet.Planet, w *atomstore.Writer, keeper *retention.Keeper, pass spider.Pass) (total spider.Report, err error) {
	read := map[string]bool{}
	for {
		sources, err := p.Sources()
		if err != nil {
			return total, err
		}
		lists := map[string]bool{}
		for _, s := range sources {
			if s.Kind.IsList() && !read[s.Address] {
				lists[s.Address], read[s.Address] = true, true
			}
		}
		step := pass
		step.Only = func(address string) bool {
			return lists[address] == (len(lists) > 0) && (lists[address] || !read[address]) && (pass.Only == nil || pass.Only(address))
		}
		if len(lists) > 0 {
			step.Progress, step.OnlyNew = nil, false
		} else {
			news, err := adopt(ctx, p, w)
			if total.News = append(total.News, news...); err != nil {
				return total, err
			}
			if len(read) > 0 { // a list may have got back a member that is in the bin
				news, err := keeper.Tend(ctx, w, false)
				if total.News = append(total.News, news...); err != nil {
					return total, err
				}
			}
			if err := members.SettleRekeyings(ctx, p, w); err != nil {
				return total, err
			}
			if sources, err = p.Sources(); err != nil { // the cache may know a list's members
				return total, err
			}
			if err := errors.Join(p.RecordLapses(w, sources), p.RecordFilters(w, sources)); err != nil {
				return total, err
			}
		}
		report, err := p.Spider.Run(ctx, w, p.SpiderSources(sources), step)
		if total.Add(report); err != nil {
			return total, err
		}
		if len(lists) == 0 {
			return total, checkVanished(ctx, p, w, sources, step)
		}
	}
}

func buildSite(ctx context.Context, p *planet.Planet, w *atomstore.Writer, steps Steps, report *Report, warnings notices) error {
	sources, err := p.Sources()
	if err != nil {
		return err
	}
	if steps.Debug { // first, since it is wanted most when a template fails
		if err := writeDebug(ctx, p); err != nil {
			return err
		}
	}
	if err := arrival.SetQueueing(w, len(p.Config.Planet.AnnounceCommand) > 0); err != nil {
		return err
	}
	build := p.Splicer.Build
	if steps.Pass.Force {
		build = p.Splicer.Rebuild
	}
	if report.Splice, err = build(ctx, w, p.SpliceSources(sources)); err != nil {
		return err
	}
	warnings["splice"] = report.Splice.Warnings
	if err := notePings(p, w, report.Splice); err != nil {
		return err
	}
	if steps.Publish {
		warnings["publish"] = publish(ctx, p, w, report.Splice)
		report.Failures = append(report.Failures, warnings["publish"]...)
	}
	return nil
}

// publish tells others what has changed, and returns what went wrong. The site stands either way.
func publish(ctx context.Context, p *planet.Planet, w *atomstore.Writer, built splice.Report) (warnings []string) {
	if p.XMPP != nil {
		if err := p.PublishXMPP(ctx, w, built.Site); err != nil {
			warnings = append(warnings, "publishing over XMPP: "+err.Error())
		}
	}
	if err := announce(ctx, p, holding(w)); err != nil {
		warnings = append(warnings, "announce_command: "+err.Error())
	}
	if err := ping(ctx, p, w); err != nil {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

// expungeStep is the step of a run.
func expungeStep(ctx context.Context, p *planet.Planet, w *atomstore.Writer, steps Steps, report *Report, warnings notices) error {
	k := retention.NewKeeper(p)
	plan, caveat, err := k.PlanExpunge(index.Of(w))
	if err != nil {
		return err
	}
	// An entry that cannot be read cannot go to the bin, and must not keep the site from being built.
	if len(plan) > 0 {
		news, err := k.MendBeforeExpunge(ctx, w, plan)
		if report.News = append(report.News, news...); err == nil && len(news) > 0 {
			plan, caveat, err = k.PlanExpunge(index.Of(w))
		}
		if err != nil {
			return err
		}
	}
	if warnings["expunge"] = nil; caveat != "" {
		warnings["expunge"], report.ExpungeCaveat = []string{caveat}, caveat
	}
	if steps.OnlyRemoved {
		plan = retention.OnlyRemoved(plan)
	}
	news, err := k.Expunge(w, plan)
	if err == nil {
		report.Expunged, report.News = plan, append(report.News, news...)
	}
	return err
}
