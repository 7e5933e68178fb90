package site

import (
	"slices"
	"sort"
	"time"

	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/splice/internal/datefmt"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

func weekPath(start time.Time) string { return start.Format("calendar/weeks/2006-01-02.html") }

// weekStart returns the locale's first day of the week of t.
func (s *Site) weekStart(t time.Time) time.Time {
	return agenda.Day(t, -int(t.Weekday()-datefmt.FirstWeekday(s.options.Locales)+7)%7)
}

func (s *Site) addWeeks() {
	c := s.calendar
	for date := s.weekStart(c.months[0]); date.Before(c.end()); date = agenda.Day(date, 7) {
		start := date
		s.addCalendarPage(weekPath(start), "week", func(r *rendering, p *view.Page) { r.fillWeek(p, start) })
	}
}

func (r *rendering) fillWeek(p *view.Page, start time.Time) {
	c := r.calendar
	v, from, to := r.startCalendar(p, start), c.months[0], c.end()
	if start.After(from) {
		from, p.Older = start, r.link(weekPath(agenda.Day(start, -7)))
	}
	if next := agenda.Day(start, 7); next.Before(to) {
		to, p.Newer = next, r.link(weekPath(next))
	}
	p.Month = monthStart(from)
	days := slices.Clone(c.between(from, to))
	for i, day := range days {
		days[i].listed = slices.DeleteFunc(slices.Clone(day.listed), func(o *agenda.Occurrence) bool {
			return o.Start.Before(day.date) && o.End.Before(day.date.Add(view.Night))
		})
	}
	// A week that is too heavy even in lines has as many of each day as fit. The ongoing give way first.
	first := func(day calendarDay, n int) (listed, ongoing []*agenda.Occurrence) {
		listed = day.listed[:min(n, len(day.listed))]
		return listed, day.ongoing[:min(n-len(listed), len(day.ongoing))]
	}
	most := sort.Search(pageBudget/100, func(n int) bool {
		size := 0
		for _, day := range days {
			listed, ongoing := first(day, n+1)
			size += sizeOf(listed, briefSize) + sizeOf(ongoing, briefSize)
		}
		return size > pageBudget
	})
	for _, day := range days {
		shown := r.eventDay(&day)
		listed, ongoing := first(day, most)
		shown.Listed, shown.Ongoing = r.briefs(listed, day.date), r.briefs(ongoing, day.date)
		shown.Events = slices.Concat(shown.Ongoing, shown.Listed)
		shown.Omitted = shown.Count - len(shown.Events)
		v.Days = append(v.Days, shown)
	}
}
