package serve

import (
	"context"
	"sync"
	"time"
)

const (
	// The wait after a failure doubles between these.
	firstRetry = time.Second
	lastRetry  = 5 * time.Minute
	// interruptAfter is how long work may hold the lock while a push waits for it.
	interruptAfter = 300 * time.Millisecond
	// maxInterrupted is how long pushes may keep work from finishing.
	maxInterrupted = time.Minute
)

// A retry is the state of work that is tried until it succeeds, with growing waits.
type retry struct {
	owed bool
	at   time.Time
	wait time.Duration
	// interrupted is since when pushes have kept the work from finishing, or zero.
	interrupted time.Time
}

func (r *retry) due() bool { return r.owed && !time.Now().Before(r.at) }

func (r *retry) fail() {
	r.wait = min(max(2*r.wait, firstRetry), lastRetry)
	r.owed, r.at, r.interrupted = true, time.Now().Add(r.wait), time.Time{}
}

// attempt does work that talks to an XMPP service while it holds the lock, if that work is due.
// It is cancelled for a push, and then stays due.
func (l *loop) attempt(ctx context.Context, step string, r *retry, work func(context.Context) error) {
	if !r.due() || l.locked || ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	var guard sync.WaitGroup
	defer guard.Wait()
	defer cancel()
	if r.interrupted.IsZero() || time.Since(r.interrupted) < maxInterrupted {
		guard.Go(func() {
			select {
			case <-ctx.Done():
			case <-time.After(interruptAfter):
			}
			select {
			case <-ctx.Done():
			case <-l.urgent:
				cancel()
			}
		})
	}
	switch err := work(ctx); {
	case err != nil && ctx.Err() != nil:
		if r.interrupted.IsZero() {
			r.interrupted = time.Now()
		}
	case !l.failed(step, err):
		*r = retry{}
	case !l.locked:
		r.fail()
	}
}
