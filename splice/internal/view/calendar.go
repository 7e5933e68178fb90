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
	// Sources are those that have events, by name.
	Sources []*Source
	Today   time.Time

	// Agenda is what is coming up, by day, on the calendar page. An event that is under way
	// stands under today. More says that there is more than is listed.
	Agenda []EventDay
	More   bool

	// Weeks is the grid of a month page. Each has seven days, from the locale's first weekday.
	Weeks [][]EventDay
}

// An EventDay is a day and what happens on it.
type EventDay struct {
	Date time.Time
	// Outside marks a day that only fills a week of the grid. It has no events.
	Outside bool
	Today   bool
	Events  []*Event
}

// An Event is one occurrence.
type Event struct {
	// Anchor is an id for the event's element, unique on the page.
	Anchor string
	Title  template.HTML
	// Description is empty on the later days of an event that lasts several.
	Description    template.HTML
	Location, Lang string
	// Link is the original, and Page leads to the event in its month's grid. Either may be empty.
	Link, Page string

	// End equals Start if the event has no length. For a whole day it is the last day, not the next.
	Start, End time.Time
	AllDay     bool
	// MultiDay says that it ends on another day, and Continued that it began on an earlier one.
	MultiDay, Continued bool
	Cancelled           bool

	// Source is the first of Sources, which all list this event.
	Source  *Source
	Sources []*Source
}
