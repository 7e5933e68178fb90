package fetch

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/problem"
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
	// Host is a host or a Domain.
	Host  string
	Cause problem.Problem
	Until time.Time
	// Asked says that the host named the time.
	Asked bool
	// Stalled says that it has not refused, but stopped answering.
	Stalled bool
}

func (p *Pause) Error() string { return p.Problem().Error() }

// Problem returns the pause with its codes.
func (p *Pause) Problem() problem.Problem {
	return problem.New("postponed", "left for later").Because(p.Cause)
}

// pauses are the hosts that are left alone for now, and those that may soon be.
type pauses struct {
	mu       sync.Mutex
	byHost   map[string]*Pause
	timeouts map[string]int
	// excused holds the domains whose last answer was a 429 that caused no pause.
	excused map[string]bool
}

// SetPause has the client leave a host or a domain alone.
func (c *Client) SetPause(p Pause) {
	c.pauses.mu.Lock()
	defer c.pauses.mu.Unlock()
	c.pauses.byHost[p.Host] = &p
}

// Resume ends the pauses that hold for a host.
func (c *Client) Resume(host string) {
	c.pauses.mu.Lock()
	defer c.pauses.mu.Unlock()
	delete(c.pauses.byHost, host)
	delete(c.pauses.byHost, Domain(host))
}

// Paused returns the pause that holds for a host or a domain, or nil.
func (c *Client) Paused(host string) *Pause {
	c.pauses.mu.Lock()
	defer c.pauses.mu.Unlock()
	for _, key := range [...]string{host, Domain(host)} {
		p := c.pauses.byHost[key]
		if p == nil {
			continue
		}
		if left := p.Until.Sub(c.options.Now()); left > 0 && left <= longestPause { // or another clock set it
			return p
		}
		delete(c.pauses.byHost, key)
	}
	return nil
}

// noteOutcome pauses a host that refuses or stalls. It is called before the host's slot is free
// again, so that no waiting request slips through.
func (c *Client) noteOutcome(host string, a answer, err error, wasRationed bool) {
	now, p, domain := c.options.Now(), c.pauses, Domain(host)
	p.mu.Lock()
	defer p.mu.Unlock()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		if p.timeouts[domain]++; p.timeouts[domain] < timeoutsToPause {
			return
		}
		p.byHost[domain] = &Pause{Host: domain, Cause: problem.Of(err), Until: now.Add(shortPause), Stalled: true}
	}
	delete(p.timeouts, domain)
	if err != nil || a.status < http.StatusBadRequest {
		delete(p.excused, domain)
		return
	}
	refusal := a.refusal(host, now)
	switch key := Overloaded(refusal, host); {
	case key == "":
	case wasRationed && refusal.RetryAfter == 0 && !p.excused[domain]:
		p.excused[domain] = true
	default:
		wait := cmp.Or(min(refusal.RetryAfter, longestPause), shortPause)
		p.byHost[key] = &Pause{Host: key, Cause: refusal.Problem(), Until: now.Add(wait), Asked: refusal.RetryAfter > 0}
	}
}

// Overloaded returns the host or the domain of which a request's failure speaks, or "" if it speaks
// of one document. A service counts requests across its blogs, but each may be down for repairs by itself.
func Overloaded(err error, host string) string {
	if pause, ok := errors.AsType[*Pause](err); ok {
		return pause.Host
	}
	status, refused := errors.AsType[*StatusError](err)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded), refused && status.Code == http.StatusTooManyRequests && !status.Wall:
		return Domain(host)
	case refused && status.RetryAfter > 0:
		return host
	}
	return ""
}

// IsRationing reports whether the Cause of a pause is that of a host which counts requests.
func IsRationing(cause problem.Problem) bool {
	return cause.Find(strconv.Itoa(http.StatusTooManyRequests)) >= 0
}
