package site

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// busyMonth is how many events make a month too long to read as one list: three screens of a phone.
const busyMonth = 30

func monthStart(t time.Time) time.Time { return agenda.Day(t, 1-t.Day()) }

func nextMonth(start time.Time) time.Time {
	return agenda.Midnight(start.Year(), start.Month()+1, 1, start.Location())
}

func (s *Site) addMonths() {
	c := s.calendar
	last := len(c.months) - 2
	for i, start := range c.months[:last+1] {
		route := s.addCalendarPage(monthPath(start), "month", func(r *rendering, p *view.Page) {
			r.fillMonth(p, start)
			if i > 0 {
				p.Older = r.link(monthPath(c.months[i-1]))
			}
			if i < last {
				p.Newer = r.link(monthPath(c.months[i+1]))
			}
		})
		route.month = [2]time.Time{start, c.months[i+1]}
	}
}

// grid lays out in weeks what show makes of each day of a month.
func (r *rendering) grid(month time.Time, show func(*calendarDay) view.EventDay) [][]view.EventDay {
	var grid []view.EventDay
	end := nextMonth(month)
	for date := r.weekStart(month); date.Before(end) || len(grid)%7 != 0; date = agenda.Day(date, 1) {
		if date.Before(month) || !date.Before(end) {
			grid = append(grid, view.EventDay{Date: date, Outside: true})
		} else {
			grid = append(grid, show(r.calendar.day(date)))
		}
	}
	return slices.Collect(slices.Chunk(grid, 7))
}

// wholeDay returns a day with all its events.
func (r *rendering) wholeDay(day *calendarDay, seen shownEvents) view.EventDay {
	v := r.eventDay(day)
	v.Ongoing, v.Listed = r.briefs(day.ongoing, day.date), r.cards(day.listed, day.date, seen)
	v.Events = slices.Concat(v.Ongoing, v.Listed)
	return v
}

func (r *rendering) fillMonth(p *view.Page, start time.Time) {
	c, seen := r.calendar, shownEvents{}
	days := c.between(start, nextMonth(start))
	opening := slices.IndexFunc(days, func(day calendarDay) bool { return day.date.Equal(c.today) })
	if opening < 0 {
		opening = max(slices.IndexFunc(days, func(day calendarDay) bool { return day.listed != nil }), 0)
	}
	v, listed := r.startCalendar(p, days[opening].date), 0
	p.Month, v.Ongoing = start, r.cards(days[0].ongoing, start, seen)
	v.Weeks = r.grid(start, func(day *calendarDay) view.EventDay {
		shown := r.wholeDay(day, seen)
		shown.Opening = day == &days[opening]
		v.Days, listed = append(v.Days, shown), listed+len(day.listed)
		return shown
	})
	v.Cut = c.isCut(start)
	v.Busy = v.Cut || listed > busyMonth
}
