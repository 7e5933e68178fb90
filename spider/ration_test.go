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
	}{
		"five feeds":                     {feeds, 5 * 30 * time.Minute},
		"and one that is always refused": {append(sourcesAt(url+"/banned", 1), feeds...), 8 * 30 * time.Minute},
	} {
		p := newTestPlanet(t)
		start, mails := p.now, 0
		for run := range 16 {
			left.Store(1)
			asked.Store(0)
			p.restart(t)
			if mails += len(p.run(t, Pass{}, test.sources...).News); run > 0 && asked.Load() > 2 {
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
