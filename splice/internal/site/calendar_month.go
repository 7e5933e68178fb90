package site

import (
	"iter"
	"slices"
	"strconv"
	"time"

	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/splice/internal/datefmt"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// busyMonth is how many events make a month too long to read as one list: three screens of a phone.
const busyMonth = 30

// daysOf yields the start of each day in [from, to) on which an occurrence takes place.
func daysOf(o *agenda.Occurrence, from, to time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		if !o.Overlaps(from, to) {
			return
		}
		day := from
		if o.Start.After(from) {
			day = agenda.Day(o.Start, 0)
		}
		for yield(day) {
			if day = agenda.Day(day, 1); !day.Before(to) || !o.End.After(day) {
				return
			}
		}
	}
}

func (r *rendering) eventDay(date time.Time) view.EventDay {
	return view.EventDay{Date: date, Anchor: dayAnchor(date), Page: r.dayLink(date), Today: date.Equal(r.calendar.today)}
}

// fillMonth lays out the month that begins at start.
func (r *rendering) fillMonth(v *view.Calendar, start time.Time) {
	end := agenda.Midnight(start.Year(), start.Month()+1, 1, start.Location())
	lead := int(start.Weekday()-datefmt.FirstWeekday(r.options.Locales)+7) % 7
	length := agenda.Day(end, -1).Day()
	grid := make([]view.EventDay, (lead+length+6)/7*7)
	for i := range grid {
		date := agenda.Day(start, i-lead)
		if grid[i] = r.eventDay(date); i < lead || i >= lead+length {
			grid[i] = view.EventDay{Date: date, Outside: true}
		}
	}
	v.Weeks, v.Days = slices.Collect(slices.Chunk(grid, 7)), grid[lead:lead+length]

	listed := 0
	for _, o := range r.calendar.merged() {
		if !o.Start.Before(end) {
			break
		}
		var first *view.Event
		for date := range daysOf(o, start, end) {
			var e *view.Event
			if first == nil {
				first = r.fullEvent(o, "event")
				first.Continued, e = o.Start.Before(date), first
			} else {
				e = r.laterDay(first, date)
			}
			day := &v.Days[date.Day()-1]
			if day.Events = append(day.Events, e); !e.Long {
				day.Listed, listed = append(day.Listed, e), listed+1
			} else if e == first {
				v.Ongoing = append(v.Ongoing, e)
			}
		}
	}
	v.Busy = listed > busyMonth
	opening := slices.IndexFunc(v.Days, func(day view.EventDay) bool { return day.Today })
	if opening < 0 {
		opening = max(slices.IndexFunc(v.Days, func(day view.EventDay) bool { return day.Listed != nil }), 0)
	}
	v.Days[opening].Opening = true
}

// laterDay returns an event for a day after the first on which a page shows it.
func (r *rendering) laterDay(first *view.Event, day time.Time) *view.Event {
	e := *first
	e.Anchor, e.Continued = first.Anchor+"-"+strconv.Itoa(day.Day()), true
	if e.Long {
		e.Description = ""
	} else {
		e.Description = r.description(string(first.Description), e.Anchor)
	}
	return &e
}
