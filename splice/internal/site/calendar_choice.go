package site

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/selection/agenda"
)

// A visitor's choice takes in events that the page does not have, so each group has a script with
// all of its own. They are scripts and not JSON because a page on disk may load nothing else.
// Their paths are relative to calendar/.

// A choice is a group or a category, as the list of them has it.
type choice struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Stem     string `json:"stem"`
	Category bool   `json:"category,omitempty"`
	Color    int    `json:"color"`
	Count    int    `json:"count"`
}

// A choiceEvent is one line. Its keys are short, since a group may have thousands.
type choiceEvent struct {
	Page  string `json:"p"`
	Title string `json:"t"`
	Venue string `json:"v"`
	When  string `json:"w"`
	Color int    `json:"c"`
	Start int64  `json:"s"`
	// First is its first day, and Last its last if that is another.
	First     string `json:"d"`
	Last      string `json:"l,omitempty"`
	Clock     string `json:"h,omitempty"` // its start, unless it takes whole days
	Cancelled bool   `json:"x,omitempty"`
	Over      bool   `json:"o,omitempty"` // it is not to come
}

type choiceEvents struct {
	Events []choiceEvent `json:"events"`
	// Days has the heading of each day on which one of them is first to be seen.
	Days map[string]string `json:"days"`
}

func inCalendar(path string) string { return strings.TrimPrefix(path, "calendar/") }

func calendarScript[T []choice | choiceEvents](data T) ([]byte, error) {
	text, err := json.Marshal(data)
	return fmt.Appendf(nil, "vesperCalendar(%s);\n", text), err
}

func (s *Site) addChoiceScripts() {
	c := s.calendar
	s.add("calendar/groups/index.js", c.sum, func(r *rendering) ([]byte, error) {
		choices := []choice{}
		for _, g := range c.groups.list {
			choices = append(choices, choice{g.id, g.name, inCalendar(g.stem), g.isCategory(), r.group(g).Color, c.count(g)})
		}
		return calendarScript(choices)
	})
	for _, g := range c.groups.list {
		s.add(g.stem+".js", c.pageDigest(), func(r *rendering) ([]byte, error) {
			data := choiceEvents{Events: []choiceEvent{}, Days: map[string]string{}}
			for _, o := range c.groups.events()[g] {
				data.Events = append(data.Events, r.choiceEvent(o))
				if day := c.dayShown(o); !day.Before(c.today) && data.Days[day.Format(time.DateOnly)] == "" {
					data.Days[day.Format(time.DateOnly)] = r.theme.Date("day", day)
				}
			}
			return calendarScript(data)
		})
	}
}

func (r *rendering) choiceEvent(o *agenda.Occurrence) choiceEvent {
	c := r.calendar
	e := choiceEvent{
		Page: inCalendar(c.eventPath(o, c.dayShown(o))), Title: titleOf(o), Venue: venueOf(o), When: r.theme.Hours(eventTimes(o)),
		Color: r.source(o.Item.Source).Color, Start: o.Start.Unix(), First: o.Start.Format(time.DateOnly),
		Cancelled: o.Cancelled, Over: !r.isComing(o),
	}
	if o.End.After(agenda.Day(o.Start, 1)) {
		e.Last = o.End.Add(-time.Second).Format(time.DateOnly)
	}
	if !o.AllDay {
		e.Clock = r.theme.Date("clock", o.Start)
	}
	return e
}
