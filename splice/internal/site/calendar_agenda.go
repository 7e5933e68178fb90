package site

import (
	"math"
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

// Upcoming has each event's next date, so that a daily one does not crowd out the rest. If there
// is room, it has the long events that are under way, the first to close first, and then further dates.
func (r *rendering) Upcoming() []*view.Event {
	r.use(upcomingFact)
	if r.calendar == nil {
		return nil
	}
	type series struct{ title, place string }
	var next, ongoing, again []*agenda.Occurrence
	seen := map[series]bool{}
	for _, o := range r.calendar.merged() {
		switch {
		case len(next) == upcomingEvents || o.Cancelled || !r.isComing(o):
		case o.Long() && o.Start.Before(r.calendar.today):
			ongoing = append(ongoing, o)
		case seen[series{titleOf(o), venueOf(o)}]:
			again = append(again, o)
		default:
			next, seen[series{titleOf(o), venueOf(o)}] = append(next, o), true
		}
	}
	slices.SortStableFunc(ongoing, func(a, b *agenda.Occurrence) int { return a.End.Compare(b.End) })
	ongoing = ongoing[:min(len(ongoing), upcomingEvents-len(next))]
	next = append(next, again[:min(len(again), upcomingEvents-len(next)-len(ongoing))]...)
	slices.SortStableFunc(next, func(a, b *agenda.Occurrence) int { return a.Start.Compare(b.Start) })
	var events []*view.Event
	for _, o := range slices.Concat(next, ongoing) {
		events = append(events, r.fullEvent(o, "next", r.calendar.dayShown(o)))
	}
	return events
}

// coming returns those of some occurrences that have not ended.
func (r *rendering) coming(list []*agenda.Occurrence) []*agenda.Occurrence {
	return slices.DeleteFunc(slices.Clone(list), func(o *agenda.Occurrence) bool { return !r.isComing(o) })
}

// fillAgenda lists what has not ended, to the end of the day on which there are enough events, and
// at least of the weekend. It stops short of that, also within a day, when the page is full.
func (r *rendering) fillAgenda(v *view.Calendar) {
	c, inGrid, seen := r.calendar, shownEvents{}, shownEvents{}
	v.Weeks = r.grid(monthStart(c.today), func(day *calendarDay) view.EventDay { return r.wholeDay(day, inGrid) })
	v.Ongoing = r.cards(r.coming(c.day(c.today).ongoing), c.today, seen)
	weekend, monday := c.weekend()
	count, budget := 0, pageBudget
	if !r.theme.CutsMonths() { // then it knows of no day that is incomplete
		budget = math.MaxInt
	}
	for _, day := range c.between(c.today, c.to) {
		shown, listed, ongoing := r.eventDay(&day), r.coming(day.listed), r.coming(day.ongoing)
		linked := day.date.Equal(weekend) && !c.isCut(weekend) // a link leads here, even if nothing is planned
		if len(listed) == 0 && !linked && (!shown.Today || len(ongoing) == 0) {
			continue
		}
		if full := budget < 0 || count >= agendaEvents && (!day.date.Before(monday) || c.isCut(weekend)); full && !linked {
			if !v.More {
				v.More, v.Next = true, shown
			}
			if day.date.After(weekend) {
				break
			}
			continue
		}
		shown.Listed = r.cards(listed[:fitting(listed, c.cardSize, &budget)], day.date, seen)
		shown.Ongoing = r.briefs(ongoing[:fitting(ongoing, briefSize, &budget)], day.date)
		shown.Omitted = len(listed) + len(ongoing) - len(shown.Listed) - len(shown.Ongoing)
		if shown.Events, count = shown.Listed, count+len(listed); shown.Today {
			shown.Events = slices.Concat(v.Ongoing, shown.Listed)
		}
		if v.Days = append(v.Days, shown); len(shown.Events)+shown.Omitted > 0 {
			v.Agenda = append(v.Agenda, shown)
		}
	}
}
