package xmpp

import (
	"sync"
	"time"
)

// An Event is a notification. Anyone can send one: Node.Service is merely who did.
type Event struct {
	Node Node
	// Items were published, and Retracted are the IDs of items that were removed.
	Items     []Item
	Retracted []string
	Purged    bool
	Deleted   bool
	// Redirect is the address that a deleted node names as its successor, if any.
	Redirect string

	// Storable says that it is of the kind that a server stores for an account that is offline.
	Storable bool

	// AfterPublish is set on a retraction if the node's event before it was a publication,
	// and is the time between the two. ejabberd reports in this way that an item has aged out.
	AfterPublish time.Duration

	sent time.Time
}

// size is about the memory that the event holds.
func (ev *Event) size() int {
	const overhead = 64
	n := 4*overhead + len(ev.Node.Service) + len(ev.Node.Name) + len(ev.Redirect)
	for _, item := range ev.Items {
		n += overhead + len(item.ID) + len(item.Payload)
	}
	for _, id := range ev.Retracted {
		n += overhead + len(id)
	}
	return n
}

const (
	// maxHeld bounds the bytes of the missed events, and those of the queued ones.
	maxHeld = 32 << 20
	// maxRecent bounds the nodes whose last publication is remembered.
	maxRecent = 1024
)

// An inbox holds events, so that the receive loop never waits for whoever acts on them.
type inbox struct {
	wake chan struct{}

	mu        sync.Mutex
	published map[Node]time.Time

	// While live, events are queued for Listen. Otherwise they are kept for Missed.
	live       bool
	queue      []Event
	queueSize  int
	overflowed bool
	missed     map[Node][]Event
	missedSize int
}

func newInbox() *inbox {
	return &inbox{wake: make(chan struct{}, 1), published: map[Node]time.Time{}, missed: map[Node][]Event{}}
}

func (in *inbox) put(ev Event) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if at, ok := in.published[ev.Node]; ok && len(ev.Retracted) > 0 {
		ev.AfterPublish = max(ev.sent.Sub(at), 1)
	}
	delete(in.published, ev.Node)
	if len(ev.Items) > 0 && len(ev.Node.Name) <= maxName {
		if len(in.published) >= maxRecent {
			clear(in.published)
		}
		in.published[ev.Node] = ev.sent
	}

	size := ev.size()
	switch {
	case !in.live:
		if in.missedSize+size <= maxHeld {
			in.missed[ev.Node] = append(in.missed[ev.Node], ev)
			in.missedSize += size
		}
		return
	case in.overflowed || in.queueSize+size > maxHeld:
		in.overflowed = true
	default:
		in.queue = append(in.queue, ev)
		in.queueSize += size
	}
	select {
	case in.wake <- struct{}{}:
	default:
	}
}

// next returns the oldest queued event. Once there is none, it reports whether later ones were dropped.
func (in *inbox) next() (ev Event, ok, dropped bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if len(in.queue) == 0 {
		dropped, in.overflowed = in.overflowed, false
		return Event{}, false, dropped
	}
	ev, in.queue[0] = in.queue[0], Event{}
	in.queue = in.queue[1:]
	in.queueSize -= ev.size()
	return ev, true, false
}

func (in *inbox) setLive(live bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.live = live
	// Events of nodes that nobody asks about must not use up the room for good.
	if !live && in.missedSize > maxHeld/2 {
		clear(in.missed)
		in.missedSize = 0
	}
}

func (in *inbox) take(n Node) []Event {
	in.mu.Lock()
	defer in.mu.Unlock()
	events := in.missed[n]
	delete(in.missed, n)
	for i := range events {
		in.missedSize -= events[i].size()
	}
	return events
}
