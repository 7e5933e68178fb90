package serve

import (
	"context"
	"errors"
	"fmt"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/serve/admin"
)

// Look returns the planet as it is now. It and the next two methods make the loop an admin.Server.
func (l *loop) Look() admin.Condition {
	now, broken := l.tracker.lookAndFault()
	c := admin.Condition{Planet: now.planet.Planet, Broken: broken}
	if now.siteErr == nil {
		c.Planet = now.planet.At(now.site)
	}
	if failure := l.buildErr.Load(); failure != nil {
		c.Unbuilt = *failure
	}
	return c
}

// Change runs change between two of the loop's steps, and builds the site.
func (l *loop) Change(ctx context.Context, change func(context.Context, *planet.Planet) error) (unbuilt, err error) {
	var outcome struct{ unbuilt, err error }
	if err := l.do(ctx, func(ctx context.Context) {
		before, broken := l.tracker.lookAndFault()
		if broken != nil {
			outcome.err = admin.ErrBroken
		} else if outcome.err = change(ctx, before.planet.Planet); outcome.err == nil {
			if _, outcome.unbuilt = l.tracker.lookAndFault(); outcome.unbuilt == nil {
				outcome.unbuilt = l.buildNow(ctx)
			}
		}
	}); err != nil {
		return nil, err
	}
	return outcome.unbuilt, outcome.err
}

// buildNow returns why the site is not as the store and the config in use would have it.
func (l *loop) buildNow(ctx context.Context) error {
	l.locked, l.publisher.soon = false, true
	if l.build(ctx); l.locked {
		return fmt.Errorf("%w, and the site is written once that ends", atomstore.ErrLocked)
	}
	return l.Look().Unbuilt
}

// A waiter waits for some polls. It belongs to the loop until done is closed.
type waiter struct {
	polls int
	err   error
	done  chan struct{}
}

func (w *waiter) pollEnded(err error) {
	if w.err == nil {
		w.err = err
	}
	if w.polls--; w.polls == 0 {
		close(w.done)
	}
}

// Refresh polls one source, or with "" all, whatever their waits. It returns when what they said is
// in the site or ctx ends, and the polls go on either way.
func (l *loop) Refresh(ctx context.Context, address string) (unbuilt, err error) {
	w := &waiter{polls: 1, done: make(chan struct{})}
	err = l.do(ctx, func(ctx context.Context) {
		l.follow(ctx, l.tracker.look())
		for _, t := range l.schedule.order {
			if address == "" || address == t.Current {
				w.polls++
				t.wanted, t.force, t.waiters = true, true, append(t.waiters, w)
			}
		}
		w.pollEnded(nil)
	})
	if err != nil {
		return nil, err
	}
	select {
	case <-w.done:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// One build for all the polls.
	if w.err == nil && l.do(ctx, func(ctx context.Context) { unbuilt = l.buildNow(ctx) }) != nil {
		return nil, ctx.Err()
	}
	return unbuilt, w.err
}

var errBusy = errors.New("the server is busy with other work, so nothing was done: try again")

// do runs a job in the loop, and waits for its end. If ctx ends before the loop is free, it never runs.
func (l *loop) do(ctx context.Context, job func(context.Context)) error {
	started, ended := make(chan struct{}), make(chan struct{})
	queued := func(looping context.Context) {
		select {
		case started <- struct{}{}:
			job(looping)
			close(ended)
		case <-ctx.Done():
		}
	}
	select {
	case l.jobs <- queued:
		l.hurry()
	case <-ctx.Done():
	}
	select {
	case <-started:
		<-ended
		return nil
	case <-ctx.Done():
		return errBusy
	}
}
