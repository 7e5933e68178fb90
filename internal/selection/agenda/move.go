package agenda

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
)

// A slot is when and where an occurrence was to be.
type slot struct {
	start    time.Time
	allDay   bool
	location string
}

// formerly returns the slots that an occurrence was moved from, where a stale copy may still have it.
func (o *Occurrence) formerly() (slots []slot) {
	ev, zone := o.Entry.Event, o.Start.Location()
	if len(ev.Overrides)+len(ev.Former) == 0 {
		return nil
	}
	read := func(t atomstore.EventTime) time.Time {
		if o.Item.Source.ForceTimezone {
			t.Zone = ""
		}
		if own := o.Item.Source.Timezone; own != nil {
			return inZone(ical.Instant(ev, t, own), t.Date, zone)
		}
		return ical.Instant(ev, t, zone)
	}
	if was := o.Replaces; !was.IsZero() {
		slots = append(slots, slot{read(was), was.Date, ev.Location})
	}
	for _, f := range ev.Former {
		start := read(f.Start)
		if o.Instance != "" {
			start = shifted(o.Start, read(ev.Start), start)
		}
		slots = append(slots, slot{start, f.Start.Date, f.Location})
	}
	return slots
}

// hasLeft reports whether an occurrence was moved from where another copy still has it.
func (o *Occurrence) hasLeft(other *Occurrence) bool {
	return slices.ContainsFunc(o.formerly(), func(was slot) bool {
		return was.start.Equal(other.Start) && (!was.start.Equal(o.Start) || was.location != o.Location && other.Location != o.Location)
	})
}

// shifted returns where an instance stood when its series, which now starts at now, started at
// before: at that time of day, on the nearest day that is as far off in the week.
func shifted(instance, now, before time.Time) time.Time {
	days := (int(before.Weekday()-now.Weekday())+10)%7 - 3
	year, month, day := instance.Date()
	return time.Date(year, month, day+days, before.Hour(), before.Minute(), before.Second(), 0, instance.Location())
}
