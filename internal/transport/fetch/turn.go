package fetch

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"
)

// A request that waits for its answer costs little but a socket, so hundreds may. Bodies are what
// fills memory, and one that outgrows its class waits, unread, until the next has room for it.
const (
	// Any request may hold a body of up to smallBody.
	smallBody = 2 << 10
	// Bodies of up to largeBody share mediumBytes, and each counts in full.
	largeBody   = 2 << 20
	mediumBytes = 64 << 20
	// Larger ones share largeBytes. Reading a document takes several times its size, so that leaves
	// room for one of the default max_feed_size, or a dozen podcasts.
	largeBytes = 64 << 20
)

// A limiter is the one place that limits requests: by open files, by domain, and by their bytes.
type limiter struct {
	sockets       chan struct{}
	perDomain     int
	medium, large *semaphore.Weighted

	mu       sync.Mutex
	domains  map[string]*domainSlots // only those that are in use
	rationed map[string]bool
}

type domainSlots struct {
	name  string
	taken chan struct{}
	users int // holding a slot or waiting for one
}

func newLimiter(sockets, perDomain int) *limiter {
	return &limiter{
		sockets: make(chan struct{}, sockets), perDomain: perDomain, domains: map[string]*domainSlots{},
		medium: semaphore.NewWeighted(mediumBytes), large: semaphore.NewWeighted(largeBytes),
	}
}

// SetRationed names the domains that get one request at a time, so that the order of asking, and
// not chance, decides which requests they serve.
func (c *Client) SetRationed(domains map[string]bool) {
	c.limiter.mu.Lock()
	defer c.limiter.mu.Unlock()
	c.limiter.rationed = domains
}

// A Turn is a place among a client's requests. A caller that brings one to a Request keeps the
// place until it has done with the document, so that documents cannot pile up in memory.
// Meanwhile it must make no request without that Turn, or all might wait for each other.
type Turn struct {
	limiter       *limiter
	placed        bool
	domain        *domainSlots // nil once the host has answered
	medium, large int64        // the bytes that it holds of each
}

// Turn waits until a request to a host, as Host names it, may start. The empty host has no limit of its own.
func (c *Client) Turn(ctx context.Context, host string) (*Turn, error) {
	t := &Turn{limiter: c.limiter}
	return t, t.wait(ctx, Domain(host))
}

// wait takes the domain's slot first, so that the queue for a slow host holds up no other.
func (t *Turn) wait(ctx context.Context, domain string) error {
	if t.domain != nil && t.domain.name == domain {
		return nil
	}
	t.End()
	if domain != "" {
		d := t.limiter.join(domain)
		select {
		case d.taken <- struct{}{}:
			t.domain = d
		case <-ctx.Done():
			t.limiter.leave(d)
			return ctx.Err()
		}
	}
	select {
	case t.limiter.sockets <- struct{}{}:
		t.placed = true
		return nil
	case <-ctx.Done():
		t.End()
		return ctx.Err()
	}
}

// reserve waits for room for a body of up to n bytes. A large body must ask for all that it may
// come to need, since two that each had half might wait for each other.
func (t *Turn) reserve(ctx context.Context, n int64) error {
	if t.medium == 0 {
		if err := t.limiter.medium.Acquire(ctx, largeBody); err != nil {
			return err
		}
		t.medium = largeBody
	}
	if n > largeBody && t.large == 0 {
		n = min(n, largeBytes)
		if err := t.limiter.large.Acquire(ctx, n); err != nil {
			return err
		}
		t.large = n
	}
	return nil
}

// keep gives back the domain's slot, and the room that a body of n bytes does not need.
func (t *Turn) keep(n int64) {
	if t.domain != nil {
		<-t.domain.taken
		t.limiter.leave(t.domain)
		t.domain = nil
	}
	if t.large > n {
		t.limiter.large.Release(t.large - n)
		t.large = n
	}
	if t.medium > 0 && n == 0 {
		t.limiter.medium.Release(t.medium)
		t.medium = 0
	}
}

// End gives up the place. The Turn may be used again, and then waits anew.
func (t *Turn) End() {
	if t.keep(0); t.placed {
		<-t.limiter.sockets
		t.placed = false
	}
}

func (l *limiter) join(domain string) *domainSlots {
	l.mu.Lock()
	defer l.mu.Unlock()
	d := l.domains[domain]
	if d == nil {
		slots := l.perDomain
		if l.rationed[domain] {
			slots = 1
		}
		d = &domainSlots{name: domain, taken: make(chan struct{}, slots)}
		l.domains[domain] = d
	}
	d.users++
	return d
}

func (l *limiter) leave(d *domainSlots) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if d.users--; d.users == 0 {
		delete(l.domains, d.name)
	}
}
