package site

import (
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/datefmt"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

const (
	upcomingEvents = 5
	// agendaEvents is the length of the calendar's first page. The months have the rest.
	agendaEvents = 100
)

// A calendar is the planet's events in their span. They are expanded only if a page needs them.
type calendar struct {
	today    time.Time
	from, to time.Time   // the span
	months   []time.Time // the start of each month in the span, and of the next
	// all and merged cover whole months, since half a grid would look like half a month without events.
	all, merged func() []*agenda.Occurrence
}

func (s *Site) planCalendar() {
	if !s.planet.HasCalendar {
		return
	}
	o, today := &s.options, agenda.Day(s.now, 0)
	c := &calendar{today: today, from: agenda.Day(today, -o.CalendarDaysBack), to: agenda.Day(today, o.CalendarDaysAhead+1)}
	for n := c.from.Month(); len(c.months) == 0 || c.months[len(c.months)-1].Before(c.to); n++ {
		c.months = append(c.months, agenda.Midnight(c.from.Year(), n, 1, o.Zone))
	}
	c.all = sync.OnceValue(func() []*agenda.Occurrence {
		return agenda.Expand(s.catalog, c.months[0], c.months[len(c.months)-1], o.Zone)
	})
	c.merged = sync.OnceValue(func() []*agenda.Occurrence { return agenda.Merge(c.all()) })
	s.calendar = c
}

// calendarDigest sums up the events that may show between two times.
func (s *Site) calendarDigest(from, to time.Time) digest.Sum {
	// All events count: a copy from outside these dates may displace one within.
	return s.sum(s.catalog.Events).Add(uint64(from.Unix())).Add(uint64(to.Unix())).
		Add(uint64(s.calendar.today.Unix())).Add(uint64(s.catalog.HideDigest()))
}

func monthPath(t time.Time) string { return t.Format("calendar/2006-01.html") }

func (s *Site) addCalendar() {
	c := s.calendar
	if c == nil {
		s.addEmptyCalendar()
		return
	}
	sum := s.calendarDigest(c.from, c.to)
	fillAgenda := func(r *rendering, p *view.Page) {
		p.Calendar = r.calendarView()
		p.Calendar.Agenda, p.Calendar.More = r.agenda()
	}
	s.addPage("calendar/index.html", "calendar.html", "calendar", sum, fillAgenda)
	if !s.planet.HasPosts {
		s.addPage("index.html", "calendar.html", "calendar", sum, fillAgenda)
	}
	last := len(c.months) - 2
	for i, start := range c.months[:last+1] {
		route := s.addPage(monthPath(start), "month.html", "month", sum, func(r *rendering, p *view.Page) {
			p.Month, p.Calendar = start, r.calendarView()
			p.Calendar.Weeks = r.grid(start, c.months[i+1])
			if i > 0 {
				p.Older = r.link(monthPath(c.months[i-1]))
			}
			if i < last {
				p.Newer = r.link(monthPath(c.months[i+1]))
			}
		})
		route.month = [2]time.Time{start, c.months[i+1]}
	}
	s.addCalendarFiles(sum)
}

func (r *rendering) calendarView() *view.Calendar {
	c := r.calendar
	v := &view.Calendar{File: r.link("calendar.ics"), Today: c.today}
	if _, address, ok := strings.Cut(r.URL("calendar.ics"), "://"); ok {
		v.Subscribe = template.URL("webcal://" + address)
	}
	for _, start := range c.months[:len(c.months)-1] {
		v.Months = append(v.Months, view.Month{Date: start, Page: r.link(monthPath(start))})
	}
	for _, source := range r.sources {
		if len(source.Events) > 0 {
			v.Sources = append(v.Sources, r.source(source))
		}
	}
	return v
}

// coming returns the first occurrences that are not over when today begins, and whether there are more.
func (c *calendar) coming(limit int, keep func(*agenda.Occurrence) bool) (list []*agenda.Occurrence, more bool) {
	for _, o := range c.merged() {
		if o.Overlaps(c.today, c.to) && keep(o) {
			if len(list) == limit {
				return list, true
			}
			list = append(list, o)
		}
	}
	return list, false
}

func (r *rendering) Upcoming() []*view.Event {
	r.use(upcomingFact)
	if r.calendar == nil {
		return nil
	}
	list, _ := r.calendar.coming(upcomingEvents, func(o *agenda.Occurrence) bool { return !o.Cancelled })
	events := make([]*view.Event, len(list))
	for i, o := range list {
		events[i] = r.listedEvent(o, "next")
	}
	return events
}

func (r *rendering) agenda() (days []view.EventDay, more bool) {
	today := r.calendar.today
	list, more := r.calendar.coming(agendaEvents, func(*agenda.Occurrence) bool { return true })
	for _, o := range list {
		date := agenda.Day(o.Start, 0)
		if date.Before(today) {
			date = today
		}
		if len(days) == 0 || !days[len(days)-1].Date.Equal(date) {
			days = append(days, view.EventDay{Date: date, Today: date.Equal(today)})
		}
		event := r.listedEvent(o, "event")
		event.Continued = o.Start.Before(today)
		day := &days[len(days)-1]
		day.Events = append(day.Events, event)
	}
	return days, more
}

// grid returns the weeks of the month [start, end).
func (r *rendering) grid(start, end time.Time) [][]view.EventDay {
	lead := int(start.Weekday()-datefmt.FirstWeekday(r.options.Locales)+7) % 7
	length := agenda.Day(end, -1).Day()
	days := make([]view.EventDay, (lead+length+6)/7*7)
	for i := range days {
		date := agenda.Day(start, i-lead)
		outside := i < lead || i >= lead+length
		days[i] = view.EventDay{Date: date, Outside: outside, Today: !outside && date.Equal(r.calendar.today)}
	}
	for _, o := range r.calendar.merged() {
		if !o.Start.Before(end) {
			break
		}
		if !o.Overlaps(start, end) {
			continue
		}
		first := lead
		if o.Start.After(start) {
			first += o.Start.Day() - 1
		}
		for i := first; i < lead+length && (i == first || o.End.After(days[i].Date)); i++ {
			days[i].Events = append(days[i].Events, r.gridEvent(o, days[i].Date, i == first))
		}
	}
	var weeks [][]view.EventDay
	for ; len(days) > 0; days = days[7:] {
		weeks = append(weeks, days[:7])
	}
	return weeks
}

// showsIn reports whether an item has an occurrence in a route's month.
func (s *Site) showsIn(route *Route, it *catalog.Item) bool {
	from, to := route.month[0], route.month[1]
	return !from.IsZero() && !it.Hidden && it.MayOccur(from, to) &&
		len(agenda.Of(s.catalog, it, s.entry(it), from, to, s.options.Zone)) > 0
}
