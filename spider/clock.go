package spider

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/store/state"
)

// A clock is the time as a run sees it.
//
// The rule is that two runs outvote one. The machine's clock is believed unless it is earlier
// than both of the last two runs, and a run that believes it pulls back whatever lies in its future.
type clock struct {
	now time.Time
	// behind says that the machine's clock is not believed, and now is the time of the last run.
	behind bool
	// forced says that it is believed only because the operator said so.
	forced bool
}

const (
	// Readings this close count as one run: reading lists and pushes each read the clock anew.
	sameRun = 5 * time.Minute
	// While the clock is behind, dates up to this long after the last good run are believed.
	behindSlack = 7 * 24 * time.Hour
)

func seconds(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// newClock reads the clock, and notes the reading in s. With force it is believed in any case.
func newClock(now time.Time, s *state.Sources, force bool) clock {
	switch now = seconds(now); {
	case s.IsBehind(now) && !force:
		return clock{now: s.Clock, behind: true}
	case now.Before(s.Floor):
		s.Clock, s.Floor = now, now
		return clock{now: now, forced: true}
	case now.Sub(s.Clock) >= sameRun:
		s.Floor = s.Clock
	case now.After(s.Clock):
		return clock{now: now}
	}
	s.Clock = now
	return clock{now: now}
}

// horizon is the latest date that is not in the future.
func (c clock) horizon() time.Time {
	if c.behind {
		return c.now.Add(behindSlack)
	}
	return c.now
}

// firstFloor is what a planet's first run has in place of a run before it: the date of its newest
// post, and at least a year later than the 1970, 1980 or 2000 of a clock that has lost its battery.
func (c clock) firstFloor(floor, newest time.Time) time.Time {
	return earlier(slices.MaxFunc([]time.Time{floor, seconds(newest), time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)}, time.Time.Compare), c.now)
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
