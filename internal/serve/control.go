package serve

import (
	"context"
	"sync"

	"github.com/vesper-planet/vesper/internal/planet"
)

// Planet returns the current reading of the config. It and the next two methods serve the admin page.
func (l *loop) Planet() *planet.Live { return l.tracker.look().planet }

// Refresh polls one source, or with "" all, whatever their waits. It returns when they have been
// read or ctx ends, and the polls go on either way.
func (l *loop) Refresh(ctx context.Context, address string) error {
	var polls sync.WaitGroup
	err := l.do(ctx, func(ctx context.Context) {
		l.follow(ctx, l.tracker.look())
		for _, t := range l.schedule.order {
			if address == "" || address == t.Address {
				polls.Add(1)
				t.wanted, t.force, t.waiters = true, true, append(t.waiters, &polls)
			}
		}
	})
	if err != nil {
		return err
	}
	done := make(chan struct{})
	go func() {
		polls.Wait()
		close(done)
	}()
	return await(ctx, done)
}

// Expunge does what the command does.
func (l *loop) Expunge(ctx context.Context) ([]planet.Expunged, error) {
	var report planet.Report
	var failure error
	err := l.do(ctx, func(ctx context.Context) {
		report, failure = l.tracker.look().planet.Run(ctx, planet.Steps{Expunge: true})
		l.publisher.soon = true
	})
	if err != nil {
		return nil, err
	}
	return report.Expunged, failure
}

// do runs a job in the loop.
func (l *loop) do(ctx context.Context, job func(context.Context)) error {
	done := make(chan struct{})
	select {
	case l.jobs <- func(ctx context.Context) { job(ctx); close(done) }:
		l.hurry()
		return await(ctx, done)
	case <-ctx.Done():
		return ctx.Err()
	}
}

func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
