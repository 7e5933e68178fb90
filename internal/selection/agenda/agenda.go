// Package agenda expands a planet's events into occurrences, and shows once those that several
// sources list.
package agenda

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/sanitize"
)

// An Occurrence is one happening of a source's event, with its times in the planet's zone.
type Occurrence struct {
	ical.Occurrence
	// Name is the title as plain text.
	Name  string
	Item  *catalog.Item
	Entry *atomstore.Entry
	// Also holds the other sources that list it.
	Also []*catalog.Source

	elder *Occurrence // the copy that the planet had first, if that is another
}

// Identity returns a text that stays with the occurrence when it is edited or moved, and when
// more sources come to list it.
func (o *Occurrence) Identity() string {
	o = o.first()
	if isGlobal(o.UID) {
		return o.UID + "\n" + o.Instance
	}
	return o.UID + "\n" + o.Instance + "\n" + string(o.Item.Source.Key)
}

func (o *Occurrence) first() *Occurrence { return cmp.Or(o.elder, o) }

// knownBefore reports whether the planet had this copy before another. It cannot have had one
// before it was made, nor before its source was first read.
func (o *Occurrence) knownBefore(other *Occurrence) bool {
	since := func(it *catalog.Item) int64 { return max(it.Place().Unix(), it.Source.State.FirstSuccess.Unix()) }
	return cmp.Or(cmp.Compare(since(o.Item), since(other.Item)), strings.Compare(o.Item.Source.Address, other.Item.Source.Address)) < 0
}

// Sources returns all the sources that list the occurrence.
func (o *Occurrence) Sources() []*catalog.Source {
	return append([]*catalog.Source{o.Item.Source}, o.Also...)
}

// Overlaps reports whether the occurrence lies partly in [from, to).
// One without length does if its start does.
func (o *Occurrence) Overlaps(from, to time.Time) bool {
	return o.Start.Before(to) && (o.End.After(from) || !o.Start.Before(from))
}

// Expand returns every source's occurrences that overlap [from, to), by start, cancelled ones
// included. An event that cannot be expanded yields what it can: spider has reported it.
func Expand(c *catalog.Catalog, from, to time.Time, zone *time.Location) []*Occurrence {
	parts := make([][]*Occurrence, runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for part := range parts {
		wg.Go(func() {
			for i := part; i < len(c.Events); i += len(parts) {
				if it := c.Events[i]; it.MayOccur(from, to) {
					parts[part] = append(parts[part], Of(c, it, c.Read(it), from, to, zone)...)
				}
			}
		})
	}
	wg.Wait()
	all := slices.Concat(parts...)
	slices.SortFunc(all, func(a, b *Occurrence) int {
		if order := a.Start.Compare(b.Start); order != 0 {
			return order
		}
		if a.AllDay != b.AllDay { // whole days stand above midnight's events
			return b.End.Compare(a.End)
		}
		return cmp.Or(a.End.Compare(b.End), strings.Compare(a.Name, b.Name), strings.Compare(a.Item.Source.Address, b.Item.Source.Address),
			strings.Compare(a.UID, b.UID), strings.Compare(a.Instance, b.Instance))
	})
	return all
}

// Of returns the occurrences of one item, whose entry is e.
func Of(c *catalog.Catalog, it *catalog.Item, e *atomstore.Entry, from, to time.Time, zone *time.Location) []*Occurrence {
	if e == nil || e.Event == nil {
		return nil
	}
	// Floating times are read on the source's clock, and days are the planet's. The two may be a day apart.
	own, margin := cmp.Or(it.Source.Timezone, zone), 0
	if own != zone {
		margin = 2
	}
	found, _ := ical.Expand(e, from.AddDate(0, 0, -margin), to.AddDate(0, 0, margin), own)
	all, list := make([]Occurrence, len(found)), make([]*Occurrence, 0, len(found))
	for i := range found {
		o := &all[i]
		*o = Occurrence{Occurrence: found[i], Name: it.Headline(), Item: it, Entry: e}
		if o.Title != e.Title {
			o.Name = sanitize.Text(o.Title.HTML)
		}
		o.Start, o.End = inZone(o.Start, o.AllDay, zone), inZone(o.End, o.AllDay, zone)
		if o.Overlaps(from, to) && (o.Link == it.Link() || !c.Hides("", o.Link)) {
			list = append(list, o)
		}
	}
	return list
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
