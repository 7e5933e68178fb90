package serve

import (
	"context"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/spider"
)

const (
	// maxUncommitted bounds the readings that wait in memory, and how long one commit holds the lock.
	maxUncommitted = 64
	// maxOvertaken is how often pushes may make one poll start over. They bring the posts meanwhile.
	maxOvertaken = 3
	// tidyEvery is how often a subscription that could not be ended is tried again.
	tidyEvery = 15 * time.Minute
)

// A result is a poll whose source has been read.
type result struct {
	poll    *poll
	reading *spider.Reading
}

// startReading has the wanted sources read in the background, without the lock. So a slow server
// holds up no push, no other source and no command.
func (l *loop) startReading(ctx context.Context) {
	p := l.snapshot.planet
	l.attempt(ctx, "polling", &l.tidy, func(ctx context.Context) error {
		news, err := p.Tidy(ctx)
		l.tell(news)
		return err
	})
	if !l.tidy.owed {
		l.tidy = retry{owed: true, at: time.Now().Add(tidyEvery)}
		l.follow(ctx, l.tracker.look()) // it may have found that a source is another than it seemed
	}
	if !l.tidy.due() && ctx.Err() == nil {
		l.read(ctx, false)
		l.read(ctx, true)
	}
}

func (l *loop) read(ctx context.Context, force bool) {
	var targets []running.Target
	polls := map[string]*poll{}
	for _, t := range l.schedule.order {
		if t.wanted && t.force == force && t.poll == nil && !l.schedule.waitsForList(t) {
			targets, polls[t.Address] = append(targets, t.Target), t.start()
		}
	}
	if len(targets) == 0 {
		return
	}
	reader := l.snapshot.planet
	readings, err := reader.Read(ctx, targets, force)
	if l.failed("polling", err) {
		for _, p := range polls {
			p.task.finish(err)
		}
		return
	}
	l.background.Go(func() {
		for reading := range readings {
			select {
			case l.results <- result{polls[reading.Address()], reading}:
				l.wake.raise()
			case <-ctx.Done():
			}
		}
		if reader != l.tracker.current.Load().planet { // it was closed while these were under way
			reader.CloseIdle()
		}
	})
}

// commit stores the readings that have come.
func (l *loop) commit(ctx context.Context) {
	for len(l.results) > 0 && len(l.uncommitted) < maxUncommitted {
		l.uncommitted = append(l.uncommitted, <-l.results)
	}
	l.uncommitted = slices.DeleteFunc(l.uncommitted, func(r result) bool { return r.poll.task.poll != r.poll })
	if len(l.results) > 0 && !l.locked {
		l.wake.raise()
	}
	if len(l.uncommitted) == 0 || l.locked || ctx.Err() != nil {
		return
	}
	readings := make([]*spider.Reading, len(l.uncommitted))
	for i, r := range l.uncommitted {
		readings[i] = r.reading
	}
	report, err := l.snapshot.planet.Commit(ctx, readings)
	if l.failed("polling", err); l.locked {
		return
	}
	l.tell(report.News)
	p, polled := l.snapshot.planet, []running.Target(nil)
	for _, r := range l.uncommitted {
		polled = append(polled, r.poll.task.Target)
	}
	l.background.Go(func() { p.CheckVanished(ctx, polled) })
	for _, r := range l.uncommitted {
		if t := r.poll.task; slices.Contains(report.Outdated, t.Address) && t.overtaken < maxOvertaken {
			t.overtaken++
			t.restart()
		} else {
			t.finish(err)
		}
	}
	l.uncommitted = nil
	l.wake.raise()
}
