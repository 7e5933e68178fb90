// Package dates reads dates as feeds and web pages spell them.
//
// A date is cut into numbers, words and marks, and each is recognized by its neighbours, so
// there is no list of layouts. No result depends on the host's zone, language or clock.
package dates

import (
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// Parse returns the instant that s names, in UTC and whole seconds. A date with no zone is
// in UTC, unless it is in Korean. The placeholder 0001-01-01 gives the zero time and true.
// What overflows is carried over, as in feedparser: 31 June is 1 July.
func Parse(s string) (time.Time, bool) {
	r, ok := read(s)
	if !ok {
		return time.Time{}, false
	}
	return r.instant()
}

// EventTime reads the start or end of an event: a whole day, a floating time if s names no
// zone, or else a time in UTC. A year or a month alone is not an event's time, nor is 31 June:
// a guess would send people there on the wrong day.
func EventTime(s string) (atomstore.EventTime, bool) {
	r, ok := read(s)
	switch {
	case !ok || !r.hasDay || r.rolled || r.wall.Year() == 1:
		return atomstore.EventTime{}, false
	case !r.hasClock:
		return atomstore.EventTime{Wall: r.wall, Date: true}, true
	case !r.zone.known:
		return atomstore.EventTime{Wall: r.wall}, true
	}
	t, ok := r.instant()
	if !ok {
		return atomstore.EventTime{}, false
	}
	return atomstore.EventTime{Wall: t, Zone: "UTC"}, true
}

// A reading is what a date says, before its zone is applied.
type reading struct {
	wall             time.Time
	zone             zone
	hasDay, hasClock bool
	rolled           bool
	otherDay         time.Time // that the numbers could also mean
}

type zone struct {
	known  bool
	offset int            // seconds east of UTC
	place  *time.Location // if set, it decides the offset
}

func (r reading) instant() (time.Time, bool) {
	t := r.wall.Add(-time.Duration(r.zone.offset) * time.Second)
	if w := r.wall; r.zone.place != nil {
		t = time.Date(w.Year(), w.Month(), w.Day(), w.Hour(), w.Minute(), w.Second(), 0, r.zone.place).UTC()
	}
	if t.Before(time.Time{}) {
		return time.Time{}, true
	}
	if t.Year() > 9999 {
		return time.Time{}, false
	}
	return t, true
}
