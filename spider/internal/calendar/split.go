package calendar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/problem"
)

const maxEvents = 50_000

// A component is the properties of a VEVENT, or of a VTIMEZONE's STANDARD or DAYLIGHT.
type component []property

// get returns the first property of a name, or the zero property.
func (c component) get(name string) property {
	for _, p := range c {
		if p.name == name {
			return p
		}
	}
	return property{}
}

// A file is a document taken apart. It may hold several calendars.
type file struct {
	name, link string // of the first calendar that has them
	events     []*event
	// strays counts the ends of events that had no beginning.
	strays int
}

// eventProperties lists the properties that RFC 5545 and RFC 7986 allow in an event, and a few
// others, and says whether each is read.
var eventProperties = map[string]bool{
	"UID": true, "SEQUENCE": true, "RECURRENCE-ID": true, "CREATED": true, "LAST-MODIFIED": true,
	"DTSTART": true, "DTEND": true, "DURATION": true, "RRULE": true, "RDATE": true, "EXRULE": true, "EXDATE": true,
	"SUMMARY": true, "DESCRIPTION": true, "X-ALT-DESC": true, "LOCATION": true, "URL": true,
	"CATEGORIES": true, "ORGANIZER": true, "STATUS": true, "CLASS": true,
	"STYLED-DESCRIPTION": true, "X-APPLE-STRUCTURED-LOCATION": true, "X-MICROSOFT-CDO-BUSYSTATUS": true,
	"X-MICROSOFT-CDO-ALLDAYEVENT": true, "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT": true, "X-FUNAMBOL-ALLDAY": true,

	"DTSTAMP": false, "GEO": false, "PRIORITY": false, "TRANSP": false, "ATTACH": false, "ATTENDEE": false,
	"COMMENT": false, "CONTACT": false, "REQUEST-STATUS": false, "RELATED-TO": false, "RESOURCES": false,
	"COLOR": false, "IMAGE": false, "CONFERENCE": false,
}

// A splitter sorts lines into components. It forgives a missing END of anything but a calendar.
type splitter struct {
	file
	zones  *zones // of the current calendar
	method string // likewise
	inside string // "VEVENT", "VTIMEZONE", or "" for the calendar itself
	// skipping is the name of the component, such as VALARM, whose lines are being passed over.
	skipping string
	open     bool // whether END:VCALENDAR is still to come

	props     component
	zoneName  string
	zoneParts []component
	// runOn holds a description and the lines after it that should have been folded into it.
	runOn []string
}

func split(doc string) (*file, error) {
	s := splitter{zones: newZones(), open: true}
	last := ""
	for line := range lines(doc) {
		last = line
		switch p := parseLine(line); {
		case p.name == "BEGIN":
			s.begin(p.word())
		case p.name == "END":
			s.end(p.word())
		case s.skipping != "":
		case s.inside == "VEVENT":
			s.eventLine(p, line)
		case s.inside == "VTIMEZONE":
			s.zoneLine(p)
		default:
			s.calendarLine(p)
		}
		if len(s.events) > maxEvents {
			return nil, fmt.Errorf("the calendar has more than %d events", maxEvents)
		}
	}
	if s.open || strings.HasPrefix(beginning, strings.ToUpper(last)) {
		return nil, problem.Errorf("calendar_cut", "the calendar is cut off: it does not end with END:VCALENDAR")
	}
	return &s.file, nil
}

func (s *splitter) begin(name string) {
	switch {
	case name == "VCALENDAR":
		s.close()
		s.zones, s.method, s.open = newZones(), "", true
	case name == "VEVENT" || name == "VTIMEZONE":
		s.close()
		s.inside, s.open = name, true
	case s.inside == "VTIMEZONE" && (name == "STANDARD" || name == "DAYLIGHT"):
		s.zoneParts = append(s.zoneParts, nil)
	case s.skipping == "":
		s.skipping = name
	}
}

func (s *splitter) end(name string) {
	switch {
	// Caching plugins append an HTML comment, not always on a line of its own.
	case strings.HasPrefix(name, "VCALENDAR"):
		s.close()
		s.open = false
	case name == s.inside:
		s.close()
	case name == s.skipping:
		s.skipping = ""
	case name == "VEVENT":
		s.strays++
	}
}

func (s *splitter) close() {
	switch s.inside {
	case "VEVENT":
		s.joinRunOn()
		if s.method == "CANCEL" {
			s.props = slices.Insert(s.props, 0, property{name: "STATUS", value: "CANCELLED"})
		}
		s.events = append(s.events, newEvent(slices.Clone(s.props), s.zones))
	case "VTIMEZONE":
		s.zones.defined[s.zoneName] = s.zoneParts
	}
	s.inside, s.skipping, s.props, s.zoneName, s.zoneParts = "", "", s.props[:0], "", nil
}

func (s *splitter) eventLine(p property, line string) {
	read, standard := eventProperties[p.name]
	if s.runOn != nil && !standard && !strings.HasPrefix(p.name, "X-") && (p.name == "" || !strings.HasPrefix(line, p.name)) {
		s.runOn = append(s.runOn, line)
		return
	}
	s.joinRunOn()
	if read && (strings.TrimSpace(p.value) != "" || p.param("ALTREP") != "") {
		s.props = append(s.props, p)
		if p.name == "DESCRIPTION" {
			s.runOn = []string{p.value}
		}
	}
}

func (s *splitter) joinRunOn() {
	if len(s.runOn) > 1 {
		s.props[len(s.props)-1].value = strings.Join(s.runOn, "\n")
	}
	s.runOn = nil
}

func (s *splitter) zoneLine(p property) {
	if p.name == "TZID" {
		s.zoneName = strings.Trim(p.text(), `"`)
	} else if last := len(s.zoneParts) - 1; last >= 0 {
		s.zoneParts[last] = append(s.zoneParts[last], p)
	}
}

func (s *splitter) calendarLine(p property) {
	switch {
	case p.name == "METHOD":
		s.method = p.word()
	case p.name == "X-WR-TIMEZONE":
		s.zones.floating = p.text()
	case (p.name == "X-WR-CALNAME" || p.name == "NAME") && s.name == "":
		s.name = p.text()
	case (p.name == "URL" || p.name == "X-ORIGINAL-URL") && s.link == "":
		s.link = p.text()
	}
}
