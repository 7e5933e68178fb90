package site

import (
	"time"

	"github.com/vesper-planet/vesper/internal/selection/agenda"
)

// A page that leaves out what has ended is right for a part of the day only. Its Facts say which,
// above their bits for the facts: the second of the day from which it is right, and the one at
// which it stops, or zero. So a run can tell that it is due without expanding any event.
const (
	fromShift  = 24
	untilShift = 44
	secondMask = 1<<20 - 1
)

func (f Facts) hours() (from, until int64) {
	return int64(f >> fromShift & secondMask), int64(f >> untilShift & secondMask)
}

func (s *Site) secondOfDay(t time.Time) int64 { return t.Unix() - agenda.Day(s.now, 0).Unix() }

// isBefore reports whether the site's moment is before t, and notes how long that holds.
// The page's digest must cover the date.
func (r *rendering) isBefore(t time.Time) bool {
	before, second := r.now.Before(t), r.secondOfDay(t)
	from, until := r.used.hours()
	switch {
	case second <= 0 || second > secondMask:
	case !before:
		from = max(from, second)
	case until == 0 || second < until:
		until = second
	}
	r.used = r.used&(1<<fromShift-1) | Facts(from)<<fromShift | Facts(until)<<untilShift
	return before
}

// outOfHours reports whether a page with these facts was right for another part of the day.
func (s *Site) outOfHours(used Facts) bool {
	if used>>fromShift == 0 {
		return false
	}
	from, until := used.hours()
	now := s.secondOfDay(s.now)
	return now < from || until != 0 && now >= until
}
