package serve

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/transport/websub"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

const (
	// lookEvery is how often an idle loop looks for changed files, if that is quick.
	lookEvery = 250 * time.Millisecond
	// breather leaves the lock free for a command that waits for it, and lets work gather.
	breather = 10 * time.Millisecond
	// lockRetry is how often the loop tries for a lock that a command holds.
	lockRetry = 50 * time.Millisecond
	// stuckAfter is far longer than any one step takes on a large planet.
	stuckAfter = 10 * time.Minute
	// windUp is how long the write in hand may take after the signal to stop.
	windUp = 8 * time.Second
)

// A loop does all of a server's writing. Other goroutines hand it work through the first group of fields.
type loop struct {
	inbox  inbox
	events chan xmpp.Event
	jobs   chan func(context.Context)
	// missed says that XMPP events may have been lost.
	missed atomic.Bool
	// wake ends the loop's sleep, and urgent also cuts slow work short.
	wake, urgent signal
	beat         atomic.Pointer[time.Time]

	options    Options
	tracker    *tracker
	subscriber *websub.Subscriber
	background sync.WaitGroup

	view      *view
	schedule  schedule
	lanes     []*lane
	listener  listener
	held      []xmpp.Event // taken from events, and not yet stored
	tidy      bool         // a source may have left, and needs unsubscribing from
	publisher publisher
	locked    bool // a command held the lock during this round
	faults    map[string]*complaint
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
		options: o, tracker: t, lanes: newLanes(), faults: map[string]*complaint{},
		events: make(chan xmpp.Event, maxEvents), jobs: make(chan func(context.Context), 16),
		wake: make(signal, 1), urgent: make(signal, 1),
	}
	l.schedule.wake = l.wake.raise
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
	defer context.AfterFunc(ctx, func() { time.AfterFunc(windUp, abandon) })()
	for ctx.Err() == nil {
		sleep := l.round(ctx, writing)
		time.Sleep(breather)
		select {
		case <-ctx.Done():
		case <-l.wake:
		case <-time.After(sleep - breather):
		}
	}
	l.drain(ctx, writing)
	l.schedule.follow(nil, 0, time.Time{})
	l.subscriber.Close()
	l.schedule.fetches.Wait()
	l.background.Wait()
}

// drain gets the pushes that were accepted into the site. For their sake it waits for the lock.
func (l *loop) drain(ctx, writing context.Context) {
	for writing.Err() == nil {
		l.locked, l.publisher.soon = false, true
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
	l.tracker.sweep()
	start := time.Now()
	l.look(ctx)
	// Looking through a large foreign folder should not keep an idle machine busy.
	sleep := min(max(lookEvery, 20*time.Since(start)), 5*time.Second)

	l.keepUp(ctx, writing)
	next := l.schedule.tick(time.Now())
	for _, lane := range l.lanes {
		if l.poll(ctx, lane) {
			l.keepUp(ctx, writing)
			l.wake.raise()
		}
	}
	l.publish(ctx)
	if l.locked {
		return lockRetry
	}
	return min(sleep, time.Until(next))
}

// keepUp stores what was pushed and brings the static site up to date. It reports whether there were pushes.
func (l *loop) keepUp(ctx, writing context.Context) bool {
	l.pulse()
	l.urgent.clear()
	l.look(ctx)
	for len(l.jobs) > 0 {
		(<-l.jobs)(ctx)
	}
	pushed, notified := l.storePushes(writing), l.storeEvents(writing)
	if pushed || notified {
		l.publisher.soon = true
		l.look(ctx)
		l.wake.raise()
	}
	l.build(writing)
	return pushed || notified
}

// look takes in the current view, and the sources that it has.
func (l *loop) look(ctx context.Context) {
	last, v := l.view, l.tracker.now()
	if l.view = v; v == last {
		return
	}
	p := v.planet
	targets, err := p.Targets()
	if l.failed("reading the sources", err) {
		return
	}
	l.tidy = l.tidy || last == nil || last.planet != p || len(targets) < len(l.schedule.order)
	l.schedule.follow(targets, p.Config.Planet.PollInterval, time.Now())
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
	if slices.ContainsFunc(targets, func(t planet.Target) bool { return t.Pubsub }) {
		l.listen(ctx, p.XMPP())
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
			l.faults[step] = &complaint{}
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
