package planet

import (
	"context"
	"time"

	"github.com/vesper-planet/vesper/internal/selection/agenda"
)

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

// Events returns the occurrences that overlap [from, to), by start, less the cancelled ones.
// The warnings name the sources that are over a limit.
func (p *Planet) Events(ctx context.Context, from, to time.Time) (events []Event, warnings []string, err error) {
	c, err := p.catalog(ctx)
	if err != nil {
		return nil, nil, err
	}
	events = []Event{}
	all, refused := agenda.Expand(c, from, to, p.Config.Planet.Timezone)
	for _, refusal := range refused {
		warnings = append(warnings, refusal.String())
	}
	for _, o := range agenda.Merge(c, all) {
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
			Location: o.Location, Link: o.Link, Source: o.Item.Source.Name,
		}
		for _, source := range o.Sources() {
			e.Sources = append(e.Sources, source.Name)
		}
		events = append(events, e)
	}
	return events, warnings, nil
}
