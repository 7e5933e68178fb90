package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
)

// A plan is what the expunge page has listed.
type plan struct {
	All    []planet.Expunged
	Caveat string
	// CanUndo says that the bin holds something that was expunged.
	CanUndo bool
}

// Removed returns the part of the plan that takes sources which have left the config.
func (p *plan) Removed() []planet.Expunged { return retention.OnlyRemoved(p.All) }

func (p *Page) planExpunge(v *visit) (err error) {
	v.Plan = &plan{}
	if v.Plan.All, v.Plan.Caveat, err = v.Planet.PlanExpunge(v.r.Context()); err != nil {
		return err
	}
	if v.Plan.CanUndo, err = v.Planet.CanUndoExpunge(); err != nil {
		return err
	}
	v.session.plan.Store(v.Plan)
	v.render("expunge.html", http.StatusOK)
	return nil
}

// expunge takes no more than the page has listed, whatever has become due since.
func (p *Page) expunge(v *visit) (string, error) {
	shown := v.session.plan.Load()
	if shown == nil {
		return "", errors.New("nothing was expunged: open the Expunge page first, to see what would go")
	}
	listed := shown.All
	if v.r.PostForm.Has("removed") {
		listed = shown.Removed()
	}
	var taken []planet.Expunged
	err := p.change(v, func(ctx context.Context, l *planet.Live) (err error) {
		taken, err = l.ExpungeListed(ctx, listed)
		return err
	})
	done := "Expunged " + countEntries(taken) + "."
	if days := v.Planet.Config.Planet.BinDays; days > 0 && len(taken) > 0 {
		done += fmt.Sprintf(" For %s you can undo that on the Expunge page.", count(days, "day", "days"))
	}
	return done, err
}

func (p *Page) undoExpunge(v *visit) (string, error) {
	var back []planet.Expunged
	var lost []string
	err := p.change(v, func(ctx context.Context, l *planet.Live) (err error) {
		back, lost, err = l.UndoExpunge(ctx)
		return err
	})
	done := "Brought back " + countEntries(back) + "."
	if slices.ContainsFunc(back, func(x planet.Expunged) bool { return x.Removed }) {
		done += " Those of a removed source show once you add it again."
	}
	if err == nil && len(lost) > 0 {
		err = fmt.Errorf("%s Not all could be: %s", done, strings.Join(lost, "; "))
	}
	return done, err
}

func countEntries(plan []planet.Expunged) string {
	entries := 0
	for _, x := range plan {
		entries += x.Entries
	}
	return count(entries, "entry", "entries")
}
