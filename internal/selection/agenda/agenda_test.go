package agenda

import (
	"fmt"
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
		e := &atomstore.Entry{ID: l.uid, Updated: at(l.edited), Links: []atomstore.Link{{Rel: "alternate", Href: l.link}}}
		row := atomstore.NewRow(e, nil)
		all = append(all, &Occurrence{
			Occurrence: ical.Occurrence{UID: l.uid, Start: at(l.hour), End: at(l.hour), Location: l.place, Cancelled: l.cancelled},
			Name:       l.name, Entry: e, Item: &catalog.Item{Row: &row, Source: sources[l.source]},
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

func TestMerge(t *testing.T) {
	const uid, home = "1@a.example", "https://a.example/fair"
	for name, test := range map[string]struct {
		a, b listing
		want string
	}{
		"one UID":              {listing{uid: uid, name: "Fair"}, listing{uid: uid, name: "The fair"}, "0 a b"},
		"one name and start":   {listing{uid: "1", name: "Café night"}, listing{uid: "2", name: "CAFE NIGHT!"}, "0 a b"},
		"one name, two starts": {listing{uid: "1", name: "Fair"}, listing{uid: "2", name: "Fair", hour: 1}, "0 a, 1 b"},
		"a counter for a UID":  {listing{uid: "1", name: "Fair"}, listing{uid: "1", name: "Quiz"}, "0 a, 0 b"},
		"no names":             {listing{uid: "1"}, listing{uid: "2"}, "0 a, 0 b"},
		"a fuller address":     {listing{uid: "1", name: "Fair", place: "Town hall"}, listing{uid: "2", name: "Fair", place: "Town Hall, Ulm"}, "0 a b"},
		"two towns":            {listing{uid: "1", name: "Fair", place: "Town hall, Ulm"}, listing{uid: "2", name: "Fair", place: "Town hall, Bonn"}, "0 a, 0 b"},
		"moved since":          {listing{uid: uid, name: "Fair"}, listing{uid: uid, name: "Fair", hour: 5, edited: 1}, "5 b a"},
		"cancelled in one":     {listing{uid: "1", name: "Fair"}, listing{uid: "2", name: "Fair", cancelled: true}, "0 a b cancelled"},
		"moved by a stranger":  {listing{uid: uid, name: "Fair", link: home}, listing{uid: uid, name: "Fair", hour: 5, edited: 1}, "0 a b"},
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
	got := merged([]listing{{source: "a", uid: "1", name: "Tour"}, {source: "a", uid: "2", name: "Tour"}, {source: "b", uid: "3", name: "Tour"}})
	if want := "0 a b, 0 a"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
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
