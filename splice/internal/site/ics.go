package site

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// addCalendarFiles adds calendar.ics, and a file for each source with all that it lists.
func (s *Site) addCalendarFiles(sum digest.Sum) {
	c := s.calendar
	var descriptions sync.Map // HTML to its text
	s.add("calendar.ics", sum, func(*rendering) ([]byte, error) {
		return ical.Write(s.options.Name, s.icalItems(c.merged(), &descriptions)), nil
	})
	bySource := sync.OnceValue(func() map[*catalog.Source][]*agenda.Occurrence {
		lists := map[*catalog.Source][]*agenda.Occurrence{}
		for _, o := range c.all() {
			lists[o.Item.Source] = append(lists[o.Item.Source], o)
		}
		return lists
	})
	for _, source := range s.sources {
		if len(source.Events) > 0 {
			sum := s.sum(source.Events).Add(uint64(c.today.Unix())).Add(uint64(s.catalog.HideDigest()))
			s.add(s.looks[source.Rank].source.Calendar, sum, func(*rendering) ([]byte, error) {
				return ical.Write(source.Name, s.icalItems(bySource()[source], &descriptions)), nil
			})
		}
	}
}

// addEmptyCalendar keeps calendar.ics while the planet's calendars list nothing. If the file went,
// subscribers would get errors, and keep the events that it had last.
func (s *Site) addEmptyCalendar() {
	if slices.ContainsFunc(s.sources, func(source *catalog.Source) bool { return source.State.Kind == state.Calendar }) {
		s.add("calendar.ics", 0, func(*rendering) ([]byte, error) { return ical.Write(s.options.Name, nil), nil })
	}
}

func (s *Site) icalItems(occurrences []*agenda.Occurrence, descriptions *sync.Map) []ical.Item {
	items := make([]ical.Item, 0, len(occurrences))
	taken := make(map[string]bool, len(occurrences))
	for _, o := range occurrences {
		if !o.Overlaps(s.calendar.from, s.calendar.to) {
			continue
		}
		description, ok := descriptions.Load(o.Content.HTML)
		if !ok {
			description = textWithLinks(o.Content.HTML)
			descriptions.Store(o.Content.HTML, description)
		}
		item := ical.Item{
			UID:   uid(o, taken),
			Start: o.Start, End: o.End, Stamp: o.Entry.Updated,
			AllDay: o.AllDay, Cancelled: o.Cancelled,
			Title: o.Name, Description: description.(string), Location: o.Location, Link: o.Link,
		}
		for _, c := range o.Entry.Categories {
			item.Categories = append(item.Categories, c.Name())
		}
		items = append(items, item)
	}
	return items
}

// uid returns a lasting id for an occurrence that is not yet taken.
func uid(o *agenda.Occurrence, taken map[string]bool) string {
	name := o.Identity()
	for {
		id := fmt.Sprintf("%x@vesper", xxh3.HashString128(name).Bytes())
		if !taken[id] {
			taken[id] = true
			return id
		}
		name += "\n" + string(o.Item.Source.Key)
	}
}

var (
	lineEnd = regexp.MustCompile(`<br/?>|</(p|li|div|h[1-6]|tr|blockquote|pre)>`)
	link    = regexp.MustCompile(`<a [^>]*?href="(http[^"]*)"[^>]*>([^<]*)</a>`)
)

// textWithLinks returns sanitized HTML as text, with its line breaks, and the addresses of its links:
// a calendar entry that says "join here" is no use without them.
func textWithLinks(html string) string {
	if !strings.Contains(html, "<") {
		return sanitize.Text(html)
	}
	html = link.ReplaceAllStringFunc(html, func(a string) string {
		parts := link.FindStringSubmatch(a)
		if href, text := parts[1], parts[2]; text != "" && !strings.Contains(href, text) {
			return text + " (" + href + ")"
		}
		return parts[1]
	})
	var lines []string
	for _, line := range lineEnd.Split(html, -1) {
		if line = sanitize.Text(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}
