package spider

import (
	"net/http"
	"sync/atomic"
	"testing"
	"time"
)

// A host allows one request a minute, sends no Retry-After, and has a favourite: of the requests that
// come together, the others are held up.
func TestFeedsOfAStrictHostTakeTurns(t *testing.T) {
	t.Parallel()
	var left atomic.Int32
	url, asked := hostWith(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/2" {
			time.Sleep(10 * time.Millisecond)
		}
		if r.URL.Path != "/banned/0" && left.Add(-1) >= 0 {
			return false
		}
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	feeds := sourcesAt(url, 5)
	for name, test := range map[string]struct {
		sources     []Source
		longestWait time.Duration
		requests    int32
	}{
		"five feeds":                     {feeds, 5 * 30 * time.Minute, 2},
		"and one that is always refused": {append(sourcesAt(url+"/banned", 1), feeds...), 8 * 30 * time.Minute, 3},
	} {
		p := newTestPlanet(t)
		start, mails := p.now, 0
		for run := range 16 {
			left.Store(1)
			asked.Store(0)
			p.restart(t)
			if mails += len(p.run(t, Pass{}, test.sources...).News); run > 0 && asked.Load() > test.requests {
				t.Errorf("%s: %d requests in run %d", name, asked.Load(), run)
			}
			for _, feed := range feeds {
				s := p.state(t, feed.Address)
				if waited := min(p.now.Sub(s.LastSuccess), p.now.Sub(start)); waited >= test.longestWait || s.Failures > 1 {
					t.Fatalf("%s: %s has waited for %v, with %d failures", name, feed.Address, waited, s.Failures)
				}
			}
			p.now = p.now.Add(30 * time.Minute)
		}
		if mails != 1 {
			t.Errorf("%s: %d mails", name, mails)
		}
	}
}

func TestFeedThatIsAlwaysRefusedDoesNotHoldUpItsNeighbours(t *testing.T) {
	t.Parallel()
	for _, header := range []string{"X-Vercel-Mitigated", "X-Unknown"} {
		for _, refused := range []string{"/0", "/2"} {
			url, _ := hostWith(t, func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == refused {
					w.Header().Set(header, "challenge")
					w.WriteHeader(http.StatusTooManyRequests)
				}
				return r.URL.Path == refused
			})
			p, sources := newTestPlanet(t), sourcesAt(url, 5)
			p.hostConnections = 1
			if header == "X-Unknown" { // it takes two runs to tell this from a ration
				p.hourly(t, 2, sources...)
			}
			for run := range 6 {
				p.restart(t)
				if report := p.run(t, Pass{}, sources...); report.Changed+report.Unchanged != 4 {
					t.Errorf("%s at %s, run %d: %+v", header, refused, run, report)
				}
				p.now = p.now.Add(time.Hour)
			}
		}
	}
}

func TestHostThatRefusesAllGetsTwoRequestsARun(t *testing.T) {
	t.Parallel()
	url, asked := hostWith(t, func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	p, sources := newTestPlanet(t), sourcesAt(url, 5)
	p.hourly(t, 1, sources...)
	for run := range 12 {
		asked.Store(0)
		if p.hourly(t, 1, sources...); asked.Load() > 2 {
			t.Errorf("%d requests in run %d", asked.Load(), run)
		}
	}
}
