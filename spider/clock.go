package spider

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

const (
	// Readings of the clock this close count as one run: reading lists and pushes each read it anew.
	sameRun = 5 * time.Minute
	// A step back of the clock is remembered for this long, in case it was a mistake.
	rememberStep = 60 * 24 * time.Hour
	// A clock that was this far ahead of all the feeds' dates was the mistake.
	farAhead = 3 * 365 * 24 * time.Hour

	// So many hosts must agree that the machine's clock is off by more than maxSkew.
	minWitnesses = 3
	maxSkew      = 24 * time.Hour
)

func seconds(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// unix is Unix, but 0 for the zero time.
func unix(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// witnesses hold how far ahead of each host's Date header the machine's clock was when it last answered.
type witnesses struct {
	mu    sync.Mutex
	ahead map[string]time.Duration
}

// hear does nothing on nil witnesses: a clock that was given needs none.
func (w *witnesses) hear(host string, date, now time.Time) {
	if w != nil && !date.IsZero() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.ahead[host] = now.Sub(date)
	}
}

// verdict returns an error if most hosts agree on another day.
func (w *witnesses) verdict(now time.Time) error {
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	all := slices.Sorted(maps.Values(w.ahead))
	if len(all) < minWitnesses {
		return nil
	}
	median := all[len(all)/2]
	agree := len(slices.DeleteFunc(all, func(d time.Duration) bool { return (d - median).Abs() > maxSkew }))
	if median.Abs() <= maxSkew || agree < minWitnesses || 2*agree <= len(w.ahead) {
		return nil
	}
	clear(w.ahead) // a server asks anew, since the clock may have been set
	return fmt.Errorf("this machine's clock says %s, but %d hosts say that it is %s, so nothing is stored\nhint: set the clock, or give the time with --now",
		now.Format(time.DateOnly), agree, now.Add(-median).Format(time.DateOnly))
}

// A step is how the clock has moved since a source was last asked.
type step int

const (
	steady step = iota
	steppedBack
	// steppedForth undoes a step back.
	steppedForth
)

// followClock believes the clock, and says how it has moved.
func (in *ingest) followClock() step {
	s := &in.state
	switch back := s.SteppedBack; {
	case s.LastAttempt.After(in.now.Add(sameRun)):
		if s.SteppedBack = nil; in.dated.IsZero() || s.LastAttempt.Sub(in.dated) < farAhead {
			s.SteppedBack = &state.Span{From: s.LastAttempt, To: in.now}
		}
		if s.Lapse != nil {
			s.Lapse = &state.Span{From: earlier(s.Lapse.From, in.now), To: earlier(s.Lapse.To, in.now)}
		}
		return steppedBack
	case back == nil:
	case !in.now.Before(back.From):
		// Time that has merely passed has not done so in one leap.
		if s.SteppedBack = nil; in.now.Sub(s.LastAttempt) >= back.From.Sub(back.To)*9/10 {
			return steppedForth
		}
	case in.now.Sub(back.To) > rememberStep:
		s.SteppedBack = nil
	}
	return steady
}

// rewind takes out of the posts what a wrong clock has put in. A record keeps two readings of when
// its post was first seen, since either clock may prove to be the wrong one, and uses the later that has passed.
func (in *ingest) rewind(step step) error {
	now, ahead := in.now.Unix(), in.now.Add(sameRun).Unix()
	for key, r := range in.ledger.Posts {
		seen := r.Seen
		switch {
		case seen > ahead && (r.Rewound == 0 || r.Rewound > now):
			r.Seen, r.Rewound = now, seen
		case seen > ahead, step == steppedForth && r.Rewound > seen && r.Rewound <= now:
			r.Seen, r.Rewound = r.Rewound, seen
			// One that came while the clock was behind did so at some time since the last good run.
			if back := in.reading.last.SteppedBack; back != nil && r.Seen == back.From.Unix() && r.Date <= now {
				r.Seen = max(r.Seen, r.Date)
			}
			if r.Arrived >= seen {
				r.Arrived = max(r.Arrived, r.Seen)
			}
		}
		if in.state.SteppedBack == nil && step != steppedForth {
			if r.Rewound = 0; r.Arrived > ahead {
				r.Arrived = r.Seen
			}
		}
		if step == steppedBack && r.Probe != nil && r.Probe.Next != 0 {
			r.Probe.Next, in.state.ProbeAt = 1, in.now
		}
		if r.Seen != seen {
			r.Digest = ""
		}
		if r.Bin != nil && r.Status == ledger.Held {
			continue // it is placed when it is released
		}
		row := in.stored[key]
		if step == steppedBack && row != nil && row.WasReplaced {
			if err := in.rewindVersions(key); err != nil {
				return err
			}
		}
		if row == nil || row.Place().IsZero() || in.source.FutureDates == "keep" && (r.Date != 0 || r.Seen == 0) {
			continue
		}
		if at := row.Place().Unix(); at > ahead || at == seen && r.Seen > seen {
			if err := in.placeAnew(row, r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *ingest) placeAnew(row *index.Row, r *ledger.Record) error {
	e := in.read(row.Key)
	if e == nil {
		return nil
	}
	at := cmp.Or(r.Seen, in.now.Unix())
	if r.Date != 0 {
		at = min(at, r.Date)
	}
	if e.Updated.Unix() == e.Place.Unix() && r.Date == 0 { // it only stood in for a date
		e.Updated = time.Time{}
	}
	e.Place, r.Digest = time.Unix(at, int64(e.Place.Nanosecond())).UTC(), ""
	if in.state.SteppedBack == nil { // else the other clock may yet prove right
		in.dropBadDates(e)
	}
	return in.keep(e, &in.report.Edited)
}

// clockHasJumped reports whether the source was last read under another clock, which may have cost its entries their dates.
func (r *reader) clockHasJumped() bool {
	last := &r.out.last
	return r.now.Before(last.LastAttempt) || last.SteppedBack != nil && !r.now.Before(last.SteppedBack.From)
}
