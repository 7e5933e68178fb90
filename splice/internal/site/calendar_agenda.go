package site

import (
	"maps"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

const (
	upcomingEvents = 5
	// agendaEvents is about the length of the calendar's first page. The months have the rest.
	agendaEvents = 50
	// assumedLength is how long an event that has no end counts as under way.
	assumedLength = time.Hour
)

// isComing reports whether an occurrence is in the span and has not ended, and notes how long that holds.
func (r *rendering) isComing(o *agenda.Occurrence) bool {
	end := o.End
	if !end.After(o.Start) {
		end = end.Add(assumedLength)
	}
	return o.Overlaps(r.calendar.today, r.calendar.to) && r.isBefore(end)
}

// Upcoming has the long events that are under way only if there is room, and then the first to close.
func (r *rendering) Upcoming() []*view.Event {
	r.use(upcomingFact)
	if r.calendar == nil {
		return nil
	}
	var next, ongoing []*agenda.Occurrence
	for _, o := range r.calendar.merged() {
		switch {
		case len(next) == upcomingEvents || o.Cancelled || !r.isComing(o):
		case o.Long() && o.Start.Before(r.calendar.today):
			ongoing = append(ongoing, o)
		default:
			next = append(next, o)
		}
	}
	slices.SortStableFunc(ongoing, func(a, b *agenda.Occurrence) int { return a.End.Compare(b.End) })
	var events []*view.Event
	for _, o := range slices.Concat(next, ongoing[:min(len(ongoing), upcomingEvents-len(next))]) {
		events = append(events, r.listedEvent(o, "next"))
	}
	return events
}

// agendaEnd returns the end of the day on which the agenda is full, or else of the span.
// It always takes in the weekend. Next is the first day after it that has an event, or zero.
func (r *rendering) agendaEnd() (end, next time.Time) {
	c := r.calendar
	_, end = c.weekend()
	count := 0
	for _, o := range c.merged() {
		if !r.isComing(o) || o.Long() && o.Start.Before(c.today) {
			continue
		}
		if !o.Start.Before(end) {
			if count >= agendaEvents {
				return end, agenda.Day(o.Start, 0)
			}
			end = agenda.Day(o.Start, 1)
		}
		count++
	}
	return c.to, time.Time{}
}

func (r *rendering) fillAgenda(v *view.Calendar) {
	c := r.calendar
	var month view.Calendar
	r.fillMonth(&month, agenda.Day(c.today, 1-c.today.Day()))
	v.Weeks = month.Weeks

	end, next := r.agendaEnd()
	if v.More = !next.IsZero(); v.More {
		v.Next = r.eventDay(next)
	}
	days := map[int64]*view.EventDay{}
	dayAt := func(date time.Time) *view.EventDay {
		if days[date.Unix()] == nil {
			days[date.Unix()] = new(r.eventDay(date))
		}
		return days[date.Unix()]
	}
	weekend, _ := c.weekend()
	dayAt(weekend) // a link leads there, even if nothing is planned
	for _, o := range c.merged() {
		if !o.Start.Before(end) {
			break
		}
		if !r.isComing(o) {
			continue
		}
		first, isFirst := r.listedEvent(o, "event"), true
		first.Continued = o.Start.Before(c.today)
		for date := range daysOf(o, c.today, end) {
			e, day := first, dayAt(date)
			if !isFirst {
				e = r.laterDay(first, date)
			}
			if day.Events, isFirst = append(day.Events, e), false; e.Long && e.Continued {
				v.Ongoing = append(v.Ongoing, e)
			} else {
				day.Listed = append(day.Listed, e)
			}
			if e.Long {
				break
			}
		}
	}
	for _, at := range slices.Sorted(maps.Keys(days)) {
		if v.Days = append(v.Days, *days[at]); days[at].Events != nil {
			v.Agenda = append(v.Agenda, *days[at])
		}
	}
}
