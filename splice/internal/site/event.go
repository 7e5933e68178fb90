package site

import (
	"cmp"
	"html"
	"html/template"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// anchor returns an id for an occurrence. Its role keeps apart the places where one page shows it.
func anchor(o *agenda.Occurrence, role string) string {
	sum := digest.Sum(o.Item.Key).Text(string(o.Item.Source.Key), o.Instance).Add(uint64(o.Start.Unix()))
	return role + "-" + strconv.FormatUint(uint64(sum)>>12, 36)
}

func (r *rendering) event(o *agenda.Occurrence, role string) *view.Event {
	v := &view.Event{
		Anchor:    anchor(o, role),
		Title:     template.HTML(cmp.Or(o.Title.HTML, html.EscapeString(cmp.Or(o.Name, o.Item.Source.Name)))),
		Location:  o.Location,
		Lang:      cmp.Or(o.Title.Lang, o.Content.Lang),
		Link:      cmp.Or(o.Link, r.link(pagePath(o.Item))),
		Start:     o.Start,
		End:       o.End,
		AllDay:    o.AllDay,
		Cancelled: o.Cancelled,
		Source:    r.source(o.Item.Source),
	}
	v.Sources = []*view.Source{v.Source}
	for _, source := range o.Also {
		v.Sources = append(v.Sources, r.source(source))
	}
	if o.AllDay && o.End.After(o.Start) {
		v.End = agenda.Day(o.End, -1)
	}
	v.MultiDay = o.End.After(agenda.Day(o.Start, 1))
	v.Description = template.HTML(o.Content.HTML)
	if strings.Contains(o.Content.HTML, ` id="`) { // each occurrence of a series repeats the text
		description, _ := sanitize.HTML(o.Content.HTML, sanitize.Options{IDPrefix: v.Anchor + "-", EmbedHosts: r.options.EmbedHosts})
		v.Description = template.HTML(description)
	}
	return v
}

// listedEvent returns an occurrence for a list, with a link to it in its month.
func (r *rendering) listedEvent(o *agenda.Occurrence, role string) *view.Event {
	v := r.event(o, role)
	shown := o.Start
	if shown.Before(r.calendar.today) {
		shown = r.calendar.today
	}
	v.Page = r.link(monthPath(shown)) + "#" + anchor(o, "event")
	return v
}

// gridEvent returns an occurrence for one of its days in a grid. Only the first has the description.
func (r *rendering) gridEvent(o *agenda.Occurrence, day time.Time, first bool) *view.Event {
	v := r.event(o, "event")
	v.Continued = o.Start.Before(day)
	if !first {
		v.Anchor, v.Description = v.Anchor+"-"+strconv.Itoa(day.Day()), ""
	}
	return v
}

// eventOf returns the event that a post announces: its next occurrence, or else its first.
func (r *rendering) eventOf(it *catalog.Item, e *atomstore.Entry) *view.Event {
	if e.Event == nil || r.calendar == nil {
		return nil
	}
	r.use(upcomingFact)
	c, zone := r.calendar, r.options.Zone
	found := agenda.Of(r.catalog, it, e, c.today, c.to, zone)
	if start := e.Event.Start.Wall; len(found) == 0 {
		found = agenda.Of(r.catalog, it, e, start.AddDate(0, 0, -2), start.AddDate(0, 0, 2), zone)
	}
	if len(found) == 0 {
		return nil
	}
	v := r.event(found[0], "announced")
	v.Description = ""
	if start := found[0].Start; !start.Before(c.from) && start.Before(c.to) {
		v.Page = r.link(monthPath(start))
	}
	return v
}
