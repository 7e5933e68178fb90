package ical

import (
	"iter"
	"slices"
)

// A budget is the number of steps that are left. A step is one look at a day, a period or an
// instance, and takes some tens of nanoseconds.
type budget int

func (b *budget) spend(n int) bool {
	*b -= budget(n)
	return *b >= 0
}

// A stepper walks a rule in wall time. It stands in for a library because none can be stopped
// while a rule fails to match, or can start in the middle of a series.
type stepper struct {
	rule
	start, last int64
	// unit is the length in seconds of the days, or shorter periods, that the rule selects,
	// and offsets are the times of the instances within each.
	unit    int64
	offsets []int64
	work    *budget
}

// newStepper fills in what a rule leaves to its start.
func newStepper(r *rule, start int64, c clock, dates bool, work *budget) *stepper {
	s := &stepper{rule: *r, start: start, last: r.lastWall(c, dates), work: work}
	t := utc(start)
	if len(s.weeks)+len(s.yearDays)+len(s.monthDays) == 0 && !s.byDay {
		if s.freq == yearly && s.months == nil {
			s.months = []int{int(t.Month())}
		}
		if s.freq >= monthly {
			s.monthDays = []int{t.Day()}
		}
		if s.freq == weekly {
			s.days[t.Weekday()], s.byDay = []int{0}, true
		}
	}
	if dates {
		s.hours, s.minutes, s.seconds = nil, nil, nil
	}
	s.unit, s.offsets = 1, []int64{0}
	s.widen(minutely, minute, s.seconds, t.Second())
	s.widen(hourly, hour, s.minutes, t.Minute())
	s.widen(daily, day, s.hours, t.Hour())
	work.spend(len(s.offsets))
	return s
}

// widen moves on to a longer unit, if the frequency is that coarse, and repeats the
// offsets at each of the chosen parts of it.
func (s *stepper) widen(freq frequency, unit int64, parts []int, fromStart int) {
	if s.freq < freq {
		return
	}
	if parts == nil {
		parts = []int{fromStart}
	}
	var offsets []int64
	for _, part := range parts {
		for _, offset := range s.offsets {
			offsets = append(offsets, int64(part)*s.unit+offset)
		}
	}
	s.unit, s.offsets = unit, offsets
}

// between yields the instances from lo to hi inclusive, in order.
// It ends early if the budget does, which the caller must check.
func (s *stepper) between(lo, hi int64) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		hi := min(hi, s.last)
		var k int64
		if s.count == 0 && lo > s.start {
			k = s.periodAt(lo)
		}
		var units []int64
		for seen := 0; s.work.spend(1); k++ {
			from, to := s.period(k)
			if from > hi {
				return
			}
			units = s.selected(units[:0], from, to)
			if len(units) == 0 && s.freq < daily && !s.allowsDay(midnight(from)) {
				k = max(k, s.periodAt(midnight(from)+day-1))
			}
			for i := range s.picks(len(units) * len(s.offsets)) {
				wall := units[i/len(s.offsets)] + s.offsets[i%len(s.offsets)]
				if wall > hi || !s.work.spend(1) {
					return
				}
				if wall < s.start {
					continue
				}
				if seen++; wall >= lo && !yield(wall) || seen == s.count {
					return
				}
			}
		}
	}
}

// period returns the bounds of the k'th day, week or other period in which the rule applies.
func (s *stepper) period(k int64) (from, to int64) {
	n := k * int64(s.interval)
	switch s.freq {
	case yearly:
		y := utc(s.start).Year() + int(n)
		return firstOf(y, 1), firstOf(y+1, 1)
	case monthly:
		y, m, _ := utc(s.start).Date()
		return firstOf(y, int(m)+int(n)), firstOf(y, int(m)+int(n)+1)
	case weekly:
		from = s.weekOf(s.start) + n*7*day
		return from, from + 7*day
	}
	from = (floorDiv(s.start, s.unit) + n) * s.unit
	return from, from + s.unit
}

// periodAt returns the number of the last period that starts no later than wall.
func (s *stepper) periodAt(wall int64) int64 {
	a, b := utc(s.start), utc(wall)
	var n int64
	switch s.freq {
	case yearly:
		n = int64(b.Year() - a.Year())
	case monthly:
		n = int64((b.Year()-a.Year())*12 + int(b.Month()-a.Month()))
	case weekly:
		n = (wall - s.weekOf(s.start)) / (7 * day)
	default:
		n = floorDiv(wall, s.unit) - floorDiv(s.start, s.unit)
	}
	return n / int64(s.interval)
}

// selected appends the starts of the units of a period that the rule allows.
func (s *stepper) selected(units []int64, from, to int64) []int64 {
	if s.freq < daily {
		t := int(from - midnight(from))
		if allows(s.hours, t/hour) &&
			(s.freq > minutely || allows(s.minutes, t%hour/minute)) &&
			(s.freq > secondly || allows(s.seconds, t%minute)) && s.allowsDay(midnight(from)) {
			units = append(units, from)
		}
		return units
	}
	for d := from; d < to && s.work.spend(1); d += day {
		if s.allowsDay(d) {
			units = append(units, d)
		} else if s.freq >= monthly {
			if y, m, _ := utc(d).Date(); !allows(s.months, int(m)) {
				d = firstOf(y, int(m)+1) - day
			}
		}
	}
	return units
}

func (s *stepper) allowsDay(d int64) bool {
	t := utc(d)
	which := s.days[t.Weekday()]
	if s.byDay && which == nil {
		return false
	}
	y, m, monthDay := t.Date()
	if !allows(s.months, int(m)) {
		return false
	}
	place := func(from, to int64) (int, int) { return int((d-from)/day) + 1, int((to - from) / day) }
	inMonth := func() (int, int) { return place(d-int64(monthDay-1)*day, firstOf(y, int(m)+1)) }
	inYear := func() (int, int) { return place(firstOf(y, 1), firstOf(y+1, 1)) }
	if s.monthDays != nil && !counts(s.monthDays)(inMonth()) ||
		s.yearDays != nil && !counts(s.yearDays)(inYear()) ||
		s.weeks != nil && !counts(s.weeks)(s.weekNumber(d)) {
		return false
	}
	if s.freq < monthly || allows(which, 0) {
		return true
	}
	n, total := inMonth()
	if s.freq == yearly && s.months == nil {
		n, total = inYear()
	}
	nth := (n + 6) / 7
	return counts(which)(nth, nth+(total-n)/7)
}

func (s *stepper) weekOf(wall int64) int64 {
	return midnight(wall) - int64((int(utc(wall).Weekday())-s.weekStart+7)%7)*day
}

// weekNumber numbers a day's week within the year that has most of its days.
func (s *stepper) weekNumber(d int64) (n, total int) {
	fourth := s.weekOf(d) + 3*day
	t := utc(fourth)
	n = (t.YearDay() + 6) / 7
	return n, n + int((firstOf(t.Year()+1, 1)-day-fourth)/(7*day))
}

// picks yields the indexes of those of a period's n instances that BYSETPOS keeps.
func (s *stepper) picks(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		const reach = 366 // of BYSETPOS, from either end
		for i := 0; i < n; i++ {
			if s.positions != nil && i >= reach {
				i = max(i, n-reach)
			}
			if s.positions != nil && !counts(s.positions)(i+1, n) {
				s.work.spend(1)
			} else if !yield(i) {
				return
			}
		}
	}
}

func allows(list []int, n int) bool {
	_, found := slices.BinarySearch(list, n)
	return found || list == nil
}

// counts returns a test of whether a list names the n'th of total, from the start or the end.
func counts(list []int) func(n, total int) bool {
	return func(n, total int) bool { return allows(list, n) || allows(list, n-total-1) }
}
