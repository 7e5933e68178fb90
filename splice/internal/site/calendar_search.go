package site

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// addEventSearch adds the events' part of the search index, and returns its path, if there is one.
func (s *Site) addEventSearch() []string {
	c := s.calendar
	if c == nil {
		return nil
	}
	const path = "search/events.js"
	s.add(path, s.calendarDigest(c.from, c.to), func(*rendering) ([]byte, error) {
		rows := [][6]string{}
		for _, o := range c.searchable() {
			day := c.dayShown(o)
			rows = append(rows, [...]string{
				o.Name, monthPath(day) + "#" + anchor(o, "event"), o.Location, o.Item.Source.Name,
				day.Format(time.DateOnly), strings.Join(slices.Collect(o.Item.Tags()), ", "),
			})
		}
		data, err := json.Marshal(rows)
		return fmt.Appendf(nil, "vesperSearch(%s);\n", data), err
	})
	return []string{path}
}

// searchable returns one occurrence of each event that is not a post too: its next, or else its last.
// Those to come are first, and the cancelled ones last.
func (c *calendar) searchable() []*agenda.Occurrence {
	var coming, past, cancelled []*agenda.Occurrence
	for _, o := range c.merged() {
		switch {
		case !o.Item.Marks.Has(atomstore.CalendarOnly) || !o.Overlaps(c.from, c.to):
		case o.Cancelled:
			cancelled = append(cancelled, o)
		case o.Overlaps(c.today, c.to):
			coming = append(coming, o)
		default:
			past = append(past, o)
		}
	}
	slices.Reverse(past)
	type event struct {
		item *catalog.Item
		name string
	}
	seen := map[event]bool{}
	return slices.DeleteFunc(slices.Concat(coming, past, cancelled), func(o *agenda.Occurrence) bool {
		again := seen[event{o.Item, o.Name}]
		seen[event{o.Item, o.Name}] = true
		return again
	})
}
