package page

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
)

const address = "https://user:secret@example.org/page"

func load(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestLinks(t *testing.T) {
	want := &Page{
		Title:     "No Comment & more",
		XMPP:      "xmpp:pubsub.example.org?;node=blog",
		Feeds:     []string{"https://example.org/blog/feed?a=1&b=2", "https://example.org/blog/feed.json", "https://example.org/blog/talk.xml"},
		Calendars: []string{"webcal://example.org/events.ics"},
	}
	got := Read(load(t, "links.html"), address)
	if len(got.Events.Entries) > 0 {
		t.Errorf("events: %v", got.Events.Entries)
	}
	want.Events = got.Events
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEvents(t *testing.T) {
	b := Read(load(t, "events.html"), address).Events
	var got []string
	for _, e := range b.Entries {
		found, err := ical.Expand(e, time.Unix(0, 0), time.Unix(1<<32, 0), time.UTC)
		if err != nil || len(found) != 1 || !e.Marks.Has(atomstore.CalendarOnly) || e.Source.Title.HTML != "What is on" {
			t.Fatalf("%+v: %v", e, err)
		}
		o := found[0]
		got = append(got, fmt.Sprintf("%s|%s|%s|%s|%s|%s|all day %v|cancelled %v", o.Title.HTML, o.Start.Format("01-02 15:04"),
			o.End.Format("01-02 15:04"), o.Location, strings.TrimPrefix(o.Link, "https://example.org"), o.Content.HTML, o.AllDay, o.Cancelled))
	}
	want := []string{
		"Rock &amp; roll – live|03-05 18:00|03-05 20:00|Hall, High Street 1, Ulm, 89073|/rock|<p>Loud</p>|all day false|cancelled false",
		"Fair|04-01 00:00|04-03 00:00|Park, North gate|/page|One<br>\ntwo|all day true|cancelled true",
		"Call|05-01 18:00|05-01 18:00|https://example.org/room|/page||all day false|cancelled false",
		"Market|06-01 00:00|06-02 00:00||/page||all day true|cancelled false",
		"Reading group|07-01 16:30|07-01 18:00|Library|/reading|<b>Chapter 2</b>|all day false|cancelled false",
	}
	if diff := cmp.Diff(want, got); diff != "" || !b.Snapshot {
		t.Errorf("snapshot %v, problems %q\n%s", b.Snapshot, b.Problems, diff)
	}
}

func script(events ...string) string {
	return `<script type="application/ld+json">[{"@type": "Event", ` + strings.Join(events, `}, {"@type": "Event", `) + "}]</script>"
}

func TestFaultCostsOnlyItself(t *testing.T) {
	good := script(`"name": "Good", "startDate": "2026-01-01"`)
	for bad, want := range map[string]string{
		script(`"name": "Bad", "startDate": "soon"`): `event "Bad": the start "soon" is not a date`,
		script(`"name": "Bad"`):                      `event "Bad": no start`,
		script(`"name": "a "quoted" word"`):          "JSON-LD script 2: invalid character",
		good[:len(good)-20]:                          "JSON-LD script 2: unexpected EOF",
	} {
		b := Read(good+bad, address).Events
		// Only a script that cannot be read may hide other events.
		undated := strings.HasPrefix(want, "event")
		if len(b.Entries) != 1 || b.Snapshot != undated || (len(b.Undated) == 1) != undated || len(b.Problems) != 1 || !strings.Contains(b.Problems[0].Error(), want) {
			t.Errorf("%s: got %+v", bad, b)
		}
	}
}

func TestEndTakesTheOffsetOfTheStart(t *testing.T) {
	for start, want := range map[string]string{
		"2026-05-01T19:00:00+02:00": "19:00", "2026-05-01T19:00-0400": "01:00", "2026-05-01T19:00:00.000Z": "21:00", "2026-05-01 7:00 pm EDT": "01:00",
	} {
		end := Read(script(`"name": "A", "endDate": "2026-05-01T21:00", "startDate": "`+start+`"`), address).Events.Entries[0].Event.End
		if got := end.Wall.Format("15:04"); got != want || end.Zone != "UTC" {
			t.Errorf("from %s: it ends at %s %s", start, got, end.Zone)
		}
	}
}

func TestCalendarOfAPage(t *testing.T) {
	const (
		feed = `<link rel="alternate" type="application/rss+xml" href="/feed/">`
		head = feed + `<link rel="alternate" type="text/calendar" href="/events/?ical=1">`
	)
	for _, c := range []struct{ path, doc, want string }{
		{"/events/", head, "https://example.org/events/?ical=1"},
		{"/?p=4", "<title>What’s on – Club</title>" + head, "https://example.org/events/?ical=1"},
		{"/", head, ""},
		{"/termine", feed + `<a href="all.ics">Download</a>`, "https://example.org/all.ics"},
		{"/termine", `<a href="1.ics">Add</a> <a href="2.ics">Add</a>`, ""},
		{"/termine", `<a href="1.ics">Add</a> <a href="webcal://example.org/all">Subscribe</a>`, "webcal://example.org/all"},
		{
			"/calendar.html", `<iframe src="https://calendar.google.com/calendar/embed?src=a%40group.example"></iframe>`,
			"https://calendar.google.com/calendar/ical/a%40group.example/public/basic.ics",
		},
	} {
		if got := Read(c.doc, "https://example.org"+c.path).Calendar; got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.path, c.doc, got, c.want)
		}
	}
}

func TestIDs(t *testing.T) {
	ids := func(events ...string) (list []string) {
		for _, e := range Read(script(events...), address).Events.Entries {
			list = append(list, e.ID)
		}
		return list
	}
	const may, june = `"url": "/meet", "startDate": "2026-05-01"`, `"url": "/meet", "startDate": "2026-06-01"`
	both := ids(may+`, "name": "A"`, june+`, "name": "A"`)
	if later := ids(june + `, "name": "Renamed"`); len(both) != 2 || both[0] == both[1] || later[0] != both[1] {
		t.Errorf("ids %q became %q", both, later)
	}
	if got := ids(may+`, "name": "A"`, may+`, "name": "B"`); len(got) != 2 || got[0] == got[1] {
		t.Errorf("two events with one address and start: %q", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add(load(f, "links.html"))
	f.Add(load(f, "events.html"))
	f.Fuzz(func(t *testing.T, doc string) {
		for _, e := range Read(doc, address).Events.Entries {
			if err := new(ical.Checker).Check(e.Event); err != nil || e.ID == "" {
				t.Fatalf("event %q: %v", e.ID, err)
			}
		}
	})
}

func TestNodeIsFoundByTheLinksType(t *testing.T) {
	const node = "xmpp:pubsub.example.org?;node=blog;item=1"
	for _, attributes := range []string{`type="xmpp.feed"`, `rel="alternate" type=" XMPP.Feed "`} {
		if got := Read(`<link `+attributes+` href="`+node+`">`, address).XMPP; got != node {
			t.Errorf("%s: got %q", attributes, got)
		}
	}
}

func TestOnlinePlaceAndBadEnd(t *testing.T) {
	b := Read(`<script type="application/ld+json">{"@type": "Event", "name": "Talk", "startDate": "2025-07-04T19:00", "endDate": "late",
		"location": {"@type": "VirtualLocation", "name": "Online", "url": "https://meet.example/talk"}}</script>`, "https://example.org/").Events
	if len(b.Entries) != 1 || b.Entries[0].Event.Location != "Online, https://meet.example/talk" {
		t.Fatalf("%+v", b)
	}
	if !b.Snapshot || len(b.Problems) != 1 || !strings.Contains(b.Problems[0].Error(), `the end "late"`) {
		t.Errorf("snapshot %v, problems %q", b.Snapshot, b.Problems)
	}
}
