package site

import (
	"cmp"
	"html"
	"html/template"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/display"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// anchor returns an id for an occurrence. Its role keeps apart the places where one page shows it.
func anchor(o *agenda.Occurrence, role string) string {
	sum := digest.Sum(o.Item.Key).Text(string(o.Item.Source.Key), o.Instance).Add(uint64(o.Start.Unix()))
	return role + "-" + strconv.FormatUint(uint64(sum)>>12, 36)
}

func (r *rendering) event(o *agenda.Occurrence, role string) *view.Event {
	v := &view.Event{
		Anchor:       anchor(o, role),
		Title:        template.HTML(cmp.Or(o.Title.HTML, html.EscapeString(cmp.Or(o.Name, o.Item.Source.Name)))),
		Location:     o.Location,
		LocationLink: locationLink(o.Location),
		Long:         o.Long(),
		Lang:         cmp.Or(o.Title.Lang, o.Content.Lang),
		Link:         cmp.Or(o.Link, r.link(pagePath(o.Item))),
		Start:        o.Start,
		End:          o.End,
		AllDay:       o.AllDay,
		Cancelled:    o.Cancelled,
		Source:       r.source(o.Item.Source),
	}
	for _, source := range o.Sources() {
		v.Sources, v.Groups = append(v.Sources, r.source(source)), strings.TrimPrefix(v.Groups+" "+groupID(source), " ")
		v.Link = cmp.Or(v.Link, source.Link)
	}
	if o.AllDay && o.End.After(o.Start) {
		v.End = agenda.Day(o.End, -1)
	}
	v.MultiDay = o.End.After(agenda.Day(o.Start, 1))
	return v
}

// fullEvent also has the description, and the event's own file.
func (r *rendering) fullEvent(o *agenda.Occurrence, role string) *view.Event {
	v := r.event(o, role)
	v.Description, v.File = r.description(o.Content.HTML, v.Anchor), r.eventFile(o)
	return v
}

// description gives a text ids of its own, since each occurrence of a series repeats it.
func (r *rendering) description(sanitized, anchor string) template.HTML {
	if strings.Contains(sanitized, ` id="`) {
		sanitized, _ = sanitize.HTML(sanitized, sanitize.Options{IDPrefix: anchor + "-", EmbedHosts: r.options.EmbedHosts})
	}
	return template.HTML(display.Body(sanitized))
}

// listedEvent returns an occurrence for a list, with a link to it in its month.
func (r *rendering) listedEvent(o *agenda.Occurrence, role string) *view.Event {
	v := r.fullEvent(o, role)
	v.Page = r.link(monthPath(r.calendar.dayShown(o))) + "#" + anchor(o, "event")
	return v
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
	c, zone := r.calendar, r.options.Zone
	found := agenda.Of(r.catalog, it, e, c.today, c.to, zone)
	if start := e.Event.Start.Wall; len(found) == 0 {
		found = agenda.Of(r.catalog, it, e, start.AddDate(0, 0, -2), start.AddDate(0, 0, 2), zone)
	}
	if len(found) == 0 {
		return nil
	}
	v := r.event(found[0], "announced")
	if start := found[0].Start; !start.Before(c.from) && start.Before(c.to) {
		v.Page = r.link(monthPath(start))
	}
	return v
}
