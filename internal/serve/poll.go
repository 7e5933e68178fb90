package serve

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/spider"
)

const (
	// grace is how long slow work may go on before it gives way to a push.
	grace = 300 * time.Millisecond
	// starving is how long pushes may keep slow work from getting anywhere.
	starving = time.Minute
)

// A lane is a kind of source that is polled together, so that a slow kind keeps no other waiting.
type lane struct {
	force bool
	takes func(*task) bool
	patience
}

func newLanes() (lanes []*lane) {
	for _, force := range []bool{false, true} {
		lanes = append(lanes,
			&lane{force: force, takes: func(t *task) bool { return !t.Pubsub && !t.Registry }},
			&lane{force: force, takes: func(t *task) bool { return t.Pubsub }},
			&lane{force: force, takes: func(t *task) bool { return t.Registry && !t.Pubsub }})
	}
	return lanes
}

// poll runs the sources of a lane that are ready, and reports whether there were any.
func (l *loop) poll(ctx context.Context, lane *lane) bool {
	p, s := l.view.planet, &l.schedule
	ready := s.ready(p.Config.Planet.SpiderThreads, func(t *task) bool { return t.force == lane.force && lane.takes(t) })
	if len(ready) == 0 && !l.tidy || l.locked || ctx.Err() != nil {
		return false
	}
	var done []string
	var report planet.Report
	err := l.givingWay(ctx, &lane.patience, func(run context.Context) (err error) {
		report, err = p.Run(run, planet.Steps{Spider: true, Pass: spider.Pass{
			Force: lane.force,
			Only:  func(address string) bool { return ready[address] },
			Get:   s.getter(ctx, p.HTTP),
			Done: func(address string) {
				l.pulse()
				done = append(done, address)
			},
		}})
		return err
	})
	l.tell(report.News)
	if l.failed("polling", err); l.locked {
		return false
	}
	if !errors.Is(err, context.Canceled) {
		l.tidy = false
		// A poll is also over if the store failed, or if its source has left a list.
		for address := range ready {
			if err != nil || s.tasks[address].awaited == nil {
				done = append(done, address)
			}
		}
	} else if len(done) > 0 {
		lane.patience = patience{}
	}
	for _, address := range done {
		if t := s.tasks[address]; t != nil {
			l.publisher.soon = l.publisher.soon || len(t.waiters) > 0
			t.finish()
		}
	}
	return true
}

// patience is since when some work has been giving way without getting anywhere, or zero.
type patience struct{ since time.Time }

// givingWay runs work that holds the lock and may wait for the network, and cancels it for a push.
func (l *loop) givingWay(ctx context.Context, p *patience, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	var guard sync.WaitGroup
	if p.since.IsZero() || time.Since(p.since) < starving {
		guard.Go(func() {
			select {
			case <-ctx.Done():
				return
			case <-time.After(grace):
			}
			select {
			case <-ctx.Done():
			case <-l.urgent:
				cancel()
			}
		})
	}
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Canceled
		if p.since.IsZero() {
			p.since = time.Now()
		}
	} else {
		p.since = time.Time{}
	}
	cancel()
	guard.Wait()
	return err
}
