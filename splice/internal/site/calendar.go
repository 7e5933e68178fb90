package site

import (
	"html/template"
	"iter"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// A calendar is the planet's events in their span. They are expanded only if a page needs them.
type calendar struct {
	today    time.Time
	from, to time.Time   // the span
	months   []time.Time // the start of each month in the span, and of the next
	// all and merged cover whole months, since half a grid would look like half a month without events.
	all, merged func() []*agenda.Occurrence
	// refused names the sources that are over a limit, once all has been called.
	refused []agenda.Refusal
	texts   sync.Map // a description's HTML to its text
}

// hasCalendar reports whether a source has events, or is of a kind that should. Its file must stay
// while it lists nothing: subscribers who get an error keep the events that they had last.
func hasCalendar(source *catalog.Source) bool {
	return len(source.Events) > 0 || source.State.Kind.Traits().EventsOnly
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
	c.all = sync.OnceValue(func() (all []*agenda.Occurrence) {
		all, c.refused = agenda.Expand(s.catalog, c.months[0], c.months[len(c.months)-1], o.Zone)
		return all
	})
	c.merged = sync.OnceValue(func() []*agenda.Occurrence { return agenda.Merge(s.catalog, c.all()) })
	s.calendar = c
}

// leftOutBit, in the Facts of calendar.ics, says that it lacks the events of a source that is over a limit.
const leftOutBit Facts = 1 << factCount

// CalendarWarnings names the sources whose events the files with these facts leave out, whether
// or not this build has rendered them. It expands no event unless there is such a source.
func (s *Site) CalendarWarnings(files iter.Seq[Facts]) (lines []string) {
	for used := range files {
		if used&leftOutBit != 0 && s.calendar != nil {
			s.calendar.all()
			for _, refusal := range s.calendar.refused {
				lines = append(lines, refusal.String())
			}
			break
		}
	}
	return lines
}

// calendarDigest sums up the events that may show between two times.
func (s *Site) calendarDigest(from, to time.Time) digest.Sum {
	// All events count: a copy from outside these dates may displace one within.
	return s.sum(s.catalog.Events).Add(uint64(from.Unix())).Add(uint64(to.Unix())).
		Add(uint64(s.calendar.today.Unix())).Add(uint64(s.catalog.HideDigest()))
}

const agendaPath = "calendar/index.html"

func monthPath(t time.Time) string { return t.Format("calendar/2006-01.html") }
func dayAnchor(t time.Time) string { return t.Format("day-2006-01-02") }

// dayLink leads to a day on its month's page.
func (r *rendering) dayLink(day time.Time) string {
	return r.link(monthPath(day)) + "#" + dayAnchor(day)
}

func (s *Site) addCalendar() {
	c := s.calendar
	if c == nil {
		return
	}
	sum := s.calendarDigest(c.from, c.to)
	for _, source := range s.sources {
		if hasCalendar(source) {
			sum = sum.Add(uint64(s.looks[source.Rank].digest))
		}
	}
	fillAgenda := func(r *rendering, p *view.Page) {
		p.Calendar = r.calendarView()
		r.fillAgenda(p.Calendar)
	}
	s.addPage(agendaPath, "calendar.html", "calendar", sum, fillAgenda)
	if !s.planet.HasPosts {
		s.addPage("index.html", "calendar.html", "calendar", sum, fillAgenda)
	}
	last := len(c.months) - 2
	for i, start := range c.months[:last+1] {
		route := s.addPage(monthPath(start), "month.html", "month", sum, func(r *rendering, p *view.Page) {
			p.Month, p.Calendar = start, r.calendarView()
			r.fillMonth(p.Calendar, start)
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
	v := &view.Calendar{
		File: r.link("calendar.ics"), Subscribe: r.webcal("calendar.ics"),
		Today: c.today, TodayPage: r.dayLink(c.today),
	}
	if weekend, _ := c.weekend(); weekend.Before(c.to) {
		v.WeekendPage = r.link(agendaPath) + "#" + dayAnchor(weekend)
	}
	for _, start := range c.months[:len(c.months)-1] {
		v.Months = append(v.Months, view.Month{Date: start, Page: r.link(monthPath(start))})
	}
	for _, source := range r.sources {
		if hasCalendar(source) {
			v.Sources = append(v.Sources, r.source(source))
			v.Groups = append(v.Groups, view.Group{
				Source: r.source(source), ID: groupID(source), Subscribe: r.webcal(r.looks[source.Rank].source.Calendar),
			})
		}
	}
	return v
}

// groupID is short, since every event on a page has those of its sources.
func groupID(source *catalog.Source) string {
	return strconv.FormatUint(uint64(atomstore.KeyOfEntry(source.Address))>>28, 36)
}

// webcal returns the address at which to subscribe to a file, or "" if the planet has no link.
func (r *rendering) webcal(path string) template.URL {
	if _, address, ok := strings.Cut(r.URL(path), "://"); ok {
		return template.URL("webcal://" + address)
	}
	return ""
}

// weekend returns the start and the end of what is left of this week's Saturday and Sunday.
func (c *calendar) weekend() (start, end time.Time) {
	toSunday := int(7-c.today.Weekday()) % 7
	return agenda.Day(c.today, max(toSunday-1, 0)), agenda.Day(c.today, toSunday+1)
}

// showsIn reports whether an item has an occurrence in a route's month.
func (s *Site) showsIn(route *Route, it *catalog.Item) bool {
	from, to := route.month[0], route.month[1]
	return !from.IsZero() && !it.Hidden && it.MayOccur(from, to) &&
		len(agenda.Of(s.catalog, it, s.entry(it), from, to, s.options.Zone)) > 0
}
