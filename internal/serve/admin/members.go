package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// changeSource is change for the source at the very address that a form names.
func (p *Page) changeSource(v *visit, change func(context.Context, *planet.Planet, *reports.Status) error) error {
	return p.changeNamed(v, func(ctx context.Context, l *planet.Planet, name string) error {
		s, err := v.statusOf(l, name)
		if err != nil {
			return err
		}
		return change(ctx, l, s)
	})
}

func (p *Page) planRemove(v *visit) error {
	if !v.findSource() {
		return nil
	}
	if x, err := retention.PlanErase(v.r.Context(), v.Planet, v.Source.URL); err == nil { // a list or a folder cannot be erased
		v.Erasure = newErasure(x)
	}
	v.render("remove.html", http.StatusOK)
	return nil
}

func (p *Page) remove(v *visit) (string, error) {
	var removed string
	err := p.changeSource(v, func(ctx context.Context, l *planet.Planet, s *reports.Status) (err error) {
		removed, err = members.Remove(ctx, l, s.URL)
		return err
	})
	return "Removed " + removed + ". Its posts stay in the store, and you can undo this below.", err
}

func (p *Page) undoRemove(v *visit) (string, error) {
	var back string
	err := p.changeNamed(v, func(_ context.Context, l *planet.Planet, name string) (err error) {
		if back, err = members.UndoRemove(l, name); err == nil {
			v.next = sourcePage(back)
		}
		return err
	})
	return "Put " + back + " back, with all its options.", err
}

// tryMove reads the new address first, so that a slip or a private address never reaches the config.
func (p *Page) tryMove(v *visit) (string, error) {
	from, err := v.statusOf(v.Planet, v.r.PostForm.Get("url"))
	if err != nil {
		return "", err
	}
	typed := v.r.PostForm.Get("to")
	v.next, v.typed = sourcePage(from.URL), address.Public(typed)
	if address.Scheme(from.URL) == "" || address.Scheme(from.URL) == "file" {
		return "", errors.New("a file or folder is moved on the command line, with vesper move")
	}
	trial, err := v.tryRemote(typed, func(ctx context.Context, to string, public bool) (*members.Trial, error) {
		trial, err := members.TryMove(ctx, v.Planet, from.URL, to, public)
		if err == nil && trial.Failure != "" {
			err = fmt.Errorf("%s: %s", trial.Shown, trial.Failure)
		}
		return trial, err
	})
	if err == nil {
		v.showTrial(trial, from)
	}
	return "", err
}

func (p *Page) move(v *visit) (string, error) {
	tried, err := v.previewed(true)
	if err != nil {
		return "", err
	}
	v.next = sourcePage(tried.From.URL)
	if err := p.change(v, func(ctx context.Context, l *planet.Planet) error {
		if _, err := v.statusOf(l, tried.From.URL); err != nil {
			return err
		}
		_, current, err := members.Move(ctx, l, tried.From.URL, tried.Trial.Address)
		if err == nil {
			v.next = sourcePage(current)
			v.session.preview.Store(nil)
		}
		return err
	}); err != nil {
		return "", err
	}
	return p.readAfter(v, "Moved "+tried.From.Name+" to "+tried.Trial.Shown, tried.Trial.Shown, tried.From.Entries)
}

// SeenHeld stands for what a source's page says of its held feed.
func (*visit) SeenHeld(s *reports.Status) string { return seen(s.URL, s.Message, fmt.Sprint(s.Held)) }

// approve reads the feed once more first, since what it holds now is what would come in.
func (p *Page) approve(v *visit) (string, error) {
	before, err := v.statusOf(v.Planet, v.r.PostForm.Get("url"))
	if err != nil {
		return "", err
	}
	if v.next = sourcePage(before.URL); before.State == state.Suspected {
		if err := p.poll(v, before.URL); errors.Is(err, errStillReading) {
			return "", errors.New("nothing was changed: the feed is slow to answer, so try again")
		} else if err != nil {
			return "", err
		}
	}
	if err := p.changeSource(v, func(ctx context.Context, l *planet.Planet, s *reports.Status) (err error) {
		if s.State == state.Suspected {
			err = v.checkSeen(v.SeenHeld(s), v.next)
		}
		if err == nil {
			_, err = members.Approve(ctx, l, s.URL)
		}
		return err
	}); err != nil {
		return "", err
	}
	return p.readAfter(v, "Approved "+before.Name, before.URL, before.Entries)
}

// A retirement is what the retire page lists.
type retirement struct {
	Day    string
	Hidden some[reports.Post]
	Seen   string
}

func planRetirement(ctx context.Context, l *planet.Planet, source, day string) (*retirement, error) {
	day, hidden, err := members.PlanRetire(ctx, l, source, day)
	parts := []string{source, day}
	for _, post := range hidden {
		parts = append(parts, post.Title, post.Link)
	}
	return &retirement{day, firstOf(hidden), seen(parts...)}, err
}

func (p *Page) planRetire(v *visit) (err error) {
	if !v.findSource() {
		return nil
	}
	if v.Retirement, err = planRetirement(v.r.Context(), v.Planet, v.Source.URL, v.r.Form.Get("day")); err != nil {
		v.Note = failure(err.Error())
		v.render("source.html", http.StatusBadRequest)
	} else {
		v.render("retire.html", http.StatusOK)
	}
	return nil
}

func (p *Page) retire(v *visit) (string, error) {
	var source, day string
	err := p.changeSource(v, func(ctx context.Context, l *planet.Planet, s *reports.Status) error {
		v.next = sourcePage(s.URL)
		plan, err := planRetirement(ctx, l, s.URL, v.r.PostForm.Get("day"))
		if err == nil {
			err = v.checkSeen(plan.Seen, pageOf("retire", s.URL)+"&day="+url.QueryEscape(plan.Day))
		}
		if err == nil {
			source, day, err = members.Retire(ctx, l, s.URL, plan.Day)
		}
		return err
	})
	return "Retired " + source + " as of " + day + ".", err
}

func (p *Page) undoRetire(v *visit) (string, error) {
	var source string
	err := p.changeSource(v, func(ctx context.Context, l *planet.Planet, s *reports.Status) (err error) {
		v.next = sourcePage(s.URL)
		source, err = members.Unretire(ctx, l, s.URL)
		return err
	})
	return "No longer retired: " + source + ".", err
}

// readAfter reads a source whose section has just been changed, and tells of both.
func (p *Page) readAfter(v *visit, done, source string, had int) (string, error) {
	result, err := p.read(v, source, had)
	if err != nil {
		return "", fmt.Errorf("%s in the config, but %w", done, err)
	}
	return done + ". " + result, nil
}
