package spider

import (
	"time"

	"github.com/vesper-planet/vesper/internal/store/state"
)

// A clock is the time as a run sees it.
//
// An entry's place is never later than the moment it is stored, and never moves forward. So a
// machine that wakes up in the wrong year would bury that run's posts for good, unless the run
// notices that earlier runs were later.
type clock struct {
	now time.Time
	// moment is the place of a new entry that has no usable date.
	moment time.Time
	// horizon is the latest date that is not in the future.
	horizon time.Time
}

const (
	// After this many runs in a row that are behind, it was the earlier clock that was wrong.
	doubtedRuns = 3
	// Readings this close count as one run: reading lists and pushes each read the clock anew.
	sameRun = 5 * time.Minute
	// A clock that has lost its battery starts at 1970, 1980 or 2000, and stays wrong for many runs.
	lastResetYear = 2000
	// While the clock is doubted, dates up to this long after the last good run are believed.
	doubtedSlack = 7 * 24 * time.Hour
)

func seconds(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// newClock reads the clock, and notes the reading in s.
func newClock(now time.Time, s *state.Sources) clock {
	now = seconds(now)
	again := now.Sub(s.BehindAt).Abs() < sameRun
	if now.Before(s.Clock) && (again || s.Behind < doubtedRuns || now.Year() <= lastResetYear) {
		if !again {
			s.Behind, s.BehindAt = s.Behind+1, now
		}
		return clock{now: now, moment: s.Clock, horizon: s.Clock.Add(doubtedSlack)}
	}
	s.Clock, s.Behind, s.BehindAt = now, 0, time.Time{}
	return clock{now: now, moment: now, horizon: now}
}
