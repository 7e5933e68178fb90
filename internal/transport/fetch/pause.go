package fetch

import (
	"errors"
	"net/http"
	"os"
	"sync"
	"time"
)

const (
	// timeoutsToPause in a row make a host count as stalled.
	timeoutsToPause = 3
	// shortPause outlasts a run. It is for a host that has not said how long to stay away.
	shortPause = 5 * time.Minute
	// longestPause keeps one feed's mistyped header from silencing a large host for long.
	longestPause = 24 * time.Hour
)

// A Pause is the error of a request that was not sent, because its host has asked for peace or
// has stopped answering.
type Pause struct {
	Host, Cause string
	Until       time.Time
	// Asked says that the host named the time.
	Asked bool
	// Stalled says that it has not refused, but stopped answering.
	Stalled bool
}

func (p *Pause) Error() string { return "left for later: " + p.Cause }

// pauses are the hosts that are left alone for now, and those that may soon be.
type pauses struct {
	mu       sync.Mutex
	byHost   map[string]*Pause
	timeouts map[string]int
}

// SetPause has the client leave a host alone, or with a time that has passed, ask it again.
func (c *Client) SetPause(p Pause) {
	c.pauses.mu.Lock()
	defer c.pauses.mu.Unlock()
	c.pauses.byHost[p.Host] = &p
}

// Paused returns the pause that holds for a host, or nil.
func (c *Client) Paused(host string) *Pause {
	c.pauses.mu.Lock()
	defer c.pauses.mu.Unlock()
	p := c.pauses.byHost[host]
	if p == nil {
		return nil
	}
	if left := p.Until.Sub(c.options.Now()); left <= 0 || left > longestPause { // or another clock set it
		delete(c.pauses.byHost, host)
		return nil
	}
	return p
}

// noteOutcome pauses a host that refuses or stalls. It is called before the host's slot is free
// again, so that no waiting request slips through.
func (c *Client) noteOutcome(host string, a answer, err error) {
	now, p := c.options.Now(), c.pauses
	p.mu.Lock()
	defer p.mu.Unlock()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		if p.timeouts[host]++; p.timeouts[host] < timeoutsToPause {
			return
		}
		p.byHost[host] = &Pause{Host: host, Cause: err.Error(), Until: now.Add(shortPause), Stalled: true}
	}
	delete(p.timeouts, host)
	if err != nil || a.status < http.StatusBadRequest {
		return
	}
	switch refusal := (&StatusError{Code: a.status, RetryAfter: retryAfter(a.header, now)}); {
	case refusal.RetryAfter > 0:
		p.byHost[host] = &Pause{Host: host, Cause: refusal.Error(), Until: now.Add(min(refusal.RetryAfter, longestPause)), Asked: true}
	case refusal.Code == http.StatusTooManyRequests:
		p.byHost[host] = &Pause{Host: host, Cause: refusal.Error(), Until: now.Add(shortPause)}
	}
}

// IsOverload reports whether an error is of the kind that speaks of a host, not of one document.
func IsOverload(err error) bool {
	status, refused := errors.AsType[*StatusError](err)
	_, paused := errors.AsType[*Pause](err)
	return paused || errors.Is(err, os.ErrDeadlineExceeded) || refused && (status.Code == http.StatusTooManyRequests || status.RetryAfter > 0)
}
