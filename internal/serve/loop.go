package serve

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/internal/transport/websub"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

const (
	// maxSleep is how late a build or a retry may be.
	maxSleep = 250 * time.Millisecond
	// lockPause leaves the lock free for a command that waits for it, and lets work gather.
	lockPause = 10 * time.Millisecond
	// lockRetry is how often the loop tries for a lock that a command holds.
	lockRetry = 50 * time.Millisecond
	// stuckAfter is far longer than any one step takes on a large planet.
	stuckAfter = 10 * time.Minute
	// finishTimeout is how long the write in hand may take after the signal to stop.
	finishTimeout = 8 * time.Second
)

// A loop does all of a server's writing. Other goroutines hand it work through the first group of fields.
type loop struct {
	inbox  inbox
	events chan xmpp.Event
	jobs   chan func(context.Context)
	// results is full while the lock is busy, which stops the reading.
	results chan result
	// missed says that XMPP events may have been lost.
	missed atomic.Bool
	// wake ends the loop's sleep, and urgent also cuts slow work short.
	wake, urgent signal
	beat         atomic.Pointer[time.Time]
	// buildErr is how the last build ended.
	buildErr atomic.Pointer[error]

	options    Options
	tracker    *tracker
	subscriber *websub.Subscriber
	background sync.WaitGroup

	snapshot *snapshot
	schedule schedule
	listener listener
	// These have been taken from events and results, and are not yet stored.
	held        []xmpp.Event
	uncommitted []result
	tidy        retry
	publisher   publisher
	pictures    pictureCopier
	locked      bool // a command held the lock during this round
	faults      map[string]*warning
}

// A signal wakes one sleeper, however often it is raised.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

func (s signal) clear() {
	select {
	case <-s:
	default:
	}
}

func newLoop(o Options, t *tracker) *loop {
	l := &loop{
		options: o, tracker: t, faults: map[string]*warning{},
		events: make(chan xmpp.Event, maxEvents), jobs: make(chan func(context.Context), 16),
		results: make(chan result, maxUncommitted),
		wake:    make(signal, 1), urgent: make(signal, 1),
	}
	l.subscriber = websub.NewSubscriber(func(push websub.Push) {
		l.inbox.add(push)
		l.hurry()
	}, o.Warn)
	l.pulse()
	return l
}

func (l *loop) hurry() {
	l.urgent.raise()
	l.wake.raise()
}

func (l *loop) pulse() { l.beat.Store(new(time.Now())) }

func (l *loop) alive() bool { return time.Since(*l.beat.Load()) < stuckAfter }

// run works until ctx ends. Fetching stops then, and writing goes on until what has come is in the site.
func (l *loop) run(ctx context.Context) {
	writing, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(finishTimeout, abandon) })()
	for ctx.Err() == nil {
		sleep := l.round(ctx, writing)
		time.Sleep(lockPause)
		select {
		case <-ctx.Done():
		case <-l.wake:
		case <-time.After(sleep - lockPause):
		}
	}
	l.drain(ctx, writing)
	l.schedule.follow(nil, 0, time.Time{}) // lets go of those who wait for a poll
	l.subscriber.Close()
	l.background.Wait()
}

// drain gets the pushes that were accepted into the site. For their sake it waits for the lock.
func (l *loop) drain(ctx, writing context.Context) {
	for writing.Err() == nil {
		l.locked = false
		l.publisher.soon = l.publisher.soon || outdated(l.publisher.built, l.tracker.look())
		stored := l.keepUp(ctx, writing)
		if waiting := len(l.inbox.peek(1)) > 0 || len(l.held) > 0; l.locked && waiting {
			time.Sleep(lockRetry)
		} else if !stored {
			return
		}
	}
}

// round does all that is due, and returns how long there will be nothing more.
func (l *loop) round(ctx, writing context.Context) time.Duration {
	l.locked = false
	l.keepUp(ctx, writing)
	next := l.schedule.tick(time.Now())
	l.startReading(ctx)
	l.commit(ctx)
	l.publish(ctx)
	l.copyPictures(ctx)
	if l.locked {
		return lockRetry
	}
	return min(maxSleep, time.Until(next))
}

// keepUp stores what was pushed and brings the static site up to date. It reports whether there were pushes.
func (l *loop) keepUp(ctx, writing context.Context) bool {
	l.pulse()
	l.urgent.clear()
	l.follow(ctx, l.tracker.current.Load())
	for len(l.jobs) > 0 {
		(<-l.jobs)(ctx)
	}
	pushed, notified := l.storePushes(writing), l.storeEvents(writing)
	if pushed || notified {
		l.publisher.soon = true
		l.wake.raise()
	}
	l.build(writing)
	l.follow(ctx, l.tracker.current.Load())
	return pushed || notified
}

// follow takes in a snapshot, and the sources that it has.
func (l *loop) follow(ctx context.Context, now *snapshot) {
	last, p := l.snapshot, now.planet
	if l.snapshot = now; now == last {
		return
	}
	targets, err := p.Targets()
	if l.failed("reading the sources", err) {
		return
	}
	joinedOrLeft := l.schedule.follow(targets, p.Config.Planet.PollInterval, time.Now())
	if joinedOrLeft || last == nil || last.planet != p {
		l.tidy = retry{owed: true}
	}
	if last != nil && last.planet != p {
		l.schedule.rereadLists()
		moved := last.planet.Config.Planet.CacheDirectory != p.Config.Planet.CacheDirectory
		l.schedule.restart(func(t *task) bool {
			// What the edit has mended, such as a password, need not be in a source's fingerprint.
			return moved || t.Failing || t.Pubsub && last.planet.XMPP != p.XMPP
		})
	}
	if ctx.Err() != nil {
		return
	}
	var offers []websub.Offer
	for _, t := range targets {
		if t.Offer.Hub != "" {
			offers = append(offers, t.Offer)
		}
	}
	l.subscriber.Follow(p.HTTP, p.Config.Planet.WebSubCallback, offers)
	if slices.ContainsFunc(targets, func(t running.Target) bool { return t.Pubsub }) {
		l.listen(ctx, p.XMPP)
	} else {
		l.listen(ctx, nil)
	}
}

// failed reports whether a step went wrong, and tells the operator if that is news.
func (l *loop) failed(step string, err error) bool {
	switch {
	case errors.Is(err, atomstore.ErrLocked):
		l.locked = true
	case errors.Is(err, context.Canceled):
	default:
		if l.faults[step] == nil {
			l.faults[step] = &warning{}
		}
		l.faults[step].tell(func(text string) { l.options.Warn(step + ": " + text) }, err)
	}
	return err != nil
}

func (l *loop) tell(news []string) {
	for _, line := range news {
		l.options.Warn(line)
	}
}
