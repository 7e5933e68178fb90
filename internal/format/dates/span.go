package dates

import (
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// EventEnd reads the end of an event whose start [EventTime] accepts, and returns it as exclusive.
// A date is the event's last day, a time of day alone is the next such, and a time without a zone
// is on the start's clock. The result is zero if the end adds nothing to the start.
func EventEnd(start, end string) (t atomstore.EventTime, ok bool) {
	from, _ := EventTime(start)
	written, _ := read(start)
	const day = 24 * time.Hour
	if t, ok = EventTime(end); !ok {
		r, ok := read("2000-01-01 " + end)
		if ok = ok && r.hasClock && !r.rolled && !r.zone.known; !ok || from.Date {
			return t, ok
		}
		length := (r.wall.Sub(r.wall.Truncate(day)) - written.wall.Sub(written.wall.Truncate(day)) + day) % day
		t = atomstore.EventTime{Wall: from.Wall.Add(length), Zone: from.Zone}
	}
	switch {
	case t.Date && !t.Wall.After(written.wall):
		return atomstore.EventTime{}, true
	case t.Date:
		t.Wall = t.Wall.AddDate(0, 0, 1)
	case t.Zone == "":
		t = atomstore.EventTime{Wall: t.Wall.Add(from.Wall.Sub(written.wall)), Zone: from.Zone}
	}
	if t.Wall.Year() > 9999 {
		return atomstore.EventTime{}, true
	}
	return t, true
}

// OtherDay returns the day that a date would be in another country, if nothing in it rules that out:
// 05/07/2025 is in May or in July. With full stops the day comes first everywhere.
func OtherDay(s string) (time.Time, bool) {
	r, _ := read(s)
	return r.otherDay, !r.otherDay.IsZero()
}
