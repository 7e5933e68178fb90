package admin

import (
	"context"
	"errors"
	"fmt"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
)

func (p *Page) remove(v *visit) (string, error) {
	var removed string
	err := p.changeNamed(v, func(ctx context.Context, l *planet.Live, name string) (err error) {
		removed, err = l.Remove(ctx, name)
		return err
	})
	return "Removed " + removed + ".", err
}

// move reads the new address first, so that a slip or a private address never reaches the config.
func (p *Page) move(v *visit) (string, error) {
	before, err := v.statusOf(v.Planet, v.r.PostForm.Get("url"))
	if err != nil {
		return "", err
	}
	typed := v.r.PostForm.Get("to")
	v.next, v.typed = sourcePage(before.URL), address.Public(typed)
	if address.Scheme(before.URL) == "" || address.Scheme(before.URL) == "file" {
		return "", errors.New("a file or folder is moved on the command line, with vesper move")
	}
	trial, err := v.tryRemote(typed, func(ctx context.Context, to string, public bool) (*planet.Trial, error) {
		trial, err := v.Planet.TryMove(ctx, before.URL, to, public)
		if err == nil && trial.Failure != "" {
			err = fmt.Errorf("%s: %s", trial.Shown, trial.Failure)
		}
		return trial, err
	})
	if err != nil {
		return "", err
	}
	if err := p.change(v, func(ctx context.Context, l *planet.Live) error {
		_, current, err := l.Move(ctx, before.URL, trial.Address)
		if err == nil {
			v.next, v.typed = sourcePage(current), ""
		}
		return err
	}); err != nil {
		return "", err
	}
	return p.readAfter(v, "Moved "+before.Name+" to "+trial.Shown, trial.Shown, before.Entries)
}

func (p *Page) approve(v *visit) (string, error) {
	before, err := v.statusOf(v.Planet, v.r.PostForm.Get("url"))
	if err != nil {
		return "", err
	}
	v.next = sourcePage(before.URL)
	if err := p.change(v, func(ctx context.Context, l *planet.Live) error {
		_, err := l.Approve(ctx, before.URL)
		return err
	}); err != nil {
		return "", err
	}
	return p.readAfter(v, "Approved "+before.Name, before.URL, before.Entries)
}

func (p *Page) retire(v *visit) (string, error) {
	var source, day string
	v.next = sourcePage(v.r.PostForm.Get("url"))
	err := p.changeNamed(v, func(ctx context.Context, l *planet.Live, name string) (err error) {
		source, day, err = l.Retire(ctx, name, v.r.PostForm.Get("day"))
		return err
	})
	return "Retired " + source + " as of " + day + ".", err
}

// readAfter reads a source whose section has just been changed, and tells of both.
func (p *Page) readAfter(v *visit, done, source string, had int) (string, error) {
	result, err := p.read(v, source, had)
	if err != nil {
		return "", fmt.Errorf("%s in the config, but %w", done, err)
	}
	return done + ". " + result, nil
}
