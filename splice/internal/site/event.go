package site

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/pictures"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/display"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// eventID is a short name for an occurrence, which stays when it is edited or moved.
func eventID(o *agenda.Occurrence) string {
	return fmt.Sprintf("%012x", xxh3.HashString(o.Identity())>>16)
}

// anchor returns an id for an occurrence. Its role keeps apart the places where one page shows it.
func anchor(o *agenda.Occurrence, role string) string { return role + "-" + eventID(o) }

// titleOf returns an occurrence's title as text.
func titleOf(o *agenda.Occurrence) string { return cmp.Or(o.Name, o.Item.Source.Name) }

// venueOf returns the name with which a location starts, or else that of the group.
func venueOf(o *agenda.Occurrence) string {
	venue, _, _ := strings.Cut(o.Location, ",")
	if len(venue) > 80 || strings.Contains(venue, "://") {
		venue = ""
	}
	return cmp.Or(venue, o.Group(), o.Item.Source.Name)
}

// eventTimes returns an occurrence with no more than when it is.
func eventTimes(o *agenda.Occurrence) *view.Event {
	v := &view.Event{Start: o.Start, End: o.End, AllDay: o.AllDay, Long: o.Long(), MultiDay: o.End.After(agenda.Day(o.Start, 1))}
	if o.AllDay && o.End.After(o.Start) {
		v.End = agenda.Day(o.End, -1)
	}
	return v
}

// event returns an occurrence without its description.
func (r *rendering) event(o *agenda.Occurrence, role string) *view.Event {
	v := eventTimes(o)
	v.Anchor, v.Name, v.Venue = anchor(o, role), titleOf(o), venueOf(o)
	v.Title = template.HTML(cmp.Or(o.Title.HTML, html.EscapeString(v.Name)))
	v.Location, v.Lang, v.Cancelled = o.Location, cmp.Or(o.Title.Lang, o.Content.Lang), o.Cancelled
	v.Link, v.Source = cmp.Or(o.Link, r.link(pagePath(o.Item))), r.source(o.Item.Source)
	for _, source := range o.Sources() {
		v.Sources, v.Link = append(v.Sources, r.source(source)), cmp.Or(v.Link, source.Link)
	}
	v.EventDetails = eventDetails{r, o}
	return v
}

// eventDetails works out what most places that show an event do not ask for.
type eventDetails struct {
	r *rendering
	o *agenda.Occurrence
}

func (d eventDetails) File() template.URL   { return d.r.eventFile(d.o) }
func (d eventDetails) LocationLink() string { return locationLink(d.o.Location) }

func (d eventDetails) Permalink() string {
	if c := d.r.calendar; !d.o.Overlaps(c.months[0], c.end()) {
		return ""
	}
	return d.r.link(permalink(d.o))
}

func (d eventDetails) Groups() string {
	var ids []string
	for _, g := range d.r.calendar.groups.of(d.o) {
		if !g.isCategory() {
			ids = append(ids, g.id)
		}
	}
	return strings.Join(ids, " ")
}

func (d eventDetails) Credits() (credits []*view.Group) {
	for _, listed := range d.o.Listings() {
		if g := d.r.calendar.groups.credited(listed.Item); g != nil && !slices.Contains(credits, d.r.group(g)) {
			credits = append(credits, d.r.group(g))
		}
	}
	return credits
}

func (d eventDetails) Tags() (tags []view.Tag) {
	for _, g := range d.r.calendar.groups.of(d.o) {
		if g.isCategory() && len(tags) < maxTagsShown {
			tags = append(tags, view.Tag{Name: g.name, Page: d.r.link(g.page()), Root: d.r.root, Planet: &d.r.planet})
		}
	}
	return tags
}

// brief returns an occurrence as it stands on a day, with a link to it in full.
func (r *rendering) brief(o *agenda.Occurrence, role string, day time.Time) *view.Event {
	v := r.event(o, role)
	v.Page, v.Continued = r.link(r.calendar.eventPath(o, day)), o.Start.Before(agenda.Day(day, 0))
	return v
}

func (r *rendering) briefs(list []*agenda.Occurrence, day time.Time) (events []*view.Event) {
	for _, o := range list {
		events = append(events, r.brief(o, "brief-"+strconv.Itoa(r.calendar.dayNumber(day)), day))
	}
	return events
}

// fullEvent also has the description.
func (r *rendering) fullEvent(o *agenda.Occurrence, role string, day time.Time) *view.Event {
	v := r.brief(o, role, day)
	if v.Description = r.description(o.Content.HTML, v.Anchor); o.Item.Source.CopyImages {
		v.Description = template.HTML(pictures.Replace(string(v.Description), pictures.None))
	}
	return v
}

// shownEvents are those that a page already has in full.
type shownEvents map[*agenda.Occurrence]bool

// cards returns a day's occurrences in full. Links lead to the first that a page has of each.
func (r *rendering) cards(list []*agenda.Occurrence, day time.Time, seen shownEvents) (events []*view.Event) {
	for _, o := range list {
		role := "event"
		if seen[o] {
			role = "again-" + strconv.Itoa(day.Day())
		}
		events, seen[o] = append(events, r.fullEvent(o, role, day)), true
	}
	return events
}

// description gives a text ids of its own, since each occurrence of a series repeats it.
func (r *rendering) description(sanitized, anchor string) template.HTML {
	if strings.Contains(sanitized, ` id="`) {
		sanitized, _ = sanitize.HTML(sanitized, sanitize.Options{IDPrefix: anchor + "-", EmbedHosts: r.options.EmbedHosts})
	}
	return template.HTML(display.Body(sanitized))
}

// dayShown returns the time in an occurrence that is nearest to today.
func (c *calendar) dayShown(o *agenda.Occurrence) time.Time {
	switch {
	case !o.Start.Before(c.today) || !o.End.After(o.Start):
		return o.Start
	case o.End.After(c.today):
		return c.today
	}
	return o.End.Add(-time.Second)
}

var (
	capitalScheme = regexp.MustCompile(`(?i)https?://`)
	// bareAddress finds "www.example.org" and "meet.example.org/room", but not "St.Mary/Hall".
	bareAddress = regexp.MustCompile(`(^| )(www\.|(?:[a-z0-9-]+\.)+[a-z]{2,}/\S)`)
)

// locationLink returns the first web address in a location, or "".
func locationLink(location string) string {
	if strings.Contains(location, "://") {
		location = capitalScheme.ReplaceAllStringFunc(location, strings.ToLower)
	} else {
		location = bareAddress.ReplaceAllString(location, "${1}https://$2")
	}
	if _, link, _ := address.CutWeb(location); link != "" {
		return sanitize.URL(link, "")
	}
	return ""
}

// eventOf returns the event that a post announces: its next occurrence, or else its first.
func (r *rendering) eventOf(it *catalog.Item, e *atomstore.Entry) *view.Event {
	if e.Event == nil || r.calendar == nil {
		return nil
	}
	r.use(upcomingFact)
	c, zone := r.calendar, r.options.Timezone
	found := agenda.Of(r.catalog, it, e, c.today, c.to, zone)
	if start := e.Event.Start.Wall; len(found) == 0 {
		found = agenda.Of(r.catalog, it, e, start.AddDate(0, 0, -2), start.AddDate(0, 0, 2), zone)
	}
	if len(found) == 0 {
		return nil
	}
	o := found[0]
	if !o.Overlaps(c.from, c.to) {
		return r.event(o, "announced")
	}
	// Another source may have moved it, or called it off.
	if shown := c.byCopy()[listing{it.Row, o.Instance}]; shown != nil {
		return r.brief(shown, "announced", c.dayShown(shown))
	}
	return r.event(o, "announced")
}
