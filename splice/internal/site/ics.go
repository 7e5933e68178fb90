package site

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/sanitize"
)

// addCalendarFiles adds calendar.ics, and a file for each source with all that it lists.
func (s *Site) addCalendarFiles(sum digest.Sum) {
	c := s.calendar
	s.add("calendar.ics", sum, func(r *rendering) ([]byte, error) {
		items := c.items(c.merged())
		if c.refused != nil {
			r.used |= leftOutBit
		}
		return ical.Write(s.options.Name, items), nil
	})
	bySource := sync.OnceValue(func() map[*catalog.Source][]*agenda.Occurrence {
		lists := map[*catalog.Source][]*agenda.Occurrence{}
		for _, o := range c.all() {
			lists[o.Item.Source] = append(lists[o.Item.Source], o)
		}
		return lists
	})
	for _, source := range s.sources {
		if hasCalendar(source) {
			// Other sources count too: theirs may put the planet over its limit.
			s.add(s.looks[source.Rank].source.Calendar, sum, func(*rendering) ([]byte, error) {
				return ical.Write(source.Name, c.items(bySource()[source])), nil
			})
		}
	}
}

func (c *calendar) items(occurrences []*agenda.Occurrence) []ical.Item {
	items := make([]ical.Item, 0, len(occurrences))
	for _, o := range occurrences {
		if o.Overlaps(c.from, c.to) {
			items = append(items, c.item(o))
		}
	}
	return items
}

func (c *calendar) item(o *agenda.Occurrence) ical.Item {
	text, ok := c.texts.Load(o.Content.HTML)
	if !ok {
		text = textWithLinks(o.Content.HTML)
		c.texts.Store(o.Content.HTML, text)
	}
	item := ical.Item{
		UID:   fmt.Sprintf("%x@vesper", xxh3.HashString128(o.Identity()).Bytes()),
		Start: o.Start, End: o.End, Stamp: o.Version.Seen,
		AllDay: o.AllDay, Cancelled: o.Cancelled,
		Title: o.Name, Description: text.(string), Location: o.Location, Link: o.Link,
	}
	for _, category := range o.Entry.Categories {
		item.Categories = append(item.Categories, category.Name())
	}
	return item
}

// eventFile returns a calendar of one occurrence as a data: address. Files would be tens of
// thousands, and no run could name them without expanding every event.
func (r *rendering) eventFile(o *agenda.Occurrence) template.URL {
	item := r.calendar.item(o)
	if len(item.Description) > ical.Excerpt {
		cut := strings.LastIndexAny(item.Description[:ical.Excerpt], " \n") // half an address would lead astray
		if cut < 0 {
			cut = ical.Excerpt
		}
		item.Description = strings.ToValidUTF8(item.Description[:cut], "") + " …"
	}
	item.Categories, item.Link = nil, cmp.Or(item.Link, r.URL(monthPath(r.calendar.dayShown(o))))
	// Without a name, a calendar program adds the event to a calendar and does not start a new one.
	return template.URL("data:text/calendar;charset=utf-8," + url.PathEscape(string(ical.Write("", []ical.Item{item}))))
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
