package atomstore

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

func eventAt(month, day int, zone string) EventTime {
	return EventTime{Wall: time.Date(2026, time.Month(month), day, 19, 30, 0, 0, time.UTC), Zone: zone}
}

func TestEventRoundTrip(t *testing.T) {
	date := EventTime{Wall: time.Date(2026, 5, 1, 0, 0, 0, 0, time.UTC), Date: true}
	override := Override{
		Instance: eventAt(3, 9, "UTC"), Future: true, Start: date, Duration: Duration{Days: 2}, Cancelled: true,
		Title: Text{HTML: "<b>A &amp; B</b>", Lang: "en"}, Content: Text{HTML: "<p>x</p>\n"},
		Link: "https://example.org/?a=1&b=2", Location: "<Hall>",
	}
	for name, want := range map[string]*Event{
		"single":    {Start: eventAt(1, 5, ""), End: eventAt(1, 6, "Asia/Tokyo"), Location: "A & B", Cancelled: true},
		"no master": {Overrides: []Override{override}},
		"series": {
			Start: eventAt(1, 5, `"Own" zone`), Duration: Duration{1, time.Hour},
			Rules: []string{"FREQ=WEEKLY", "FREQ=YEARLY"}, ExceptRules: []string{"FREQ=MONTHLY"},
			Dates:      []Period{{Start: date}, {Start: eventAt(2, 1, "UTC"), End: eventAt(2, 2, "UTC")}},
			Exceptions: []EventTime{date, eventAt(1, 12, "")}, Overrides: []Override{override},
			Versions: []EventVersion{{Sequence: 2}, {Instance: date, Seen: date.Wall, Edited: true}},
			Zones:    []Zone{{`"Own" zone`, []ZoneChange{{-3600, 0, date.Wall, "FREQ=YEARLY", []time.Time{date.Wall}}}}},
		},
	} {
		var w xmlwrite.Writer
		w.Start("root", "xmlns:vesper", xmlns.Vesper)
		writeEvent(&w, want)
		w.End()
		root, err := xmltree.Parse(string(w.Buf))
		if err != nil {
			t.Fatal(err)
		}
		got, err := readEvent(root.Child(xmlns.Vesper, "event"))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestEventFromStranger(t *testing.T) {
	const start = "<start>2026-01-05</start>"
	for body, want := range map[string]string{
		"":                                          "no start",
		"<start>soon</start>":                       `start "soon" is not a date`,
		"<start>0001-01-01</start>":                 "not a date",
		start + "<end>2026-02-30</end>":             `end "2026-02-30"`,
		start + `<duration days="-1"/>`:             "days of duration",
		start + `<duration seconds="1e99"/>`:        "seconds of duration",
		start + "<date/>":                           "no start",
		"<override>" + start + "</override>":        "no instance",
		start + `<zone><change to="86400"/></zone>`: "to of change",
	} {
		root, err := xmltree.Parse(`<event xmlns="` + xmlns.Vesper + `">` + body + "</event>")
		if err != nil {
			t.Fatal(err)
		}
		if _, err := readEvent(root); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}

func TestEventSpan(t *testing.T) {
	start, until := eventAt(3, 1, ""), []string{"FREQ=DAILY;UNTIL=20260601T000000Z"}
	shifted := func(month int) []Override {
		return []Override{{Instance: eventAt(4, 1, ""), Start: eventAt(month, 1, ""), Future: true}}
	}
	// First and last are the true bounds, on the event's own clock.
	for name, c := range map[string]struct {
		event       Event
		first, last EventTime
	}{
		"single":    {Event{Start: start, End: eventAt(5, 1, "")}, start, eventAt(5, 1, "")},
		"until":     {Event{Start: start, Duration: Duration{Days: 30}, Rules: until}, start, eventAt(7, 1, "")},
		"counted":   {Event{Start: start, Rules: append(until, "FREQ=DAILY;COUNT=2")}, start, EventTime{}},
		"dates":     {Event{Start: start, Dates: []Period{{Start: eventAt(1, 1, "")}}}, eventAt(1, 1, ""), start},
		"shifted":   {Event{Start: start, Rules: until, Overrides: shifted(7)}, start, eventAt(8, 31, "")},
		"no master": {Event{Overrides: []Override{{Instance: start, Start: eventAt(9, 1, "")}}}, eventAt(9, 1, ""), eventAt(9, 1, "")},
	} {
		const zones, loose = 15 * time.Hour, 45 * 24 * time.Hour
		from, to := c.event.span()
		if d := c.first.Wall.Sub(from); d < zones || d > loose {
			t.Errorf("%s: from = %v", name, from)
		}
		if d := to.Sub(c.last.Wall); to.IsZero() != c.last.IsZero() || !to.IsZero() && (d < zones || d > loose) {
			t.Errorf("%s: until = %v", name, to)
		}
	}
}
