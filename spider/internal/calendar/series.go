package calendar

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/format/ical"
)

// An event is a VEVENT.
type event struct {
	component
	zones    *zones
	uid      string
	sequence int
	modified time.Time
	digest   string // of its properties, once needed
}

func newEvent(c component, z *zones) *event {
	sequence, _ := strconv.Atoi(c.get("SEQUENCE").word())
	return &event{component: c, zones: z, uid: c.get("UID").text(), sequence: sequence, modified: c.stamp("LAST-MODIFIED")}
}

// stamp returns zero if the property is missing or wrong.
func (c component) stamp(name string) time.Time {
	value := c.get(name).value
	if value == "" {
		return time.Time{}
	}
	t, _ := ical.ParseTime(value)
	return t.Wall
}

// private reports whether the event's owner has asked that it not be shown to everyone.
func (e *event) private() bool {
	class := e.get("CLASS").word()
	return class == "PRIVATE" || class == "CONFIDENTIAL"
}

// newerFirst orders versions of an event. A tie goes by content, because servers shuffle their files.
func newerFirst(a, b *event) int {
	if c := compareVersions(a, b); c != 0 {
		return c
	}
	return cmp.Compare(a.content(), b.content())
}

func compareVersions(a, b *event) int {
	return cmp.Or(cmp.Compare(b.sequence, a.sequence), b.modified.Compare(a.modified))
}

func (e *event) content() string {
	if e.digest == "" {
		var all []string
		for _, p := range e.component {
			all = append(all, p.name+p.params+":"+p.value)
		}
		slices.Sort(all)
		e.digest = digest(all...)
	}
	return e.digest
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:12])
}

// A series is the events that make one entry.
type series struct {
	id        string
	master    *event // nil if there is none
	overrides []*event
}

// group returns the series in the order of their ids.
func group(events []*event) []series {
	byUID := make(map[string][]*event, len(events))
	nameless := map[string][]*event{}
	for _, e := range events {
		if e.uid != "" {
			byUID[e.uid] = append(byUID[e.uid], e)
		} else {
			id := "event-" + digest(e.get("DTSTART").word(), e.get("SUMMARY").text())
			nameless[id] = append(nameless[id], e)
		}
	}
	all := make([]series, 0, len(byUID)+len(nameless))
	for uid, events := range byUID {
		all = appendSeries(all, uid, events)
	}
	for id, events := range nameless {
		slices.SortFunc(events, newerFirst)
		for i, e := range events {
			s := series{id: id, master: e}
			if i > 0 {
				s.id += "-" + strconv.Itoa(i+1)
			}
			all = append(all, s)
		}
	}
	slices.SortFunc(all, func(a, b series) int { return cmp.Compare(a.id, b.id) })
	return slices.CompactFunc(all, func(a, b series) bool { return a.id == b.id })
}

func appendSeries(all []series, uid string, events []*event) []series {
	slices.SortFunc(events, newerFirst)
	s := series{id: uid}
	var masters []*event
	for _, e := range events {
		switch {
		case e.get("RECURRENCE-ID").name != "":
			s.overrides = append(s.overrides, e)
		case s.master == nil:
			s.master, masters = e, append(masters, e)
		case compareVersions(e, s.master) == 0:
			masters = append(masters, e)
		}
	}
	if len(masters) < 2 || len(s.overrides) > 0 {
		return append(all, s)
	}
	// Some sites give one UID to every date of an event. If nothing marks one
	// as the newer version, each start is an event of its own.
	byStart := map[string]*event{}
	for _, e := range slices.Backward(masters) {
		byStart[e.get("DTSTART").word()] = e
	}
	if len(byStart) == 1 {
		return append(all, s)
	}
	for start, e := range byStart {
		all = append(all, series{id: uid + "/" + start, master: e})
	}
	return all
}
