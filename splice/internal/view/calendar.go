package view

import (
	"html/template"
	"time"
)

// Calendar is the content of a calendar page.
type Calendar struct {
	// File is calendar.ics. Subscribe is its webcal: address, empty if the planet has no link.
	File      string
	Subscribe template.URL
	// Months are those that have a page, earliest first.
	Months []Month
	// Sources are those that have events or are calendars, by name. Groups are the same, with more.
	Sources []*Source
	Groups  []Group
	Today   time.Time
	// TodayPage and WeekendPage lead to those days. The second is empty if the calendar ends before it.
	TodayPage, WeekendPage string

	// Agenda is what has not yet ended, by day, on the calendar page. An event that is under way
	// stands under today. More says that there is more than is listed, from the day Next on.
	Agenda []EventDay
	More   bool
	Next   EventDay

	// Weeks is the grid of the page's month, or of today's. Each has seven days, from the locale's
	// first weekday.
	Weeks [][]EventDay

	// Days are those that links lead to: all of a month, or the agenda's and the weekend's first.
	Days []EventDay
	// Ongoing are the long events that no day has Listed.
	Ongoing []*Event
	// Busy says that a month has too many events to read as one list.
	Busy bool
}

// A Group is a source in the calendar.
type Group struct {
	*Source
	// ID is a short name, which Event.Groups uses.
	ID string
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
	// Anchor is an id for the day's element, and Page leads to that on its month's page.
	Anchor, Page string
	// Events are all of the day's. Listed leaves out those that are among Calendar.Ongoing.
	Events, Listed []*Event
}

// First returns up to n of the day's Listed events.
func (d EventDay) First(n int) []*Event { return d.Listed[:min(max(n, 0), len(d.Listed))] }

// Beyond returns how many Listed events First leaves out.
func (d EventDay) Beyond(n int) int { return len(d.Listed) - len(d.First(n)) }

// An Event is one occurrence.
type Event struct {
	// Anchor is an id for the event's element, unique on the page.
	Anchor string
	Title  template.HTML
	// Description is empty on the later days of a Long event.
	Description    template.HTML
	Location, Lang string
	// LocationLink is the web address in Location, if it has one.
	LocationLink string
	// Link is the original, or else its source's site. Page leads to the event on its month's page.
	// Either may be empty.
	Link, Page string
	// File is a data: address with this event alone, to add to one's own calendar.
	File template.URL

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
	// Groups holds their Group IDs, with spaces between.
	Groups string
}
