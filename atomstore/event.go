package atomstore

import "time"

// An Event says when and where something happens: once, or as a series.
// Its title, description and link are those of the entry that holds it.
type Event struct {
	Start EventTime
	// End is exclusive. It is zero if the source gave none.
	End       EventTime
	Location  string // plain text
	Cancelled bool
}

// An EventTime is a time as a calendar writes it: a reading of a clock, and whose clock.
type EventTime struct {
	// Wall is the clock's reading. Its location is UTC and means nothing.
	Wall time.Time
	// Zone is "UTC", an IANA name, or the name of a zone that the event defines.
	// Empty means floating: the planet's own zone.
	Zone string
	// Date is true for a whole day, which has no time and no zone.
	Date bool
}

// IsZero reports whether t is absent.
func (t EventTime) IsZero() bool { return t.Wall.IsZero() }
