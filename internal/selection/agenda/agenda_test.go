package agenda

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// A listing is an event as one source has it.
type listing struct {
	source, uid, name, place, link string
	hour, edited                   int
	sequence, seen                 int // seen is the hour at which the planet saw it change, if it did
	recurs                         bool
	cancelled                      bool
}

func merged(listings []listing) string {
	at := func(hour int) time.Time { return time.Date(2025, 6, 20, hour, 0, 0, 0, time.UTC) }
	sources := map[string]*catalog.Source{}
	var all []*Occurrence
	for _, l := range listings {
		if sources[l.source] == nil {
			sources[l.source] = &catalog.Source{Settings: catalog.Settings{Name: l.source, Address: "https://" + l.source + ".example/"}}
		}
		e := &atomstore.Entry{ID: l.uid, Updated: at(l.edited), Event: &atomstore.Event{Versions: []atomstore.EventVersion{{Sequence: l.sequence}}}, Links: []atomstore.Link{{Rel: "alternate", Href: l.link}}}
		instance := ""
		if l.recurs {
			e.Event.Rules, instance = []string{"FREQ=HOURLY"}, fmt.Sprint(l.hour)
		}
		row := atomstore.NewRow(e, nil)
		all = append(all, &Occurrence{
			Occurrence: ical.Occurrence{
				UID: l.uid, Start: at(l.hour), End: at(l.hour), Location: l.place, Link: l.link, Cancelled: l.cancelled, Instance: instance,
				Version: ical.Version{Sequence: l.sequence, Seen: at(l.seen), Edited: l.seen > 0},
			},
			Name: l.name, Entry: e, Item: &catalog.Item{Row: &row, Source: sources[l.source]},
		})
	}
	var shown []string
	for _, o := range Merge(all) {
		text := fmt.Sprint(o.Start.Hour())
		for _, s := range o.Sources() {
			text += " " + s.Name
		}
		if o.Cancelled {
			text += " cancelled"
		}
		shown = append(shown, text)
	}
	return strings.Join(shown, ", ")
}

const lion, crown = "The Red Lion, Ely", "The Crown, Soham"

func TestMerge(t *testing.T) {
	const uid, home = "1@a.example", "https://a.example/fair"
	const page, made = "https://c.example/fair", "event-0123456789abcdef01234567"
	for name, test := range map[string]struct {
		a, b listing
		want string
	}{
		"one UID":                {listing{uid: uid, name: "Fair"}, listing{uid: uid, name: "The fair"}, "0 a b"},
		"one name and start":     {listing{uid: "1", name: "Café night", place: lion}, listing{uid: "2", name: "CAFE NIGHT!", place: lion}, "0 a b"},
		"one name, two starts":   {listing{uid: "1", name: "Fair"}, listing{uid: "2", name: "Fair", hour: 1}, "0 a, 1 b"},
		"a counter for a UID":    {listing{uid: "1", name: "Fair"}, listing{uid: "1", name: "Quiz"}, "0 a, 0 b"},
		"no names":               {listing{uid: "1"}, listing{uid: "2"}, "0 a, 0 b"},
		"a fuller address":       {listing{uid: "1", name: "Fair", place: "Town hall"}, listing{uid: "2", name: "Fair", place: "Town Hall, Ulm"}, "0 a b"},
		"two towns":              {listing{uid: "1", name: "Fair", place: "Town hall, Ulm"}, listing{uid: "2", name: "Fair", place: "Town hall, Bonn"}, "0 a, 0 b"},
		"moved since":            {listing{uid: uid, name: "Fair"}, listing{uid: uid, name: "Fair", hour: 5, edited: 1}, "5 b a"},
		"cancelled in one":       {listing{uid: "1", name: "Fair", place: lion}, listing{uid: "2", name: "Fair", place: lion, cancelled: true}, "0 a b cancelled"},
		"cancelled next door":    {listing{uid: "1", name: "Quiz", place: lion}, listing{uid: "2", name: "Quiz", place: crown, cancelled: true}, "0 a, 0 b cancelled"},
		"ids that spider made":   {listing{uid: made, name: "Quiz"}, listing{uid: made, name: "Quiz"}, "0 a, 0 b"},
		"a date for a UID":       {listing{uid: "20250620", name: "Quiz", place: lion}, listing{uid: "20250620", name: "Quiz", place: crown}, "0 a, 0 b"},
		"one link":               {listing{uid: "1", name: "Fair", link: page}, listing{uid: "2", name: "Jahrmarkt", link: page + "/"}, "0 a b"},
		"one link, two starts":   {listing{uid: "1", name: "Fair", link: page}, listing{uid: "2", name: "Fair", link: page, hour: 1}, "0 a, 1 b"},
		"one link, two venues":   {listing{uid: "1", link: page, place: lion}, listing{uid: "2", link: page, place: crown}, "0 a, 0 b"},
		"one front page":         {listing{uid: "1", link: "https://c.example/"}, listing{uid: "2", link: "https://c.example/"}, "0 a, 0 b"},
		"higher sequence":        {listing{uid: uid, name: "Fair", edited: 2, seen: 2}, listing{uid: uid, name: "Fair", hour: 5, sequence: 1}, "5 b a"},
		"seen to move":           {listing{uid: uid, name: "Fair", edited: 1}, listing{uid: uid, name: "Fair", hour: 5, seen: 2}, "5 b a"},
		"moved next door":        {listing{uid: uid, name: "Fair", place: lion}, listing{uid: uid, name: "Fair", place: crown, seen: 2}, "0 b a"},
		"a long counter, edited": {listing{uid: "event-0001", name: "Fair"}, listing{uid: "event-0001", name: "Quiz", hour: 5, seen: 2}, "0 a, 5 b"},
		"a date, edited":         {listing{uid: "20250620", name: "Fair", place: lion}, listing{uid: "20250620", name: "Quiz", place: crown, seen: 2}, "0 a, 0 b"},
		"on again":               {listing{uid: uid, name: "Fair", cancelled: true, sequence: 1}, listing{uid: uid, name: "Fair", sequence: 2}, "0 b a"},
		"series moved":           {listing{uid: uid, name: "Fair", recurs: true}, listing{uid: uid, name: "Fair", recurs: true, hour: 1, sequence: 1}, "1 b"},
		"moved by a stranger":    {listing{uid: uid, name: "Fair", link: home}, listing{uid: uid, name: "Fair", hour: 5, edited: 1}, "0 a b"},
		"cancelled by a stranger": {
			listing{uid: uid, name: "Fair", link: home}, listing{uid: uid, name: "Fair", edited: 1, cancelled: true}, "0 a b",
		},
	} {
		test.a.source, test.b.source = "a", "b"
		if got := merged([]listing{test.a, test.b}); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestOneSourcesEventsAreNeverMerged(t *testing.T) {
	got := merged([]listing{
		{source: "a", uid: "1", name: "Tour", place: lion}, {source: "a", uid: "2", name: "Tour", place: lion}, {source: "b", uid: "3", name: "Tour", place: lion},
	})
	if want := "0 a b, 0 a"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestVenues(t *testing.T) {
	data, err := os.ReadFile("testdata/venues.txt")
	if err != nil {
		t.Fatal(err)
	}
	pairs := 0
	for line := range strings.Lines(string(data)) {
		fields := strings.Split(line, "|")
		if len(fields) != 3 {
			continue
		}
		pairs++
		label, a, b := strings.TrimSpace(fields[0]), strings.TrimSpace(fields[1]), strings.TrimSpace(fields[2])
		for _, places := range [][2]string{{a, b}, {b, a}} {
			got := merged([]listing{{source: "a", uid: "1", name: "Quiz", place: places[0]}, {source: "b", uid: "2", name: "Quiz", place: places[1]}})
			if (got == "0 a b") != (label == "one") {
				t.Errorf("%q are %s, got %q\n%+v\n%+v", places, label, got, parseVenue(places[0]), parseVenue(places[1]))
			}
		}
	}
	if pairs < 100 {
		t.Errorf("only %d pairs", pairs)
	}
}

func TestACopyThatFitsTwoEventsJoinsNeither(t *testing.T) {
	got := merged([]listing{
		{source: "a", uid: "1", name: "Quiz", place: "The Red Lion", cancelled: true},
		{source: "b", uid: "2", name: "Quiz", place: "The Red Lion, Ely"},
		{source: "c", uid: "3", name: "Quiz", place: "The Red Lion, Soham"},
	})
	if want := "0 a cancelled, 0 b, 0 c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALinkToAListJoinsNothing(t *testing.T) {
	const list = "https://c.example/whats-on"
	got := merged([]listing{
		{source: "a", uid: "1", name: "Quiz", link: list}, {source: "b", uid: "2", name: "Darts", link: list}, {source: "a", uid: "3", name: "Fair", link: list, hour: 1},
	})
	if want := "0 a, 0 b, 1 a"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzVenue(f *testing.F) {
	f.Add("The Red Lion, 1 High Street, Ely", "Stadthaus Ulm (https://example.org/a)")
	f.Fuzz(func(t *testing.T, a, b string) {
		if x, y := parseVenue(a), parseVenue(b); x.compare(y) != y.compare(x) {
			t.Errorf("the order matters for %+v and %+v", x, y)
		}
	})
}

func TestADayWithoutMidnightStartsAtOne(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	if got := Day(Midnight(2025, 9, 6, zone), 1).Format(time.RFC3339); got != "2025-09-07T01:00:00-03:00" {
		t.Errorf("the day starts at %s", got)
	}
}
