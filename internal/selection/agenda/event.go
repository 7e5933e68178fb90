package agenda

import "time"

// An Event is one occurrence. Its JSON is promised to scripts.
type Event struct {
	UID   string `json:"uid"`
	Title string `json:"title"`
	// Start and End are RFC 3339 times, or dates if AllDay is set. End is exclusive.
	Start    string `json:"start"`
	End      string `json:"end"`
	AllDay   bool   `json:"all_day"`
	Location string `json:"location"`
	Link     string `json:"link"`
	// Source is the name of the first of Sources, which all list the event.
	Source  string   `json:"source"`
	Sources []string `json:"sources"`
}

// Events returns the occurrences that are not cancelled. The result is never nil.
func Events(merged []*Occurrence) []Event {
	events := []Event{}
	for _, o := range merged {
		if o.Cancelled {
			continue
		}
		layout := time.RFC3339
		if o.AllDay {
			layout = time.DateOnly
		}
		e := Event{
			UID: o.UID, Title: o.Name,
			Start: o.Start.Format(layout), End: o.End.Format(layout), AllDay: o.AllDay,
			Location: o.Location, Link: o.Link, Sources: o.CreditNames(),
		}
		e.Source = e.Sources[0]
		events = append(events, e)
	}
	return events
}
