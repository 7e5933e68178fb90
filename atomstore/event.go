package atomstore

import (
	"strings"
	"time"
)

// An Event says when and where something happens: once, or as a series.
// Its title, description and link are those of the entry that holds it.
//
// The instances of a series are Start, those of Rules, and Dates, less Exceptions and
// those of ExceptRules. Overrides then replace single instances.
type Event struct {
	// Start is zero only if the source gave nothing of a series but Overrides.
	Start EventTime
	// End is exclusive. It is zero if the source gave none, and then Duration applies.
	// With neither, a time has no length and a date lasts one day.
	End       EventTime
	Duration  Duration
	Location  string // plain text
	Cancelled bool

	// Rules and ExceptRules are recurrence rules as RFC 5545 writes them, such as
	// "FREQ=WEEKLY;BYDAY=TU". They count from Start, on the clock of its zone.
	Rules       []string
	ExceptRules []string
	Dates       []Period
	Exceptions  []EventTime
	Overrides   []Override

	// Zones defines the zones that the event uses and that have no IANA name.
	Zones []Zone

	// Versions say how recent the series is, and those of its instances that have had an override.
	Versions []EventVersion
	// Former has the starts and places that the event was moved from, the latest first.
	Former []Slot
}

// A Slot is when and where an event was to be. That of a series is its first instance's.
type Slot struct {
	Start    EventTime
	Location string // plain text
}

// An EventVersion tells a newer copy of an event, or of one of its instances, from an older one.
type EventVersion struct {
	// Instance is as in Override. It is zero for the series.
	Instance EventTime
	// Sequence is the source's own count of its changes.
	Sequence int
	// Seen is when it was first stored as it is now. Edited says that it was stored otherwise before.
	Seen   time.Time
	Edited bool
}

// An EventTime is a time as a calendar writes it: a reading of a clock, and whose clock.
type EventTime struct {
	// Wall is the clock's reading, in whole seconds. Its location is UTC and means nothing.
	Wall time.Time
	// Zone is "UTC", an IANA name, or the name of a zone that the event defines.
	// Empty means floating: the planet's own zone.
	Zone string
	// Date is true for a whole day, which has no time and no zone.
	Date bool
}

// IsZero reports whether t is absent.
func (t EventTime) IsZero() bool { return t.Wall.IsZero() }

// A Duration is a number of calendar days, which a clock change makes longer or shorter,
// followed by an exact time. Neither is negative.
type Duration struct {
	Days int
	Time time.Duration
}

// A Period is one more instance of a series. With neither End nor Duration,
// it is as long as the others.
type Period struct {
	Start, End EventTime
	Duration   Duration
}

// An Override replaces an instance of a series. It is complete: an empty field is empty,
// whatever the series says. It occurs even if the series has no such instance, unless an
// exception names it. Of two overrides of one instance, the first counts.
type Override struct {
	// Instance is when the replaced instance would have started.
	Instance EventTime
	// Future extends the override's shift, length and text to all later instances,
	// up to the next override that has Future set.
	Future bool

	// Start, End and Duration are as in Event. Start is never zero.
	Start, End EventTime
	Duration   Duration
	Cancelled  bool

	Title    Text
	Content  Text
	Link     string
	Location string // plain text
}

// A Zone is a time zone as a calendar defines it.
type Zone struct {
	Name    string
	Changes []ZoneChange
}

// A ZoneChange is a change of a zone's offset, such as each year's start of summer time.
type ZoneChange struct {
	// From and To are the offsets before and after, in seconds east of UTC, and less than a day.
	From, To int
	// Start is the first change. Rule and Dates, which may be empty, give the others.
	// The times are readings of the clock just before it changes, like EventTime.Wall.
	Start time.Time
	Rule  string
	Dates []time.Time
}

// span returns bounds within which all occurrences lie, whichever zone they are read in.
// Until is zero if a rule is endless or counted.
func (ev *Event) span() (from, until time.Time) {
	// All arithmetic is on Unix seconds: a time.Duration ends at 292 years.
	const day = 24 * 60 * 60
	var first, last, longest, back, ahead int64
	seen := false
	note := func(start, end EventTime, d Duration) {
		if start.IsZero() {
			return
		}
		at := start.Wall.Unix()
		if !seen {
			first, last, seen = at, at, true
		}
		first, last = min(first, at), max(last, at)
		longest = max(longest, int64(d.Days)*day+int64(d.Time/time.Second))
		if !end.IsZero() {
			longest = max(longest, end.Wall.Unix()-at)
		}
	}
	note(ev.Start, ev.End, ev.Duration)
	for _, p := range ev.Dates {
		note(p.Start, p.End, p.Duration)
	}
	for i := range ev.Overrides {
		o := &ev.Overrides[i]
		note(o.Start, o.End, o.Duration)
		if o.Future {
			note(o.Instance, EventTime{}, Duration{})
			shift := o.Start.Wall.Unix() - o.Instance.Wall.Unix()
			back, ahead = min(back, shift-2*day), max(ahead, shift+2*day)
		}
	}
	// A day for the start's zone, two for an end in another zone, one for a date's own length.
	const slack = 4 * day
	from = time.Unix(first+back-day, 0).UTC()
	for _, rule := range ev.Rules {
		end, ok := lastDay(rule)
		if !ok {
			return from, time.Time{}
		}
		last = max(last, end.Unix()+2*day)
	}
	return from, time.Unix(last+ahead+longest+slack, 0).UTC()
}

// lastDay returns the date of a rule's UNTIL.
func lastDay(rule string) (time.Time, bool) {
	const layout = "20060102"
	_, until, _ := strings.Cut(";"+rule, ";UNTIL=")
	if len(until) < len(layout) || strings.Contains(until, "UNTIL") {
		return time.Time{}, false
	}
	t, err := time.Parse(layout, until[:len(layout)])
	return t, err == nil
}
