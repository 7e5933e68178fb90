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
	whole, _, _ := strings.Cut(c.get("SEQUENCE").word(), ".")
	sequence, _ := strconv.Atoi(whole)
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
	if c := cmp.Or(cmp.Compare(b.sequence, a.sequence), b.modified.Compare(a.modified)); c != 0 {
		return c
	}
	return cmp.Compare(a.content(), b.content())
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
	// replaced is an older version of the master that had another start or title.
	replaced *event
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

// appendSeries sorts out the events that have one UID.
func appendSeries(all []series, uid string, events []*event) []series {
	slices.SortFunc(events, newerFirst)
	var masters, overrides []*event
	for _, e := range events {
		if e.get("RECURRENCE-ID").name != "" {
			overrides = append(overrides, e)
		} else {
			masters = append(masters, e)
		}
	}
	if len(masters) == 0 {
		return append(all, series{id: uid, overrides: overrides})
	}
	distinct := distinctEvents(masters)
	if len(distinct) == 1 || areVersions(distinct) {
		s := series{id: uid, master: masters[0], overrides: overrides}
		if i := slices.IndexFunc(distinct, func(e *event) bool { return e.start() != s.master.start() }); i >= 0 {
			s.replaced = distinct[i]
		} else if len(distinct) > 1 {
			s.replaced = distinct[1]
		}
		return append(all, s)
	}
	return append(all, separate(uid, distinct, overrides)...)
}

func (e *event) start() string { return e.get("DTSTART").word() }
func (e *event) title() string { return e.get("SUMMARY").value }

func (e *event) place() string { return e.get("LOCATION").value }

// distinctEvents keeps the first of the events that have one start and title. Those at different
// places all stay, unless one is marked as later.
func distinctEvents(events []*event) []*event {
	if len(events) == 1 {
		return events
	}
	newest, seen := map[[2]string]*event{}, map[[3]string]bool{}
	return slices.DeleteFunc(slices.Clone(events), func(e *event) bool {
		key, here := [...]string{e.start(), e.title()}, [...]string{e.start(), e.title(), e.place()}
		first, twice := newest[key], seen[here]
		if seen[here] = true; first == nil {
			newest[key] = e
			return false
		}
		return twice || e.place() == "" || first.place() == "" || e.sequence < first.sequence || e.modified.Before(first.modified)
	})
}

// areVersions tells an event's history, newest first, from different events to which a site has
// given one UID. A history needs evidence: a rising SEQUENCE, or for a single edit a later date.
func areVersions(events []*event) bool {
	for i, older := range events[1:] {
		newer := events[i]
		created, createdToo := newer.stamp("CREATED"), older.stamp("CREATED")
		alike := newer.title() == older.title() || newer.start() == older.start()
		switch {
		case !created.IsZero() && !createdToo.IsZero() && !created.Equal(createdToo):
			return false
		case newer.sequence > older.sequence && (alike || len(events) == 2):
		case newer.modified.After(older.modified) && alike && len(events) == 2:
		default:
			return false
		}
	}
	return true
}

// separate makes a series of each of the events that share a UID. An override goes to the recurring
// one of its title, or else to the first that recurs.
func separate(uid string, masters, overrides []*event) []series {
	starts, namesakes := map[string]int{}, map[[2]string]int{}
	for _, e := range masters {
		starts[e.start()]++
		namesakes[[...]string{e.start(), e.title()}]++
	}
	var all []series
	recurring, first := map[string]int{}, len(masters)
	for i, e := range masters {
		s := series{id: uid + "/" + e.start(), master: e}
		if namesakes[[...]string{e.start(), e.title()}] > 1 {
			s.id += "/" + digest(e.title(), e.place())
		} else if starts[e.start()] > 1 {
			s.id += "/" + digest(e.title())
		}
		if all = append(all, s); e.recurs() {
			recurring[e.title()], first = i, min(first, i)
		}
	}
	if first == len(masters) && len(overrides) > 0 {
		all = append(all, series{id: uid})
	}
	for _, e := range overrides {
		i, ok := recurring[e.title()]
		if !ok {
			i = first
		}
		all[i].overrides = append(all[i].overrides, e)
	}
	return all
}

func (e *event) recurs() bool { return e.get("RRULE").name != "" || e.get("RDATE").name != "" }

func (s series) countPrivate() (n int) {
	for _, e := range s.overrides {
		if e.private() {
			n++
		}
	}
	if s.master != nil && s.master.private() {
		n++
	}
	return n
}

// outlives reports whether an override was made after its series, by every sign that there is.
func (e *event) outlives(master *event) bool {
	later := 0
	if !e.modified.IsZero() && !master.modified.IsZero() {
		later = e.modified.Compare(master.modified)
	}
	return e.sequence >= master.sequence && later >= 0 && (e.sequence > master.sequence || later > 0)
}
