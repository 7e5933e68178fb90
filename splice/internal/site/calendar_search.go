package site

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/search"
)

// datesOfSeries is how many of its dates a result shows.
const datesOfSeries = 6

// addEventSearch adds the events' segment of the search index, if there is a calendar.
func (s *Site) addEventSearch() []search.Listing {
	c := s.calendar
	if c == nil {
		return nil
	}
	about := 0
	for _, it := range s.front.Events {
		if it.MayOccur(c.from, c.to) {
			about++
		}
	}
	sum := c.pageDigest().Add(uint64(s.sum(s.front.Events)))
	listing := s.addSegment(search.Whole("events", about), eventDocuments{s, sync.OnceValue(s.searchedSeries)}, []digest.Sum{sum})
	listing.First, listing.Last = c.from.Year(), c.to.Year()
	return []search.Listing{listing}
}

// A series is the occurrences that have one name, of one event or of one source and place, in order.
// Next is the first that has not ended, or else the last.
type series struct {
	all  []*agenda.Occurrence
	next int
}

// searchedSeries returns the events that a search finds: those to come, the next first, and then
// those that are over, the last first.
func (s *Site) searchedSeries() []*series {
	type event struct {
		row         *index.Row
		source      *catalog.Source
		name, place string
	}
	c, byEvent, inFront := s.calendar, map[event]*series{}, map[*index.Row]bool{}
	for _, it := range s.front.Events {
		inFront[it.Row] = true
	}
	var found []*series
	for _, o := range c.merged() {
		// A post that announces an event is found as the post.
		isOnlyPost := !o.Item.Marks.Has(atomstore.CalendarOnly) && len(o.Copies) == 0 && !o.Cancelled
		if isOnlyPost || !o.Overlaps(c.from, c.to) || !slices.ContainsFunc(o.Listings(), func(l *agenda.Occurrence) bool { return inFront[l.Item.Row] }) {
			continue
		}
		// Many calendars list each date of a series as an event of its own.
		same, alike := event{row: o.Item.Row, name: o.Name}, event{source: o.Item.Source, name: o.Name, place: o.Location}
		e := cmp.Or(byEvent[same], byEvent[alike])
		if e == nil {
			e = new(series)
			found = append(found, e)
		}
		byEvent[same], byEvent[alike] = e, e
		if len(e.all) > 0 && !e.all[e.next].Overlaps(c.today, c.to) {
			e.next = len(e.all)
		}
		e.all = append(e.all, o)
	}
	distance := func(e *series) int64 {
		o := e.all[e.next]
		if o.Overlaps(c.today, c.to) {
			return o.Start.Unix()
		}
		return c.to.Unix() + c.today.Unix() - o.Start.Unix()
	}
	slices.SortStableFunc(found, func(a, b *series) int { return cmp.Compare(distance(a), distance(b)) })
	return found
}

// eventDocuments are the events that a site's search finds.
type eventDocuments struct {
	*Site
	series func() []*series
}

func (s eventDocuments) Len() int { return len(s.series()) }

func (s eventDocuments) Document(i int) *search.Document {
	e := s.series()[i]
	next := e.all[e.next]
	d := &search.Document{Text: catalog.Text{Title: next.Name, Body: sanitize.Text(next.Content.HTML)}}
	d.IsOver = !next.Overlaps(s.calendar.today, s.calendar.to)
	d.Card = search.Card{
		Headline: cmp.Or(next.Name, next.Item.Source.Name), Link: s.calendar.eventPath(next, s.calendar.dayShown(next)),
		Lang: cmp.Or(next.Title.Lang, next.Content.Lang), Place: next.Location, IsEvent: true, More: len(e.all)-e.next > datesOfSeries,
	}
	for _, o := range e.all[e.next:min(len(e.all), e.next+datesOfSeries)] {
		date := search.Date{At: o.Start.Format("2006-01-02T15:04"), Cancelled: o.Cancelled}
		if o.AllDay {
			date.At = o.Start.Format(time.DateOnly)
		}
		d.Dates = append(d.Dates, date)
	}
	var by, aside []string
	for _, o := range e.all {
		d.Years = appendNew(d.Years, o.Start.Year())
		for _, credit := range o.Credits() {
			by, d.SourceIDs = appendNew(by, credit.Name()), appendNew(d.SourceIDs, groupID(credit.Source))
			d.Labels = appendNew(d.Labels, credit.Source.Name, credit.Name())
		}
		d.Labels = appendNew(d.Labels, o.Categories()...)
		for _, listed := range o.Listings() { // each group has its own words for it
			if d.Labels = appendNew(d.Labels, listed.Location); listed != o {
				d.Labels = appendNew(d.Labels, listed.Name)
			}
			if listed.Content.HTML != next.Content.HTML {
				aside = appendNew(aside, listed.Content.HTML)
			}
		}
	}
	d.By, d.Aside = strings.Join(by, ", "), sanitize.Text(strings.Join(aside, " "))
	return d
}

// appendNew appends the values that a list does not have yet.
func appendNew[T comparable](list []T, values ...T) []T {
	for _, v := range values {
		if !slices.Contains(list, v) {
			list = append(list, v)
		}
	}
	return list
}
