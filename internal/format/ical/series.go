package ical

import (
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/problem"
)

// A series is an event being worked on. It keeps the first fault that it meets.
type series struct {
	*atomstore.Event
	local clock // of floating times and dates
	clock clock // of Start
	work  budget
	err   error

	clocks map[string]clock // of the zones that the event defines, once used
	zones  map[string]*atomstore.Zone
}

func newSeries(ev *atomstore.Event, zone *time.Location, steps int) *series {
	s := &series{Event: ev, local: locationClock{zone}, work: budget(steps)}
	if len(ev.Zones) > 0 {
		s.clocks, s.zones = map[string]clock{}, map[string]*atomstore.Zone{}
		for i := range ev.Zones {
			s.zones[ev.Zones[i].Name] = &ev.Zones[i]
		}
	}
	s.clock = s.clockOf(ev.Start, s.local)
	if ev.Start.IsZero() && len(ev.Overrides) == 0 {
		s.fail(problem.Errorf("no_start", "the event has no start"))
	}
	return s
}

func (s *series) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *series) fault() error {
	if s.work < 0 {
		s.fail(errTooSlow)
	}
	return s.err
}

func (s *series) clockOf(t atomstore.EventTime, floating clock) clock {
	switch {
	case t.Date:
		return s.local
	case t.Zone == "" || s.err != nil:
		return floating
	case s.clocks[t.Zone] != nil:
		return s.clocks[t.Zone]
	case s.zones[t.Zone] != nil:
		c, err := define(s.zones[t.Zone], &s.work)
		if err != nil {
			s.fail(err)
			return floating
		}
		s.clocks[t.Zone] = c
		return c
	}
	loc := location(t.Zone)
	if loc == nil {
		s.fail(problem.Errorf("zone", "unknown time zone %.80q", t.Zone))
		return floating
	}
	return locationClock{loc}
}

func (s *series) steppers(rules []string) []*stepper {
	var list []*stepper
	for _, text := range rules {
		if s.Start.IsZero() || !s.work.spend(len(text)) {
			break
		}
		if r, err := parseRule(text); err != nil {
			s.fail(err)
		} else if r != nil {
			list = append(list, newStepper(r, s.Start.Wall.Unix(), s.clock, s.Start.Date, &s.work))
		}
	}
	return list
}

// An instance is a start that a series has, or that an exception or override refers to.
type instance struct {
	wall int64 // on the series' clock
	key  int64 // the instant; in a series of dates, the date as written
}

func (s *series) instanceAt(wall int64) instance {
	if s.Start.Date {
		return instance{midnight(wall), midnight(wall)}
	}
	return instance{wall, instantOf(s.clock, wall)}
}

// instanceOf reads a floating time on the series' clock, and gives a date the series' time of day.
func (s *series) instanceOf(t atomstore.EventTime) instance {
	wall := t.Wall.Unix()
	switch {
	case s.Start.Date:
	case t.Date:
		start := s.Start.Wall.Unix()
		wall += start - midnight(start)
	case t.Zone != "" && t.Zone != s.Start.Zone:
		at := instantOf(s.clockOf(t, s.clock), wall)
		return instance{wallOf(s.clock, at), at}
	}
	return s.instanceAt(wall)
}

// A shape is what a start needs to become an occurrence.
type shape struct {
	clock         clock
	allDay        bool
	days, seconds int64 // the length: calendar days, then exact time
	// onClock, if it is set, is the length as the clock shows it, and counts instead: a night
	// from 22:00 to 06:00 ends at 06:00, also when the clocks change in it.
	onClock int64
	// override supplies the text, unless it is nil.
	override *atomstore.Override
}

func (s *series) shapeOf(start, end atomstore.EventTime, d atomstore.Duration) shape {
	sh := shape{clock: s.clockOf(start, s.clock), allDay: start.Date}
	from, to := start.Wall.Unix(), end.Wall.Unix()
	switch {
	case end.IsZero():
		sh.days, sh.seconds = int64(d.Days), int64(d.Time/time.Second)
	case start.Date:
		sh.seconds = to - from
	case end.Date && start.Zone == "UTC":
		// Feeds and pages give an offset and no zone. Their day is more likely ours than Greenwich's.
		sh.seconds = instantOf(s.local, to) - from
	case end.Date:
		sh.seconds = instantOf(sh.clock, to) - instantOf(sh.clock, from)
	default:
		sh.seconds = instantOf(s.clockOf(end, sh.clock), to) - instantOf(sh.clock, from)
		if end.Zone == start.Zone || end.Zone == "" {
			sh.onClock = max(to-from, 0)
		}
	}
	sh.days, sh.seconds = max(sh.days, 0), max(sh.seconds, 0)
	if sh.allDay {
		sh.days, sh.seconds = max(sh.days+(sh.seconds+day-1)/day, 1), 0
	}
	return sh
}

func (sh shape) length() int64 { return sh.days*day + sh.seconds }

// endOf returns the end of an occurrence, given its start as a wall time and an instant.
func (sh shape) endOf(wall, start int64) int64 {
	if sh.onClock > 0 {
		// A start in an hour that is skipped or repeated may lie after the end that the clock shows.
		if end := instantOf(sh.clock, wall+sh.onClock); end > start {
			return end
		}
		return start + sh.onClock
	}
	if sh.days > 0 {
		start = instantOf(sh.clock, wall+sh.days*day)
	}
	return start + sh.seconds
}

// keyText spells a key so that it does not depend on the planet's zone.
func (s *series) keyText(in instance) string {
	switch {
	case s.Start.Date:
		return utc(in.wall).Format(dateLayout)
	case s.Start.Zone == "" && !s.Start.IsZero():
		return utc(in.wall).Format(wallLayout)
	}
	return utc(in.key).Format(utcLayout)
}
