package fetch

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

const (
	// A body past largeBody takes its bytes from largeBytes, which all of a client's turns share.
	// Reading a document takes several times its size, so that leaves room for one of the default
	// max_feed_size, or a dozen podcasts.
	largeBody  = 2 << 20
	largeBytes = 40 << 20
)

// A limiter is the one place that limits requests: in all, to one host, and by their bytes.
type limiter struct {
	all     chan struct{}
	perHost int
	bytes   *semaphore.Weighted

	mu    sync.Mutex
	hosts map[string]*hostSlots // only those that are in use
}

type hostSlots struct {
	name  string
	taken chan struct{}
	users int // holding a slot or waiting for one
}

func newLimiter(all, perHost int) *limiter {
	return &limiter{
		all: make(chan struct{}, all), perHost: perHost,
		bytes: semaphore.NewWeighted(largeBytes), hosts: map[string]*hostSlots{},
	}
}

// A Turn is a place among a client's requests. A caller that brings one to a Request keeps the
// place until it has done with the document, so that documents cannot pile up in memory.
// Meanwhile it must make no request without that Turn, or all might wait for each other.
type Turn struct {
	limiter *limiter
	placed  bool
	host    *hostSlots // nil once the host has answered
	bytes   int64
}

// Turn waits until a request to a host, as Host names it, may start. The empty host has no limit of its own.
func (c *Client) Turn(ctx context.Context, host string) (*Turn, error) {
	t := &Turn{limiter: c.limiter}
	return t, t.wait(ctx, host)
}

// wait takes the host's slot first, so that the queue for a slow host holds up no other.
func (t *Turn) wait(ctx context.Context, host string) error {
	if t.host != nil && t.host.name == host {
		return nil
	}
	t.End()
	if host != "" {
		h := t.limiter.join(host)
		select {
		case h.taken <- struct{}{}:
			t.host = h
		case <-ctx.Done():
			t.limiter.leave(h)
			return ctx.Err()
		}
	}
	select {
	case t.limiter.all <- struct{}{}:
		t.placed = true
		return nil
	case <-ctx.Done():
		t.End()
		return ctx.Err()
	}
}

// reserve waits for room for a large body. It asks for all that it may come to need, since two
// bodies that each had half might wait for each other.
func (t *Turn) reserve(ctx context.Context, limit int64) error {
	if t.bytes > 0 {
		return nil
	}
	n := min(limit, largeBytes)
	if err := t.limiter.bytes.Acquire(ctx, n); err != nil {
		return err
	}
	t.bytes = n
	return nil
}

// keep gives back the host's slot, and the room that a body of n bytes does not need.
func (t *Turn) keep(n int64) {
	if t.host != nil {
		<-t.host.taken
		t.limiter.leave(t.host)
		t.host = nil
	}
	if t.bytes > n {
		t.limiter.bytes.Release(t.bytes - n)
		t.bytes = n
	}
}

// End gives up the place. The Turn may be used again, and then waits anew.
func (t *Turn) End() {
	if t.keep(0); t.placed {
		<-t.limiter.all
		t.placed = false
	}
}

func (l *limiter) join(host string) *hostSlots {
	l.mu.Lock()
	defer l.mu.Unlock()
	h := l.hosts[host]
	if h == nil {
		h = &hostSlots{name: host, taken: make(chan struct{}, l.perHost)}
		l.hosts[host] = h
	}
	h.users++
	return h
}

func (l *limiter) leave(h *hostSlots) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if h.users--; h.users == 0 {
		delete(l.hosts, h.name)
	}
}
