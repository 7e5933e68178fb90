package site

import (
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// pageBudget is how many bytes of events a page holds. With the rest of the page that stays below 400 kB.
const pageBudget = 300_000

// cardSize estimates the bytes of an occurrence in full, with the built-in themes. The title, place
// and link are in the event's own file again, which is percent-encoded.
func (c *calendar) cardSize(o *agenda.Occurrence) int {
	size := 1300 + 5*(len(o.Name)+len(o.Location)+len(o.Link))/2 + len(o.Content.HTML) + 3*len(c.text(o).excerpt)/2
	return size + 100*len(c.groups.of(o))
}

// briefSize estimates the bytes of an occurrence as one line.
func briefSize(o *agenda.Occurrence) int { return 210 + len(o.Name) + len(venueOf(o)) }

func sizeOf(list []*agenda.Occurrence, size func(*agenda.Occurrence) int) (sum int) {
	for _, o := range list {
		sum += size(o)
	}
	return sum
}

// fitting returns how many of the first occurrences fit a budget, and takes their size from it.
func fitting(list []*agenda.Occurrence, size func(*agenda.Occurrence) int, budget *int) int {
	for i, o := range list {
		if *budget -= size(o); *budget < 0 {
			return i
		}
	}
	return len(list)
}

// A calendarDay is what happens on a day.
type calendarDay struct {
	date time.Time
	// ongoing are the long events that began on an earlier day, and listed all the others.
	listed, ongoing []*agenda.Occurrence
	// parts cuts listed into pages. There is at least one.
	parts [][]*agenda.Occurrence
	size  int
}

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

// dayNumber counts the days from the start of the first month.
func (c *calendar) dayNumber(t time.Time) int {
	local := func(t time.Time) int64 { _, offset := t.Zone(); return t.Unix() + int64(offset) }
	const day = 24 * 60 * 60
	return int(local(t)/day - local(c.months[0])/day)
}

// between returns the days of [from, to), which lie within the months.
func (c *calendar) between(from, to time.Time) []calendarDay {
	return c.days()[c.dayNumber(from):c.dayNumber(to)]
}

func (c *calendar) day(t time.Time) *calendarDay { return &c.days()[c.dayNumber(t)] }

func (c *calendar) byDay() []calendarDay {
	days := make([]calendarDay, c.dayNumber(c.end()))
	for _, o := range c.merged() {
		for date := range daysOf(o, c.months[0], c.end()) {
			if day := &days[c.dayNumber(date)]; o.Long() && o.Start.Before(date) {
				day.ongoing = append(day.ongoing, o)
			} else {
				day.listed = append(day.listed, o)
			}
		}
	}
	for i := range days {
		days[i].date = agenda.Day(c.months[0], i)
		c.cutIntoParts(&days[i])
	}
	return days
}

// cutIntoParts makes a day's pages about equally heavy. The first also has the ongoing events.
func (c *calendar) cutIntoParts(day *calendarDay) {
	done := sizeOf(day.ongoing, briefSize)
	day.size = done + sizeOf(day.listed, c.cardSize)
	share := day.size / (1 + day.size/pageBudget)
	start, limit := 0, share
	for i, o := range day.listed {
		if done > limit && i > start {
			day.parts, start, limit = append(day.parts, day.listed[start:i]), i, limit+share
		}
		done += c.cardSize(o)
	}
	day.parts = append(day.parts, day.listed[start:])
}

// neededDayPages returns the number of pages for each day of the months that are too heavy for one.
func (c *calendar) neededDayPages() map[string]int {
	pages := map[string]int{}
	for i, start := range c.months[:len(c.months)-1] {
		days := c.between(start, c.months[i+1])
		size := sizeOf(days[0].ongoing, c.cardSize)
		for _, day := range days {
			size += day.size
		}
		if size > pageBudget || c.isCut(start) {
			for _, day := range days {
				pages[day.date.Format(time.DateOnly)] = len(day.parts)
			}
		}
	}
	return pages
}

// isCut reports whether the days of a month have pages of their own.
func (c *calendar) isCut(t time.Time) bool { return c.dayPages[t.Format(time.DateOnly)] > 0 }

// pageDigest adds to the calendar's sum which months are cut, since that decides where links lead.
func (c *calendar) pageDigest() digest.Sum {
	sum := c.sum
	for _, start := range c.months {
		if c.isCut(start) {
			sum = sum.Add(uint64(start.Unix()))
		}
	}
	return sum
}

func dayPath(t time.Time, part int) string {
	if part == 0 {
		return t.Format("calendar/days/2006-01-02.html")
	}
	return fmt.Sprintf("calendar/days/%s-%d.html", t.Format(time.DateOnly), part+1)
}

// dayLink leads to a day's own page, or else to the day on its month's. It is "" outside the months.
func (r *rendering) dayLink(day time.Time) string {
	switch c := r.calendar; {
	case day.Before(c.months[0]) || !day.Before(c.end()):
		return ""
	case c.isCut(day):
		return r.link(dayPath(day, 0))
	}
	return r.link(monthPath(day)) + "#" + dayAnchor(day)
}

// eventPath leads to an occurrence in full, as near as can be to a day on which it takes place.
// A long event is in full once a month: on its first day, or else on the month's page.
func (c *calendar) eventPath(o *agenda.Occurrence, day time.Time) string {
	if o.Long() && !o.Start.Before(monthStart(day)) {
		day = o.Start
	}
	path := monthPath(day)
	if c.isCut(day) {
		holds := func(part []*agenda.Occurrence) bool { return slices.Contains(part, o) }
		if part := slices.IndexFunc(c.day(day).parts, holds); part >= 0 {
			path = dayPath(day, part)
		}
	}
	return path + "#" + anchor(o, "event")
}

func (s *Site) addDays() {
	c := s.calendar
	for date := c.months[0]; date.Before(c.end()); date = agenda.Day(date, 1) {
		for part := range c.dayPages[date.Format(time.DateOnly)] {
			day := date
			route := s.addCalendarPage(dayPath(day, part), "day", func(r *rendering, p *view.Page) { r.fillDay(p, c.day(day), part) })
			if part == 0 {
				route.month = [2]time.Time{day, agenda.Day(day, 1)}
			}
		}
	}
}

// fillDay shows a day's last part on any further page that the day once needed.
func (r *rendering) fillDay(p *view.Page, day *calendarDay, part int) {
	part = min(part, len(day.parts)-1)
	v, shown := r.startCalendar(p, day.date), r.eventDay(day)
	p.Month, v.Cut = monthStart(day.date), true
	v.Weeks = r.grid(p.Month, r.eventDay)
	shown.Listed = r.cards(day.parts[part], day.date, shownEvents{})
	if part == 0 {
		shown.Ongoing = r.briefs(day.ongoing, day.date)
	}
	shown.Events = slices.Concat(shown.Ongoing, shown.Listed)
	v.Days = []view.EventDay{shown}
	p.Older, p.Newer = r.dayLink(agenda.Day(day.date, -1)), r.dayLink(agenda.Day(day.date, 1))
	if len(day.parts) == 1 {
		return
	}
	for i, list := range day.parts {
		from := list[0].Start
		if from.Before(day.date) {
			from = day.date
		}
		v.Parts = append(v.Parts, view.DayPart{From: from, Page: r.link(dayPath(day.date, i)), Current: i == part})
	}
	if part > 0 {
		p.Older, p.Number = v.Parts[part-1].Page, part+1
	}
	if part+1 < len(v.Parts) {
		p.Newer = v.Parts[part+1].Page
	}
}

// eventDay returns a day without its events.
func (r *rendering) eventDay(day *calendarDay) view.EventDay {
	return view.EventDay{
		Date: day.date, Anchor: dayAnchor(day.date), Page: r.dayLink(day.date), Today: day.date.Equal(r.calendar.today),
		Count: len(day.listed) + len(day.ongoing),
	}
}
