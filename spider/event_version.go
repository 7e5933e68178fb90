package spider

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
)

// forgetInstances is how long after its date an instance without an override keeps its version.
const forgetInstances = 2 * 366 * 24 * time.Hour

// stampEvent records when each part of an event was first stored as it is now. Sources often
// change an event without saying so, and subscribers take a change only if it is marked as one.
func (in *ingest) stampEvent(it *item) {
	if it.Event == nil {
		return
	}
	old := in.readStored(it)
	if old != nil && old.Event == nil {
		old = nil
	}
	event := *it.Event
	event.Versions = versionsOf(it.Entry, old, in.now.UTC().Truncate(time.Second))
	event.Former = in.formerSlots(&event, old)
	it.Event = &event
}

// maxFormer is how many of an event's moves are remembered.
const maxFormer = 3

// formerSlots returns where an event that replaces old has been moved from. Other sources may go on
// listing it there. One that had begun was not moved: its id is used again for the next.
func (in *ingest) formerSlots(ev *atomstore.Event, old *atomstore.Entry) []atomstore.Slot {
	if old == nil || ev.Start.IsZero() || old.Event.Start.IsZero() {
		return nil
	}
	now, was := atomstore.Slot{Start: ev.Start, Location: ev.Location}, atomstore.Slot{Start: old.Event.Start, Location: old.Event.Location}
	if len(ev.Rules)+len(ev.Dates) > 0 {
		// Some servers move a series' start up to today.
		if slices.Equal(ev.Rules, old.Event.Rules) && was.Start.Wall.Sub(now.Start.Wall)%(24*time.Hour) == 0 && in.hasBegun(old) {
			was.Start.Wall = now.Start.Wall
		}
	} else if was.Start != now.Start && in.hasBegun(old) {
		return nil
	}
	slots := slices.DeleteFunc(append([]atomstore.Slot{was}, old.Event.Former...), func(s atomstore.Slot) bool { return s == now })
	return slots[:min(len(slots), maxFormer)]
}

// versionsOf returns the versions of an entry that replaces old, which may be nil. The series' is first.
func versionsOf(e, old *atomstore.Entry, now time.Time) (versions []atomstore.EventVersion) {
	instances, looks := partsOf(e)
	var oldLooks map[atomstore.EventTime]digest.Sum
	var had map[atomstore.EventTime]atomstore.EventVersion
	if old != nil {
		_, oldLooks = partsOf(old)
		had = byInstance(old.Event.Versions)
		for _, v := range old.Event.Versions {
			if _, has := looks[v.Instance]; !has && now.Sub(v.Instance.Wall) < forgetInstances {
				instances = append(instances, v.Instance) // it is back to what the series says
			}
		}
	}
	given := byInstance(e.Event.Versions)
	for _, instance := range instances {
		v, stamped := had[instance]
		switch {
		case old == nil:
			v.Seen = now
		case looks[instance] != oldLooks[instance]:
			// It must be later than what went out, whatever the clock says.
			v.Seen, v.Edited = slices.MaxFunc([]time.Time{now, v.Seen.Add(time.Second), had[atomstore.EventTime{}].Seen.Add(time.Second)}, time.Time.Compare), true
		case !stamped:
			v.Seen = old.Updated
		}
		v.Instance, v.Sequence = instance, given[instance].Sequence
		versions = append(versions, v)
	}
	return versions
}

func byInstance(versions []atomstore.EventVersion) map[atomstore.EventTime]atomstore.EventVersion {
	m := make(map[atomstore.EventTime]atomstore.EventVersion, len(versions))
	for _, v := range versions {
		m[v.Instance] = v
	}
	return m
}

// partsOf lists an event's series, as the zero instance, and its overrides, with a digest of how
// each one's occurrences look. Which instances a series has is no part of that.
func partsOf(e *atomstore.Entry) (instances []atomstore.EventTime, looks map[atomstore.EventTime]digest.Sum) {
	ev := e.Event
	look := func(o atomstore.Override) digest.Sum {
		sum := digest.Sum(0).Text(o.Title.HTML, o.Content.HTML, o.Link, o.Location)
		for _, c := range e.Categories {
			sum = sum.Text(c.Name())
		}
		for _, z := range ev.Zones {
			if z.Name == o.Start.Zone {
				sum = sum.Add(uint64(digest.Fields(&z)))
			}
		}
		o.Title, o.Content = atomstore.Text{}, atomstore.Text{}
		return sum.Add(uint64(digest.Fields(&o)))
	}
	master := atomstore.Override{
		Start: ev.Start, End: ev.End, Duration: ev.Duration, Cancelled: ev.Cancelled,
		Title: e.Title, Content: e.Body(), Link: e.Link(), Location: ev.Location,
	}
	if len(ev.Rules)+len(ev.Dates) > 0 { // some servers move a series' start up to today
		days := int(ev.Start.Wall.Unix() / (24 * 60 * 60))
		if master.Start.Wall = ev.Start.Wall.AddDate(0, 0, -days); !ev.End.IsZero() {
			master.End.Wall = ev.End.Wall.AddDate(0, 0, -days)
		}
	}
	series := look(master)
	for _, p := range ev.Dates {
		if p != (atomstore.Period{Start: p.Start}) { // it has a length of its own
			series = series.Add(uint64(digest.Fields(&p)))
		}
	}
	instances, looks = []atomstore.EventTime{{}}, map[atomstore.EventTime]digest.Sum{}
	for _, o := range ev.Overrides {
		if _, twice := looks[o.Instance]; !twice {
			instances, looks[o.Instance] = append(instances, o.Instance), look(o)
		}
		if o.Future { // when it goes, later instances fall back on the series
			series = series.Add(uint64(digest.Fields(&o.Instance)))
		}
	}
	looks[atomstore.EventTime{}] = series
	return instances, looks
}
