package view

import (
	"html/template"
	"slices"
	"time"
)

// Calendar is the content of a calendar page.
type Calendar struct {
	// File is calendar.ics. Subscribe is its webcal: address, empty if the planet has no link.
	File      string
	Subscribe template.URL
	// Subscription is to the page's group, or else to the whole calendar.
	Subscription Subscription
	// Months are those that have a page, earliest first.
	Months []Month
	// Sources are those that have events or are calendars, by name. Groups are the same,
	// with more, and with those that spreadsheets name.
	Sources []*Source
	Groups  []Group
	// Categories are set on the page of groups, which GroupsPage leads to.
	Categories []Group
	GroupsPage string
	// Group is the subject of a group's or a category's page.
	Group *Group
	// Query narrows a page of the calendar to it, after a question mark.
	Query template.URL
	Today time.Time
	// Horizon is the day from which on events are left out, since they are too many. It is zero if none are.
	Horizon time.Time
	// TodayPage and WeekendPage lead to those days. The second is empty if the calendar ends before it.
	TodayPage, WeekendPage string
	// WeekPage leads to the week of the page's day, or else of today.
	WeekPage string

	// Agenda is what has not yet ended, by day, on the calendar page. An event that is under way
	// stands under today. More says that there is more than is listed, from the day Next on.
	Agenda []EventDay
	More   bool
	Next   EventDay

	// Weeks is the grid of the page's month, or of today's. Each has seven days, from the locale's
	// first weekday.
	Weeks [][]EventDay

	// Days are those that links lead to: all of a month or a week, a day alone, or the agenda's and the weekend's first.
	Days []EventDay
	// Ongoing are the long events that no day has Listed.
	Ongoing []*Event
	// Busy says that a month has too many events to read as one list.
	Busy bool
	// Cut says that it has too many for one page, so that each day has its own.
	Cut bool
	// Parts are the pages of a day that needs several.
	Parts []DayPart
	// Events are those of a finder, or the later ones of a group, which no day has.
	Events []*Event
}

// A Subscription is the ways to an .ics file. All but File are empty if the planet has no link.
type Subscription struct {
	File string
	// Address is the public one, to paste into a calendar program.
	Address string
	Webcal  template.URL
	// These lead to a service's own form: Google Calendar's, Outlook.com's and Microsoft 365's.
	Google, Outlook, Office string
}

// A DayPart is one of a day's pages. From is when its first event starts.
type DayPart struct {
	From    time.Time
	Page    string
	Current bool
}

// A Group is a source in the calendar, a group that a spreadsheet names, or a category.
type Group struct {
	*Source
	// ID is a short name, which Event.Groups uses.
	ID string
	// EventsPage lists its coming events. Count is their number, on the page of groups.
	EventsPage string
	Count      int
	// Subscribe is the webcal: address of its own file, empty if the planet has no link.
	Subscribe template.URL
}

// An EventDay is a day and what happens on it.
type EventDay struct {
	Date time.Time
	// Outside marks a day that only fills a week of the grid. It has no events.
	Outside bool
	Today   bool
	// Opening marks the day of a month to show first: today, or else the first with events.
	Opening bool
	// Anchor is an id for the day's element, and Page leads to the day's own page or to it on its month's.
	Anchor, Page string
	// Ongoing are the long events that began on an earlier day, Listed the others, and Events both.
	Events, Listed, Ongoing []*Event
	// Count is the number of all its events, also where the page has none of them.
	// Omitted is the number for which the page had no room.
	Count, Omitted int
}

// First returns up to n of the day's Listed events.
func (d EventDay) First(n int) []*Event { return d.Listed[:min(max(n, 0), len(d.Listed))] }

// Beyond returns how many Listed events First leaves out.
func (d EventDay) Beyond(n int) int { return len(d.Listed) - len(d.First(n)) }

// Night is how long after midnight an event still belongs to the evening before.
const Night = 6 * time.Hour

// Peek returns up to n events that give an idea of the day. Those of the night before, and the
// Ongoing ones, come last.
func (d EventDay) Peek(n int) []*Event {
	var own, lastNight []*Event
	for _, e := range d.Listed {
		if e.Continued && !e.AllDay && e.End.Before(d.Date.Add(Night)) {
			lastNight = append(lastNight, e)
		} else {
			own = append(own, e)
		}
	}
	all := slices.Concat(own, lastNight, d.Ongoing)
	return all[:min(max(n, 0), len(all))]
}

// BeyondPeek returns how many events Peek leaves out.
func (d EventDay) BeyondPeek(n int) int { return len(d.Listed) + len(d.Ongoing) - len(d.Peek(n)) }

// An Event is one occurrence.
type Event struct {
	// Anchor is an id for the event's element, unique on the page.
	Anchor string
	Title  template.HTML
	// Description is empty on the later days of a Long event, and on pages of lines.
	Description    template.HTML
	Location, Lang string
	// Name is the title as text. Venue is the start of the location, or else the group's name.
	Name, Venue string
	// Link is the original, or else its source's site. Page leads to the event in full.
	// Either may be empty.
	Link, Page string

	// End equals Start if the event has no length. For a whole day it is the last day, not the next.
	Start, End time.Time
	AllDay     bool
	// MultiDay says that it ends on another day, and Continued that it began on an earlier one.
	MultiDay, Continued bool
	// Long says that it runs for more than a week.
	Long      bool
	Cancelled bool

	// Source is the first of Sources, which all list this event.
	Source  *Source
	Sources []*Source

	EventDetails
}

// EventDetails are worked out for the templates that ask.
type EventDetails interface {
	// LocationLink is the web address in Location, if it has one.
	LocationLink() string
	// File is a data: address with this event alone, to add to one's own calendar.
	File() template.URL
	// Permalink leads to the event wherever it is moved. It is empty outside the calendar's months.
	Permalink() string
	// Credits are the groups to name, and Groups holds the IDs of all that it is in, with spaces between.
	Credits() []*Group
	Groups() string
	// Tags are its categories.
	Tags() []Tag
}
