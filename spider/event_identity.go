package spider

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/sanitize"
)

// An eventTrait is something by which an event may be known again. It is empty if the event lacks it.
type eventTrait func(*atomstore.Entry) string

func eventStart(e *atomstore.Entry) string {
	if e.Event.Start.IsZero() && len(e.Event.Overrides) > 0 {
		return fmt.Sprint(e.Event.Overrides[0].Instance)
	}
	return fmt.Sprint(e.Event.Start)
}

func eventPlace(e *atomstore.Entry) string { return clean.Line(e.Event.Location) }

func eventText(e *atomstore.Entry) string { return sanitize.Text(e.Content.HTML) }

func eventSlot(e *atomstore.Entry) string {
	return eventStart(e) + "\n" + eventPlace(e) + "\n" + eventGroup(e)
}

func eventGroup(e *atomstore.Entry) string {
	if len(e.Authors) == 0 {
		return ""
	}
	return clean.Line(e.Authors[0].Name)
}

func both(a, b eventTrait) eventTrait {
	return func(e *atomstore.Entry) string {
		if first, second := a(e), b(e); first != "" && second != "" {
			return first + "\n" + second
		}
		return ""
	}
}

var (
	eventTitle eventTrait = (*atomstore.Entry).Headline
	// The surest come first.
	unmovedTraits = []eventTrait{both(both(eventTitle, eventStart), eventPlace), both(ownLink, eventStart), both(eventTitle, eventStart)}
	editedTraits  = []eventTrait{ownLink, both(eventTitle, eventPlace), eventTitle, both(eventStart, eventPlace)}
	// A row may have little but a title and a start. An edit leaves one of them, or the description.
	typedTraits = []eventTrait{both(eventTitle, eventGroup), both(eventStart, eventGroup), eventText, eventSlot}
)

// recognizeEvents finds the stored events that a calendar or a page now lists under another id, so
// that they keep their UID in the planet's files. Some programs make new UIDs for each download, and
// the id of an event on a page holds its start.
func (in *ingest) recognizeEvents(items []*item) {
	b := in.reading.batch
	unclaimed := maps.Clone(in.stored)
	for _, id := range b.Kept {
		delete(unclaimed, in.keyOf(keyOfID(id)))
	}
	var unknown []*item
	// An event that is back under its first id comes before one that has borrowed it.
	for _, borrowed := range [...]bool{false, true} {
		for _, it := range items {
			if (it.key != it.listedAs) != borrowed {
				continue
			}
			if unclaimed[it.key] == nil && it.Event != nil {
				it.key, unknown = it.listedAs, append(unknown, it)
			}
			delete(unclaimed, it.key)
		}
	}
	if len(unknown) == 0 {
		return
	}
	var missing []*atomstore.Entry
	for key, row := range unclaimed {
		if in.ledger.Of(key).Position == 0 && !row.MayOccur(in.now.AddDate(0, -2, 0), in.now.AddDate(100, 0, 0)) {
			continue // years of past events are not read for each new one
		}
		if e := in.read(key); e != nil && e.Marks.Has(atomstore.CalendarOnly) && e.Event != nil {
			missing = append(missing, e)
		}
	}
	slices.SortFunc(missing, func(a, b *atomstore.Entry) int { return cmp.Compare(a.ID, b.ID) })
	count := len(unknown)
	unknown, missing = pairEvents(unknown, missing, unmovedTraits)
	// Where ids last, a new one is a new event. And one that has begun was not moved: this is the next.
	if b.Snapshot && (in.kind.UpcomingOnly || len(unknown) < count || count == len(items)) {
		missing = slices.DeleteFunc(missing, func(e *atomstore.Entry) bool { return len(e.Event.Rules) == 0 && in.hasBegun(e) })
		if unknown, missing = pairEvents(unknown, missing, editedTraits); in.kind.Typed {
			pairEvents(unknown, missing, typedTraits)
		}
	}
}

// pairEvents gives an item the key of a stored event if they alone have a trait. It returns the rest.
func pairEvents(items []*item, stored []*atomstore.Entry, traits []eventTrait) ([]*item, []*atomstore.Entry) {
	for _, trait := range traits {
		if len(items) == 0 || len(stored) == 0 {
			break
		}
		listed, had := map[string][]*item{}, map[string][]*atomstore.Entry{}
		for _, it := range items {
			text := trait(it.Entry)
			listed[text] = append(listed[text], it)
		}
		for _, e := range stored {
			text := trait(e)
			had[text] = append(had[text], e)
		}
		paired := map[*atomstore.Entry]bool{}
		for text, list := range listed {
			if text != "" && len(list) == 1 && len(had[text]) == 1 {
				it, old := list[0], had[text][0]
				it.key, it.stored = atomstore.KeyOfEntry(old.ID), old
				paired[it.Entry], paired[old] = true, true
			}
		}
		items = slices.DeleteFunc(items, func(it *item) bool { return paired[it.Entry] })
		stored = slices.DeleteFunc(stored, func(e *atomstore.Entry) bool { return paired[e] })
	}
	return items, stored
}

// hasBegun reports whether an event may have started.
func (in *ingest) hasBegun(e *atomstore.Entry) bool {
	start, now := e.Event.Start, in.now
	if start.Zone == "UTC" {
		return start.Wall.Before(now)
	}
	offset := 14 * 60 * 60 // of the earliest zone
	if zone := in.options.Timezone; zone != nil {
		_, offset = now.In(zone).Zone()
	}
	return start.Wall.Before(now.Add(time.Duration(offset) * time.Second))
}

// undatedTitles returns the titles that a page lists only without a start.
func undatedTitles(b *batch.Batch) map[string]bool {
	titles := map[string]bool{}
	for _, title := range b.Undated {
		titles[title] = true
	}
	for _, e := range b.Entries {
		if len(titles) > 0 {
			delete(titles, e.Headline())
		}
	}
	return titles
}

// outlastsSnapshot reports whether a post that is stored or in the bin stays, though a whole listing
// of its source lacks it. Many calendars list only what is to come, so an event does once it has begun,
// and a series once its last has. So does one whose start can no longer be read.
func (in *ingest) outlastsSnapshot(key atomstore.EntryKey, undated map[string]bool) bool {
	if !in.kind.EventsOnly {
		return false
	}
	far := in.now.AddDate(100, 0, 0)
	if row := in.stored[key]; row != nil && !row.MayOccur(in.now, far) {
		return true
	}
	e := in.read(key)
	if in.stored[key] == nil {
		e, _ = in.ledger.ReadBin(key) // one that is damaged waits for its time
	}
	switch {
	case e == nil || e.Event == nil || !e.Marks.Has(atomstore.CalendarOnly) || undated[e.Headline()]:
		return true
	case len(e.Event.Rules)+len(e.Event.Dates)+len(e.Event.Overrides) == 0 || in.kind.UpcomingOnly:
		return in.hasBegun(e)
	}
	coming, err := ical.Expand(e, in.now, in.now.AddDate(2, 0, 0), cmp.Or(in.options.Timezone, time.UTC))
	return err == nil && in.hasBegun(e) && !slices.ContainsFunc(coming, func(o ical.Occurrence) bool { return o.Start.After(in.now) })
}
