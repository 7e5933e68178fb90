package planet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/spider"
)

// What the commands and the admin page get to see of retention.
type (
	// Expunged is what expunging takes from one source.
	Expunged = retention.Expunged
	// An Erasure is what erasing takes.
	Erasure = retention.Erasure
	// A TakenDown is a post that was hidden or erased.
	TakenDown = retention.TakenDown
)

func (p *Planet) keeper() *retention.Keeper {
	k := &retention.Keeper{
		Store: p.Store, Config: p.Config, Files: p.options.Configs, Now: p.options.Now, Logger: p.options.Logger,
		Sources: p.Sources, Catalog: p.catalog, InLapse: p.inLapse,
		Filters: func(s config.Source) (string, retention.Filter) {
			filters := p.filters.of(s)
			return ledger.Fingerprint(filters), chain(filters)
		},
	}
	if p.xmpp != nil { // a run that polls nothing unsubscribes from what has left
		k.Unsubscribe = func(ctx context.Context, w *atomstore.Writer, stay []config.Source) error {
			_, err := p.spider.Run(ctx, w, p.spiderSources(stay), spider.Pass{Only: func(string) bool { return false }})
			return err
		}
	}
	return k
}

// PlanErase returns what Erase would take, and changes nothing.
func (p *Planet) PlanErase(ctx context.Context, name string) (*Erasure, error) {
	if err := p.upgrade(ctx); err != nil {
		return nil, err
	}
	return p.keeper().PlanErase(ctx, nameOf(name))
}

// Erase takes the lock, and deletes a post or a source for good. The config gains the lines that
// carry that to any other store, and loses the source. The site changes when it is next built.
func (p *Planet) Erase(ctx context.Context, name string) (x *Erasure, err error) {
	k := p.keeper()
	if _, err := os.Stat(p.Config.Planet.CacheDirectory); errors.Is(err, fs.ErrNotExist) {
		if x, err = k.PlanErase(ctx, nameOf(name)); err != nil {
			return nil, err
		}
		return x, k.Record(x)
	}
	err = p.whileLocked(ctx, func(w *atomstore.Writer) error {
		if x, err = k.PlanErase(ctx, nameOf(name)); err != nil {
			return err
		}
		return k.Erase(ctx, w, x)
	})
	return x, err
}

// PlanExpunge returns what expunging would take, and changes nothing. The caveat, unless it is "",
// says why sources that seem to have been removed are spared.
func (p *Planet) PlanExpunge(ctx context.Context) (plan []Expunged, caveat string, err error) {
	if err := p.upgrade(ctx); err != nil {
		return nil, "", err
	}
	return p.keeper().PlanExpunge(index.Of(p.Store))
}

// expungeStep is the step of a run.
func (p *Planet) expungeStep(ctx context.Context, w *atomstore.Writer, steps Steps, report *Report, warnings notices) error {
	k := p.keeper()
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

// ExpungeListed takes the lock, and expunges what is both in part of an earlier plan and still due to go.
func (p *Planet) ExpungeListed(ctx context.Context, listed []Expunged) (plan []Expunged, err error) {
	err = p.whileLocked(ctx, func(w *atomstore.Writer) error {
		k := p.keeper()
		due, _, err := k.PlanExpunge(index.Of(w))
		if plan = retention.StillDue(due, listed); err == nil {
			_, err = k.Expunge(w, plan)
		}
		return err
	})
	return plan, err
}

// UndoExpunge takes the lock, and brings back what the latest expunge took that is still in the bin.
func (p *Planet) UndoExpunge(ctx context.Context) (back []Expunged, news []string, err error) {
	err = p.whileLocked(ctx, func(w *atomstore.Writer) error {
		back, news, err = p.keeper().UndoExpunge(w)
		return err
	})
	return back, news, err
}

// CanUndoExpunge reports whether the bin holds something that was expunged.
func (p *Planet) CanUndoExpunge() (bool, error) {
	last, err := p.keeper().LastExpunge()
	return last != 0, err
}

// Verify checks the whole store, and that the site shows no hidden post. With repair it also mends
// the store, and rebuilds a site that is at fault.
func (p *Planet) Verify(ctx context.Context, repair bool) (found retention.Findings, err error) {
	err = p.whileLocked(ctx, func(w *atomstore.Writer) error { // a run in progress would look like damage
		if found, err = p.keeper().Check(ctx, w, repair); err != nil {
			return err
		}
		shown, err := p.verifySite(ctx, w, repair)
		if found.Faults = append(found.Faults, shown...); len(shown) > 0 && repair && err == nil {
			found.Repairs = append(found.Repairs, "the site is built anew")
		}
		return err
	})
	return found, err
}

func (p *Planet) verifySite(ctx context.Context, w *atomstore.Writer, repair bool) (faults []error, err error) {
	lines, err := p.HideList(ctx)
	if err != nil {
		return nil, err
	}
	var hidden []TakenDown
	for _, line := range lines {
		hidden = append(append(hidden, line.Posts...), TakenDown{Link: line.Name})
	}
	files, err := p.StillShowing(ctx, hidden)
	for _, file := range files {
		faults = append(faults, fmt.Errorf("%s: it shows a hidden post", file))
	}
	if err != nil || !repair || len(files) == 0 {
		return faults, err
	}
	if err := p.build(ctx, w, Steps{Pass: spider.Pass{Force: true}}, &Report{}, notices{}); err != nil {
		return faults, err
	}
	if files, err = p.StillShowing(ctx, hidden); len(files) > 0 {
		err = fmt.Errorf("a hidden post is still in %s\nhint: Vesper does not know these files for its own, so delete or edit them", strings.Join(files, ", "))
	}
	return faults, err
}
