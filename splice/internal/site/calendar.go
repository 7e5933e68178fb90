package site

import (
	"cmp"
	"iter"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// A calendar is the planet's events in their span. They are expanded only if a page needs them.
type calendar struct {
	today    time.Time
	from, to time.Time   // the span
	months   []time.Time // the start of each month in the span, and of the next
	// merged covers whole months, since half a grid would look like half a month without events.
	merged func() []*agenda.Occurrence
	// days has them by day, and byCopy by each source's listing.
	days   func() []calendarDay
	byCopy func() map[listing]*agenda.Occurrence
	// refused says what is over a limit, once merged has been called. An edition's is the planet's.
	refused []agenda.Refusal
	groups  groupSet
	// dayPages has the number of pages of each day, by date, in the months that are cut into days.
	dayPages map[string]int
	sum      digest.Sum // of all that a page of it is made from
	texts    *sync.Map  // a description's HTML to its *plainText
}

// A listing is one source's copy of an occurrence.
type listing struct {
	row      *index.Row
	instance string
}

// hasCalendar reports whether a source has events, or is of a kind that should. Its file must stay
// while it lists nothing: subscribers who get an error keep the events that they had last.
func hasCalendar(source *catalog.Source) bool {
	return len(source.Events) > 0 || source.State.Kind.Traits().EventsOnly
}

// planCalendar comes to the planet before its editions.
func (s *Site) planCalendar() {
	if !s.planet.HasCalendar {
		return
	}
	o, today := &s.options, agenda.Day(s.now, 0)
	c := &calendar{today: today, from: agenda.Day(today, -o.CalendarDaysBack), to: agenda.Day(today, o.CalendarDaysAhead+1)}
	for n := c.from.Month(); len(c.months) == 0 || c.months[len(c.months)-1].Before(c.to); n++ {
		c.months = append(c.months, agenda.Midnight(c.from.Year(), n, 1, o.Timezone))
	}
	c.texts = cmp.Or(s.top.calendar, &calendar{texts: new(sync.Map)}).texts
	c.merged = sync.OnceValue(func() []*agenda.Occurrence {
		if s != s.top {
			return s.partOf(s.top.calendar.merged())
		}
		var all []*agenda.Occurrence
		all, c.refused = agenda.Expand(s.catalog, c.months[0], c.end(), o.Timezone)
		return agenda.Merge(s.catalog, all)
	})
	c.days, c.byCopy = sync.OnceValue(c.byDay), sync.OnceValue(func() map[listing]*agenda.Occurrence {
		shown := map[listing]*agenda.Occurrence{}
		for _, o := range c.merged() {
			for _, listed := range o.Listings() {
				if !listed.Item.Marks.Has(atomstore.CalendarOnly) {
					shown[listing{listed.Item.Row, listed.Instance}] = o
				}
			}
		}
		return shown
	})
	s.calendar = c
	s.planGroups()
	c.sum = s.calendarDigest(c.from, c.to).Add(uint64(c.groups.digest))
	s.planDayPages()
}

// end returns the end of the last month.
func (c *calendar) end() time.Time { return c.months[len(c.months)-1] }

// partOf returns an edition's part of the planet's occurrences.
func (s *Site) partOf(merged []*agenda.Occurrence) []*agenda.Occurrence {
	own := make(map[*index.Row]bool, len(s.catalog.Events))
	for _, it := range s.catalog.Events {
		own[it.Row] = true
	}
	return agenda.Within(merged, func(it *catalog.Item) bool { return own[it.Row] })
}

// leftOutBit, in the Facts of calendar.ics, says that it lacks events that are over a limit.
const leftOutBit Facts = 1 << factCount

// CalendarWarnings says which events the files with these facts leave out, whether
// or not this build has rendered them. It expands no event unless there are some.
func (s *Site) CalendarWarnings(files iter.Seq[Facts]) (lines []string) {
	for used := range files {
		if used&leftOutBit != 0 && s.calendar != nil {
			s.calendar.merged()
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
	// All events count: a copy from outside these dates, or this edition, may displace one within.
	sum := s.top.sum(s.top.catalog.Events)
	for _, source := range s.top.catalog.Sources {
		if len(source.Events) > 0 && !source.GoneSince.IsZero() {
			sum = sum.Text(source.Address).Add(uint64(source.GoneSince.Unix()))
		}
	}
	return sum.Add(uint64(s.sum(s.catalog.Events))).Add(uint64(from.Unix())).Add(uint64(to.Unix())).
		Add(uint64(s.calendar.today.Unix())).Add(uint64(s.catalog.HideDigest()))
}

const agendaPath = "calendar/index.html"

func monthPath(t time.Time) string { return t.Format("calendar/2006-01.html") }
func dayAnchor(t time.Time) string { return t.Format("day-2006-01-02") }

func (s *Site) addCalendar() {
	if c := s.calendar; c != nil {
		fillAgenda := func(r *rendering, p *view.Page) { r.fillAgenda(r.startCalendar(p, c.today)) }
		s.addCalendarPage(agendaPath, "calendar", fillAgenda)
		if !s.planet.HasPosts {
			s.addCalendarPage("index.html", "calendar", fillAgenda)
		}
		s.addMonths()
		s.addWeeks()
		s.addDays()
		s.addGroups()
		s.addFinders()
		s.addCalendarFiles()
	}
	s.addEmptiedFiles()
}

func (s *Site) addCalendarPage(path, kind string, fill func(*rendering, *view.Page)) *Route {
	template := "calendar-" + kind + ".html"
	if kind == "calendar" || kind == "month" {
		template = kind + ".html"
	}
	return s.addPage(path, template, kind, s.calendar.pageDigest(), fill)
}

// startCalendar gives a page what all those of the calendar have. Its link to a week leads to that of day.
func (r *rendering) startCalendar(p *view.Page, day time.Time) *view.Calendar {
	c := r.calendar
	v := &view.Calendar{
		Subscription: r.subscription(calendarFile, r.options.Name),
		Today:        c.today, TodayPage: r.dayLink(c.today),
		WeekPage: r.link(weekPath(r.weekStart(day))), GroupsPage: r.link(groupsPath),
	}
	r.top.calendar.merged()
	v.Horizon = agenda.Horizon(r.top.calendar.refused)
	v.File, v.Subscribe = v.Subscription.File, v.Subscription.Webcal
	switch weekend, _ := c.weekend(); {
	case !weekend.Before(c.to):
	case c.isCut(weekend):
		v.WeekendPage = r.dayLink(weekend)
	default:
		v.WeekendPage = r.link(agendaPath) + "#" + dayAnchor(weekend)
	}
	for _, start := range c.months[:len(c.months)-1] {
		v.Months = append(v.Months, view.Month{Date: start, Page: r.link(monthPath(start))})
	}
	for _, g := range c.groups.list {
		if !g.isCategory() {
			v.Groups = append(v.Groups, *r.group(g))
		}
		if g.isSource() {
			v.Sources = append(v.Sources, r.source(g.source))
		}
	}
	p.Calendar = v
	return v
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
		len(agenda.Of(s.catalog, it, s.entry(it), from, to, s.options.Timezone)) > 0
}
