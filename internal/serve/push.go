package serve

import (
	"context"

	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

const (
	// maxEvents is how many XMPP events wait for the loop. Beyond that they wait in the client,
	// which has a limit of its own, and asks for a catch-up if it has to drop some.
	maxEvents = 128
	// pushBatch is how many pushes are stored before the site is built. Each waits for the disk.
	pushBatch = 32
)

// storePushes stores some of the WebSub pushes, and reports whether it did.
func (l *loop) storePushes(ctx context.Context) bool {
	pushes := l.inbox.peek(pushBatch)
	var unread []string
	if len(pushes) > 0 {
		news, failed, err := l.snapshot.planet.Push(ctx, pushes)
		if l.failed("storing a push", err); l.locked {
			return false
		}
		l.tell(news)
		if unread = failed; err != nil {
			for _, push := range pushes {
				unread = append(unread, push.Source)
			}
		}
	}
	for _, address := range append(unread, l.inbox.drop(len(pushes))...) {
		if t := l.schedule.tasks[address]; t != nil {
			t.wanted, t.force = true, true // the hub knows better than the feed's max-age
		}
	}
	return len(pushes) > 0
}

// storeEvents stores the XMPP events that have come, and reports whether it did.
func (l *loop) storeEvents(ctx context.Context) bool {
	for len(l.events) > 0 && len(l.held) < maxEvents {
		l.held = append(l.held, <-l.events)
	}
	stored, missed := len(l.held) > 0, false
	if stored {
		news, err := l.snapshot.planet.Notify(ctx, l.held)
		if missed = l.failed("storing an XMPP event", err); l.locked {
			return false
		}
		l.tell(news)
		l.rereadIfUnclaimed(l.held)
		l.held = nil
	}
	if l.missed.Swap(false) || missed {
		for _, t := range l.schedule.order {
			t.wanted = t.wanted || t.Pubsub
		}
	}
	return stored
}

// rereadIfUnclaimed deals with an event from a node that no source is known to follow. A poll that is
// under way may just have subscribed to it, and have read its items before the event.
func (l *loop) rereadIfUnclaimed(events []xmpp.Event) {
	unclaimed := map[string]bool{}
	for _, event := range events {
		unclaimed[event.Node.String()] = true
	}
	for _, t := range l.schedule.order {
		delete(unclaimed, t.Node)
	}
	for _, t := range l.schedule.order {
		t.wanted = t.wanted || len(unclaimed) > 0 && t.poll != nil && (t.Pubsub || t.Unread)
	}
}

// A listener is the goroutine that stays on an XMPP connection.
type listener struct {
	client *xmpp.Client
	stop   func()
}

// listen has the loop listen on a connection, or with nil on none.
func (l *loop) listen(ctx context.Context, client *xmpp.Client) {
	if client == l.listener.client {
		return
	}
	if l.listener.client != nil {
		l.listener.stop()
	}
	if l.listener = (listener{client: client}); client == nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	ended := make(chan struct{})
	l.listener.stop = func() {
		cancel()
		<-ended
	}
	l.background.Go(func() {
		defer close(ended)
		client.Listen(ctx, func(event xmpp.Event) {
			select {
			case l.events <- event:
				l.hurry()
			case <-ctx.Done():
			}
		}, func() {
			l.missed.Store(true)
			l.wake.raise()
		})
	})
}
