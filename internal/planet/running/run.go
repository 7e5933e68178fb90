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

// A run is one hold of the lock, with what it has to report so far.
type run struct {
	*planet.Planet
	w        *atomstore.Writer
	keeper   *retention.Keeper
	report   Report
	warnings notices
}

func newRun(p *planet.Planet, w *atomstore.Writer) *run {
	return &run{Planet: p, w: w, keeper: retention.NewKeeper(p), warnings: notices{}}
}

// tell adds a step's news to the report, and passes its error on.
func (r *run) tell(news []string, err error) error {
	r.report.News = append(r.report.News, news...)
	return err
}

// Run takes the lock, and does the steps.
func Run(ctx context.Context, p *planet.Planet, steps Steps) (report Report, err error) {
	if err := checkClock(p, steps.Pass.Force); err != nil {
		return report, err
	}
	err = p.WhileLocked(ctx, func(w *atomstore.Writer) error {
		r := newRun(p, w)
		defer func() { report = r.report }()
		return r.do(ctx, steps)
	})
	return report, err
}

func (r *run) do(ctx context.Context, steps Steps) error {
	if err := r.tell(r.keeper.Tend(ctx, r.w, steps.Pass.Force)); err != nil {
		return err
	}
	if err := r.read(ctx, steps); err != nil {
		return err
	}
	if err := r.keeper.EmptyBin(r.w); err != nil {
		return err
	}
	if steps.Expunge {
		if err := r.expunge(ctx, steps.OnlyRemoved); err != nil {
			return err
		}
	}
	if steps.Splice {
		if err := r.build(ctx, steps); err != nil {
			return err
		}
	}
	if err := r.copyPictures(ctx, steps); err != nil {
		return err
	}
	if err := r.tell(r.keeper.MendFlagged(ctx, r.w)); err != nil {
		return err
	}
	r.warnings["config"] = nil
	for _, problem := range r.AllWarnings() {
		if !problem.Harmless {
			r.warnings["config"] = append(r.warnings["config"], problem.String())
		}
	}
	return r.warnings.report(r.w, &r.report)
}

// read polls the sources if the steps say so, and takes in a Venus cache in any case.
func (r *run) read(ctx context.Context, steps Steps) (err error) {
	if !steps.Spider {
		return r.tell(adopt(ctx, r.Planet, r.w))
	}
	failures := watchFailures(r.Planet, steps.Pass)
	r.report.Spider, err = r.poll(ctx, steps.Pass)
	if err = r.tell(r.report.Spider.News, err); err == nil && steps.Strict {
		r.report.Failures, err = failures(r.report.Spider)
	}
	return err
}

// poll reads the reading lists, those that they name, and then every other source.
func (r *run) poll(ctx context.Context, pass spider.Pass) (total spider.Report, err error) {
	read := map[string]bool{}
	for {
		sources, err := r.Sources()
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
			news, err := adopt(ctx, r.Planet, r.w)
			if total.News = append(total.News, news...); err != nil {
				return total, err
			}
			if len(read) > 0 { // a list may have got back a member that is in the bin
				news, err := r.keeper.Tend(ctx, r.w, false)
				if total.News = append(total.News, news...); err != nil {
					return total, err
				}
			}
			if err := members.SettleRekeyings(ctx, r.Planet, r.w); err != nil {
				return total, err
			}
			if sources, err = r.Sources(); err != nil { // the cache may know a list's members
				return total, err
			}
			if err := errors.Join(r.RecordLapses(r.w, sources), r.RecordFilters(r.w, sources)); err != nil {
				return total, err
			}
		}
		report, err := r.Spider.Run(ctx, r.w, r.SpiderSources(sources), step)
		if total.Add(report); err != nil {
			return total, err
		}
		if len(lists) == 0 {
			return total, checkVanished(ctx, r.Planet, r.w, sources, step)
		}
	}
}

func (r *run) build(ctx context.Context, steps Steps) error {
	sources, err := r.Sources()
	if err != nil {
		return err
	}
	if steps.Debug { // first, since it is wanted most when a template fails
		if err := writeDebug(ctx, r.Planet); err != nil {
			return err
		}
	}
	if err := arrival.SetQueueing(r.w, len(r.Config.Planet.AnnounceCommand) > 0); err != nil {
		return err
	}
	build := r.Splicer.Build
	if steps.Pass.Force {
		build = r.Splicer.Rebuild
	}
	if r.report.Splice, err = build(ctx, r.w, r.SpliceSources(sources)); err != nil {
		return err
	}
	r.warnings["splice"] = r.report.Splice.Warnings
	if err := notePings(r.Planet, r.w, r.report.Splice); err != nil {
		return err
	}
	if steps.Publish {
		r.warnings["publish"] = r.publish(ctx)
		r.report.Failures = append(r.report.Failures, r.warnings["publish"]...)
	}
	return nil
}

// publish tells others what has changed, and returns what went wrong. The site stands either way.
func (r *run) publish(ctx context.Context) (warnings []string) {
	if r.XMPP != nil {
		if err := r.PublishXMPP(ctx, r.w, r.report.Splice.Site); err != nil {
			warnings = append(warnings, "publishing over XMPP: "+err.Error())
		}
	}
	if err := announce(ctx, r.Planet, holding(r.w)); err != nil {
		warnings = append(warnings, "announce_command: "+err.Error())
	}
	if err := ping(ctx, r.Planet, r.w); err != nil {
		warnings = append(warnings, err.Error())
	}
	return warnings
}

func (r *run) expunge(ctx context.Context, onlyRemoved bool) error {
	plan, caveat, err := r.keeper.PlanExpunge(index.Of(r.w))
	if err != nil {
		return err
	}
	// An entry that cannot be read cannot go to the bin, and must not keep the site from being built.
	if len(plan) > 0 {
		news, err := r.keeper.MendBeforeExpunge(ctx, r.w, plan)
		if err = r.tell(news, err); err == nil && len(news) > 0 {
			plan, caveat, err = r.keeper.PlanExpunge(index.Of(r.w))
		}
		if err != nil {
			return err
		}
	}
	if r.warnings["expunge"] = nil; caveat != "" {
		r.warnings["expunge"], r.report.ExpungeCaveat = []string{caveat}, caveat
	}
	if onlyRemoved {
		plan = retention.OnlyRemoved(plan)
	}
	news, err := r.keeper.Expunge(r.w, plan)
	if err == nil {
		r.report.Expunged, r.report.News = plan, append(r.report.News, news...)
	}
	return err
}
