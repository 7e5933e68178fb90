// Package agenda expands a planet's events into occurrences, and shows once those that several
// sources list.
package agenda

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// An Occurrence is one happening of a source's event, with its times in the planet's zone.
type Occurrence struct {
	ical.Occurrence
	// Name is the title as plain text.
	Name  string
	Item  *catalog.Item
	Entry *atomstore.Entry
	// Copies are the other sources' listings of it, and Proof says why they are taken for that.
	Copies []*Occurrence
	Proof  Proof

	elder    *Occurrence // the copy that the planet had first, if that is another
	namesake bool        // whether another source's different event had its UID first
}

// Identity returns a text that stays with the occurrence when it is edited or moved, and when
// more sources come to list it.
func (o *Occurrence) Identity() string {
	first := o.first()
	if isGlobal(first.UID) && !o.namesake {
		return first.UID + "\n" + first.Instance
	}
	return first.UID + "\n" + first.Instance + "\n" + string(first.Item.Source.Key)
}

// isGlobal reports whether a UID can be taken to be unique beyond its calendar, as "1" cannot.
func isGlobal(uid string) bool { return len(uid) >= 8 || strings.Contains(uid, "@") }

func (o *Occurrence) first() *Occurrence { return cmp.Or(o.elder, o) }

// knownBefore reports whether the planet had this copy before another. It cannot have had one
// before it was made, nor before its source was first read.
func (o *Occurrence) knownBefore(other *Occurrence) bool {
	since := func(it *catalog.Item) int64 { return max(it.Place().Unix(), it.Source.State.FirstSuccess.Unix()) }
	return cmp.Or(cmp.Compare(since(o.Item), since(other.Item)), strings.Compare(o.Item.Source.Address, other.Item.Source.Address)) < 0
}

// Sources returns all the sources that list the occurrence.
func (o *Occurrence) Sources() []*catalog.Source {
	sources := []*catalog.Source{o.Item.Source}
	for _, other := range o.Copies {
		sources = append(sources, other.Item.Source)
	}
	return sources
}

// A Credit names one of those who list an occurrence.
type Credit struct {
	Source *catalog.Source
	// Group is set if the source is a spreadsheet whose row names one.
	Group string
}

// Name returns the name of the group, or else of the source.
func (c Credit) Name() string { return cmp.Or(c.Group, c.Source.Name) }

// Credits returns who lists the occurrence, in the order of Sources.
func (o *Occurrence) Credits() []Credit {
	credits := []Credit{{o.Item.Source, o.Group()}}
	for _, other := range o.Copies {
		credits = append(credits, Credit{other.Item.Source, other.Group()})
	}
	return credits
}

// CreditNames returns the names of its Credits.
func (o *Occurrence) CreditNames() (names []string) {
	for _, credit := range o.Credits() {
		names = append(names, credit.Name())
	}
	return names
}

// Group returns the group that a spreadsheet names for this copy, or "". A calendar's ORGANIZER
// is not one: that is often whoever typed the event in.
func (o *Occurrence) Group() string {
	if o.Item.Source.State.Kind != state.Sheet || len(o.Entry.Authors) == 0 {
		return ""
	}
	return o.Entry.Authors[0].Name
}

// Categories returns the categories of all the copies, each once whatever its letter case.
func (o *Occurrence) Categories() (names []string) {
	for _, listed := range append([]*Occurrence{o}, o.Copies...) {
		for _, c := range listed.Entry.Categories {
			if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, c.Name()) }) {
				names = append(names, c.Name())
			}
		}
	}
	return names
}

// Long reports whether the occurrence runs for more than a week.
func (o *Occurrence) Long() bool { return o.End.Sub(o.Start) > ical.LongEvent }

// Overlaps reports whether the occurrence lies partly in [from, to).
// One without length does if its start does.
func (o *Occurrence) Overlaps(from, to time.Time) bool {
	return o.Start.Before(to) && (o.End.After(from) || !o.Start.Before(from))
}

// Of returns the occurrences of one item, whose entry is e.
func Of(c *catalog.Catalog, it *catalog.Item, e *atomstore.Entry, from, to time.Time, zone *time.Location) []*Occurrence {
	list, _ := weighed(c, it, e, from, to, zone)
	return list
}

func weighed(c *catalog.Catalog, it *catalog.Item, e *atomstore.Entry, from, to time.Time, zone *time.Location) ([]*Occurrence, ical.Weight) {
	if e == nil || e.Event == nil {
		return nil, ical.Weight{}
	}
	// Floating times are read on the source's clock, and days are the planet's. The two may be a day apart.
	own, slack := cmp.Or(it.Source.Timezone, zone), 0
	if own != zone || it.Source.ForceTimezone {
		slack = 2
	}
	found, _ := ical.Expand(e, from.AddDate(0, 0, -slack), to.AddDate(0, 0, slack), own)
	all, list := make([]Occurrence, len(found)), make([]*Occurrence, 0, len(found))
	for i := range found {
		o := &all[i]
		*o = Occurrence{Occurrence: found[i], Name: it.Headline(), Item: it, Entry: e}
		if o.Title != e.Title {
			o.Name = sanitize.Text(o.Title.HTML)
		}
		if it.Source.ForceTimezone && !o.AllDay {
			o.Start, o.End = ical.Relabel(e.Event, o.Start, own), ical.Relabel(e.Event, o.End, own)
		}
		o.Start, o.End = inZone(o.Start, o.AllDay, zone), inZone(o.End, o.AllDay, zone)
		if o.Overlaps(from, to) && !it.Source.IsAfterRetirement(o.Start) && !it.Source.IsStale(o.Start) && (o.Link == it.Link() || !c.Hides("", o.Link)) {
			list = append(list, o)
		}
	}
	if it.Source.HasKey() {
		removeKey(list, it.Source)
	}
	return list, ical.Weigh(e, found, from, to)
}

// removeKey takes a source's private address out of its occurrences, most of which share their texts.
// They are not expanded from ReadPublic's entry, since the hide list goes by the stored one.
func removeKey(list []*Occurrence, source *catalog.Source) {
	public := map[string]string{}
	entries := map[*atomstore.Entry]*atomstore.Entry{}
	for _, o := range list {
		if entries[o.Entry] == nil {
			entries[o.Entry] = source.PublicEntry(o.Entry)
		}
		o.Entry = entries[o.Entry]
		for _, text := range [...]*string{&o.Name, &o.Title.HTML, &o.Link, &o.Location, &o.Content.HTML} {
			*text = memoized(public, *text, source.WithoutKey)
		}
	}
}

func inZone(t time.Time, allDay bool, zone *time.Location) time.Time {
	if allDay && t.Location() != zone {
		year, month, day := t.Date()
		return Midnight(year, month, day, zone)
	}
	return t.In(zone)
}

// Midnight returns the start of a day. The day may be out of range, as for time.Date.
func Midnight(year int, month time.Month, day int, zone *time.Location) time.Time {
	t := time.Date(year, month, day, 0, 0, 0, 0, zone)
	if t.Hour() > 12 { // the clocks went forward at midnight, and Go chose the evening before
		_, t = t.ZoneBounds()
	}
	return t
}

// Day returns the start of the day that lies some days after that of t.
func Day(t time.Time, days int) time.Time {
	year, month, day := t.Date()
	return Midnight(year, month, day+days, t.Location())
}
