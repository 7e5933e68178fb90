package ical

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// An Occurrence is one happening of an event.
type Occurrence struct {
	UID string
	// Start and End are in the zone given to Expand, and are midnights there if AllDay is set.
	// End is exclusive, and equals Start if there is no length.
	Start, End        time.Time
	AllDay, Cancelled bool
	Title, Content    atomstore.Text
	Location, Link    string
	// Instance tells the occurrences of a series apart, and stays the same when one is moved.
	// It is empty for an event that does not recur.
	Instance string
	// Replaces is the instance that this one overrides, if it does.
	Replaces atomstore.EventTime
	Version  Version
}

// A Version says how recent an occurrence is. Its fields are those of atomstore.EventVersion.
type Version struct {
	Sequence int
	Seen     time.Time
	Edited   bool
}

// Expand returns the occurrences of an entry's event that overlap [from, to), cancelled ones
// included, sorted by start. One without length overlaps if its start does.
// Floating times and dates are read in zone.
func Expand(e *atomstore.Entry, from, to time.Time, zone *time.Location) ([]Occurrence, error) {
	if e.Event == nil {
		return nil, nil
	}
	x := expansion{series: newSeries(e.Event, zone, maxExpandSteps), entry: e, zone: zone, from: from, to: to}
	x.readVersions()
	if len(x.Rules)+len(x.ExceptRules)+len(x.Dates)+len(x.Exceptions)+len(x.Overrides) == 0 {
		x.add(x.shapeOf(x.Start, x.End, x.Duration), x.Start.Wall.Unix(), nil)
	} else {
		x.expand()
	}
	if err := x.fault(); err != nil {
		return nil, err
	}
	slices.SortFunc(x.found, func(a, b Occurrence) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.Instance, b.Instance))
	})
	return x.found, nil
}

// Instant returns the moment that one of an event's times stands for, in zone, where floating times and dates are read.
func Instant(ev *atomstore.Event, t atomstore.EventTime, zone *time.Location) time.Time {
	s := newSeries(&atomstore.Event{Start: t, Zones: ev.Zones}, zone, maxExpandSteps)
	return time.Unix(instantOf(s.clock, t.Wall.Unix()), 0).In(zone)
}

// Relabel returns the moment at which zone's clock shows what the event's own clock shows at t.
// It mends a time that a calendar gives with the right hour and the wrong zone.
func Relabel(ev *atomstore.Event, t time.Time, zone *time.Location) time.Time {
	start := ev.Start
	if start.IsZero() && len(ev.Overrides) > 0 {
		start = ev.Overrides[0].Start
	}
	s := newSeries(&atomstore.Event{Start: start, Zones: ev.Zones}, zone, maxExpandSteps)
	return time.Unix(instantOf(s.local, wallOf(s.clock, t.Unix())), 0).In(zone)
}

type expansion struct {
	*series
	entry    *atomstore.Entry
	zone     *time.Location
	from, to time.Time
	found    []Occurrence

	taken       map[int64]bool // the keys of instances that are dealt with
	daysOff     map[int64]bool // the days that an exception without a time removes
	exceptRules []*stepper

	version  Version           // of the series
	versions map[int64]Version // by the key of an instance
}

func (x *expansion) readVersions() {
	x.version.Seen = x.entry.Updated // for an entry that spider has not stamped
	for _, v := range x.Versions {
		version := Version{v.Sequence, v.Seen, v.Edited}
		if v.Instance.IsZero() {
			x.version = version
			continue
		}
		if x.versions == nil {
			x.versions = map[int64]Version{}
		}
		if key := x.instanceOf(v.Instance).key; !v.Seen.Before(x.versions[key].Seen) {
			x.versions[key] = version
		}
	}
}

// versionOf returns the version of what an instance shows: its override's or else the series',
// unless the instance has changed since by losing an override of its own.
func (x *expansion) versionOf(in *instance, o *atomstore.Override) Version {
	v := x.version
	if in == nil || x.versions == nil {
		return v
	}
	if o != nil {
		if own, ok := x.versions[x.instanceOf(o.Instance).key]; ok {
			v = Version{max(v.Sequence, own.Sequence), own.Seen, own.Edited}
		}
	}
	if own := x.versions[in.key]; own.Seen.After(v.Seen) {
		v.Seen, v.Edited = own.Seen, own.Edited
	}
	return v
}

// A stretch is the part of a series from one instance on, which has one shift and shape.
type stretch struct {
	first instance
	shift int64
	shape
}

// expand goes from the strongest claim on an instance to the weakest.
func (x *expansion) expand() {
	x.taken, x.daysOff = map[int64]bool{}, map[int64]bool{}
	x.exceptRules = x.steppers(x.ExceptRules)
	for _, t := range x.Exceptions {
		if t.Date {
			x.daysOff[t.Wall.Unix()] = true
		} else {
			x.taken[x.instanceOf(t).key] = true
		}
	}
	stretches := x.addOverrides()
	if x.Start.IsZero() {
		return
	}
	rules := x.steppers(x.Rules)
	x.addDates(stretches, rules)
	for i, st := range stretches {
		// A day on each side covers any zone's offset, and another a shift between zones.
		lo := max(x.from.Unix()-st.length()-st.shift-2*day, st.first.wall)
		hi := x.to.Unix() - st.shift + 2*day
		if i+1 < len(stretches) {
			hi = min(hi, stretches[i+1].first.wall-1)
		}
		for _, r := range rules {
			if lo > hi || x.fault() != nil {
				break
			}
			for wall := range r.between(lo, hi) {
				if in := x.instanceAt(wall); x.claim(in) {
					x.addShifted(st, in)
				}
				if !x.work.spend(stepsPerInstance) || x.err != nil {
					return
				}
			}
		}
	}
}

// addOverrides also returns the stretches into which they divide the series, in order.
func (x *expansion) addOverrides() []stretch {
	const always = math.MinInt64
	stretches := []stretch{{first: instance{always, always}, shape: x.shapeOf(x.Start, x.End, x.Duration)}}
	for i := range x.Overrides {
		o := &x.Overrides[i]
		in, sh := x.instanceOf(o.Instance), x.shapeOf(o.Start, o.End, o.Duration)
		sh.override = o
		if x.claim(in) {
			x.add(sh, o.Start.Wall.Unix(), &in)
		}
		if !o.Future {
			continue
		}
		wall := o.Start.Wall.Unix()
		if !sh.allDay && !x.Start.Date {
			// Later instances stay on the series' clock, also if the override is written in UTC.
			wall, sh.clock = x.instanceOf(o.Start).wall, x.clock
		}
		shift := wall - in.wall
		if sh.allDay {
			shift = wall - midnight(in.wall)
		}
		stretches = append(stretches, stretch{in, shift, sh})
	}
	slices.SortStableFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.first.key, b.first.key) })
	return slices.CompactFunc(stretches, func(a, b stretch) bool { return a.first.key == b.first.key })
}

// addDates adds the instances that are listed, and the start, which need not fit any rule.
func (x *expansion) addDates(stretches []stretch, rules []*stepper) {
	dates := x.Dates
	// A series that is cut off before its start is how programs delete all of one.
	if len(rules) == 0 || slices.ContainsFunc(rules, func(r *stepper) bool { return r.last >= r.start }) {
		dates = append(slices.Clip(dates), atomstore.Period{Start: x.Start})
	}
	for _, p := range dates {
		in := x.instanceOf(p.Start)
		if !x.claim(in) {
			continue
		}
		st := stretches[sort.Search(len(stretches), func(i int) bool { return stretches[i].first.key > in.key })-1]
		if st.override == nil && (!p.End.IsZero() || p.Duration != atomstore.Duration{}) {
			x.add(x.shapeOf(p.Start, p.End, p.Duration), p.Start.Wall.Unix(), &in)
		} else {
			x.addShifted(st, in)
		}
	}
}

// claim reports whether an instance is neither excepted nor dealt with, and marks it dealt with.
func (x *expansion) claim(in instance) bool {
	if x.taken[in.key] || x.daysOff[midnight(in.wall)] || x.fault() != nil {
		return false
	}
	x.taken[in.key] = true
	for _, r := range x.exceptRules {
		for range r.between(in.wall, in.wall) {
			return false
		}
	}
	return true
}

func (x *expansion) addShifted(st stretch, in instance) {
	switch {
	case st.allDay:
		x.add(st.shape, midnight(in.wall)+st.shift, &in)
	case st.shift == 0 && !x.Start.Date:
		// The key knows which of a repeated hour is meant, and the wall time does not.
		x.addAt(st.shape, in.wall, in.key, &in)
	default:
		x.add(st.shape, in.wall+st.shift, &in)
	}
}

func (x *expansion) add(sh shape, wall int64, in *instance) {
	x.addAt(sh, wall, instantOf(sh.clock, wall), in)
}

func (x *expansion) addAt(sh shape, wall, at int64, in *instance) {
	// The last day of 9999 is given up, so that an end has four digits in every zone.
	last := int64(endOfTime - day)
	until := min(sh.endOf(wall, at), last)
	if !sh.allDay {
		at, until, sh.allDay = x.wholeDays(sh.clock, at, until)
	}
	start, end := time.Unix(at, 0).In(x.zone), time.Unix(until, 0).In(x.zone)
	if at >= last || !start.Before(x.to) || start.Before(x.from) && !end.After(x.from) {
		return
	}
	if len(x.found) == maxOccurrences {
		x.fail(fmt.Errorf("more than %d occurrences in the span asked for", maxOccurrences))
		return
	}
	oc := Occurrence{UID: x.entry.ID, Start: start, End: end, AllDay: sh.allDay, Version: x.versionOf(in, sh.override)}
	if o := sh.override; o != nil {
		oc.Cancelled, oc.Title, oc.Content, oc.Location, oc.Link = o.Cancelled, o.Title, o.Content, o.Location, o.Link
		if !o.Future {
			oc.Replaces = o.Instance
		}
	} else {
		e := x.entry
		oc.Cancelled, oc.Title, oc.Content, oc.Location, oc.Link = x.Cancelled, e.Title, e.Body(), x.Location, e.Link()
	}
	if in != nil {
		oc.Instance = x.keyText(*in)
	}
	x.found = append(x.found, oc)
}

// wholeDays recognizes whole days that are written as times: from midnight to a later one, or to
// the minute before, on the event's own clock or the local one. It returns them as local midnights,
// and other times as they are.
func (s *series) wholeDays(own clock, start, end int64) (first, next int64, ok bool) {
	if end-start < day-2*hour {
		return start, end, false
	}
	for _, c := range [...]clock{s.local, own} {
		from, to := wallOf(c, start), wallOf(c, end)
		next := midnight(to + minute)
		// Midnight in UTC is an ordinary hour elsewhere, but nothing real ends a minute before it.
		named, _ := c.(locationClock)
		chance := to == next && named.Location == time.UTC && named != s.local
		if from == midnight(from) && to <= next && !chance {
			return instantOf(s.local, from), instantOf(s.local, next), true
		}
	}
	return start, end, false
}
