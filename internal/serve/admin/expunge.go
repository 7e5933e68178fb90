package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
)

// A plan is what the expunge page has listed.
type plan struct {
	All    []retention.Expunged
	Caveat string
	// CanUndo says that the bin holds something that was expunged.
	CanUndo bool
}

// Seen stands for what the page lists.
func (p *plan) Seen() string {
	parts := []string{strconv.FormatBool(p.CanUndo)}
	for _, x := range p.All {
		parts = append(parts, x.Source, strconv.Itoa(x.Entries), strconv.FormatBool(x.Removed))
	}
	return seen(parts...)
}

// Removed returns the part of the plan that takes sources which have left the config.
func (p *plan) Removed() []retention.Expunged { return retention.OnlyRemoved(p.All) }

func newPlan(ctx context.Context, l *planet.Planet) (p *plan, err error) {
	p = &plan{}
	if p.All, p.Caveat, err = retention.PlanExpunge(ctx, l); err != nil {
		return nil, err
	}
	p.CanUndo, err = retention.CanUndoExpunge(l)
	return p, err
}

func (p *Page) planExpunge(v *visit) (err error) {
	if v.Plan, err = newPlan(v.r.Context(), v.Planet); err != nil {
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
	if err := v.checkSeen(shown.Seen(), "expunge"); err != nil { // another tab has listed something else
		return "", err
	}
	listed := shown.All
	if v.r.PostForm.Has("removed") {
		listed = shown.Removed()
	}
	var taken []retention.Expunged
	err := p.change(v, func(ctx context.Context, l *planet.Planet) (err error) {
		if taken, err = retention.ExpungeListed(ctx, l, listed); err == nil && len(taken) == 0 {
			v.next, err = "expunge", errOutOfDate
		}
		return err
	})
	done := "Expunged " + countEntries(taken) + "."
	if days := v.Planet.Config.Planet.BinDays; days > 0 && len(taken) > 0 {
		done += fmt.Sprintf(" They wait in the bin, so for %s you can undo that on the Expunge page.", count(days, "day", "days"))
	}
	return done, err
}

func (p *Page) undoExpunge(v *visit) (string, error) {
	var back []retention.Expunged
	var lost []string
	err := p.change(v, func(ctx context.Context, l *planet.Planet) (err error) {
		now, err := newPlan(ctx, l)
		if err == nil {
			err = v.checkSeen(now.Seen(), "expunge")
		}
		if err != nil {
			return err
		}
		if back, lost, err = retention.UndoExpunge(ctx, l); err == nil && len(back)+len(lost) == 0 {
			return errors.New("nothing was changed: the bin holds nothing that was expunged")
		}
		return err
	})
	done := "Brought back " + countEntries(back) + "."
	if slices.ContainsFunc(back, func(x retention.Expunged) bool { return x.Removed }) {
		done += " Those of a removed source show once you undo its removal."
	}
	if err == nil && len(lost) > 0 {
		err = fmt.Errorf("%s Not all could be: %s", done, strings.Join(lost, "; "))
	}
	return done, err
}

func countEntries(plan []retention.Expunged) string {
	entries := 0
	for _, x := range plan {
		entries += x.Entries
	}
	return count(entries, "entry", "entries")
}
