package site

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

const calendarFile = "calendar.ics"

// addCalendarFiles adds calendar.ics, and the part of it that each group and category has.
func (s *Site) addCalendarFiles() {
	c := s.calendar
	s.add(calendarFile, c.sum, func(r *rendering) ([]byte, error) {
		items := c.items(c.merged())
		if c.refused != nil {
			r.used |= leftOutBit
		}
		return ical.Write(s.options.Name, items), nil
	})
	for _, g := range c.groups.list {
		s.add(g.file, c.sum, func(*rendering) ([]byte, error) {
			return ical.Write(s.fileName(g), c.items(c.groups.events()[g])), nil
		})
	}
}

// fileName returns what a calendar program calls a group's file.
func (s *Site) fileName(g *group) string {
	if g.isCategory() {
		return s.options.Name + ": " + g.name
	}
	return g.name
}

// subscription returns the ways to subscribe to a file.
func (r *rendering) subscription(path, name string) view.Subscription {
	v := view.Subscription{File: r.link(path), Address: r.URL(path), Webcal: r.webcal(path)}
	if v.Webcal != "" {
		v.Google = "https://calendar.google.com/calendar/r?cid=" + url.QueryEscape(string(v.Webcal))
		query := "/calendar/0/addfromweb?url=" + url.QueryEscape(v.Address) + "&name=" + strings.ReplaceAll(url.QueryEscape(name), "+", "%20")
		v.Outlook, v.Office = "https://outlook.live.com"+query, "https://outlook.office.com"+query
	}
	return v
}

// webcal returns the address at which to subscribe to a file, or "" if the planet has no link.
func (r *rendering) webcal(path string) template.URL {
	if _, rest, ok := strings.Cut(r.URL(path), "://"); ok {
		return template.URL("webcal://" + rest)
	}
	return ""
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
	return ical.Item{
		UID:   fmt.Sprintf("%x@vesper", xxh3.HashString128(o.Identity()).Bytes()),
		Start: o.Start, End: o.End, Stamp: o.Version.Seen,
		AllDay: o.AllDay, Cancelled: o.Cancelled,
		Title: o.Name, Description: c.text(o).whole, Location: o.Location, Link: o.Link,
		Categories: o.Categories(),
	}
}

// A plainText is a description for a calendar program.
type plainText struct{ whole, excerpt string }

func (c *calendar) text(o *agenda.Occurrence) *plainText {
	text, ok := c.texts.Load(o.Content.HTML)
	if !ok {
		whole := textWithLinks(o.Content.HTML)
		text = &plainText{whole, excerptWithLinks(whole)}
		c.texts.Store(o.Content.HTML, text)
	}
	return text.(*plainText)
}

// excerptWithLinks returns the start of a text, and the web addresses in the rest, since the one
// at which to join a meeting tends to come last. Of too many it keeps those nearest to either end.
func excerptWithLinks(text string) string {
	if len(text) <= ical.Excerpt {
		return text
	}
	cut := max(strings.LastIndexAny(text[:ical.Excerpt], " \n"), 0) // half an address would lead astray
	if cut == 0 && !strings.Contains(text[:ical.Excerpt], "http") {
		cut = ical.Excerpt
	}
	var links []string
	for _, found, rest := address.CutWeb(text[cut:]); found != "" && len(links) < 1000; _, found, rest = address.CutWeb(rest) {
		if !slices.Contains(links, found) {
			links = append(links, found)
		}
	}
	size := len(strings.Join(links, ""))
	for size > ical.ExcerptLinks {
		middle := (len(links) - 1) / 2
		size -= len(links[middle])
		links = slices.Delete(links, middle, middle+1)
	}
	return strings.Join(append([]string{strings.ToValidUTF8(text[:cut], "") + " …"}, links...), "\n")
}

// eventFile returns a calendar of one occurrence as a data: address. Files would be tens of thousands.
func (r *rendering) eventFile(o *agenda.Occurrence) template.URL {
	item, own := r.calendar.item(o), r.URL(permalink(o))
	item.Categories, item.Link = nil, cmp.Or(item.Link, own)
	// Some programs show no URL, so the text has an address too.
	item.Description = strings.TrimSpace(r.calendar.text(o).excerpt + "\n\n" + cmp.Or(own, item.Link))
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
