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
	"github.com/vesper-planet/vesper/internal/store/index"
)

// A posted event is one as one source has it.
type posted struct {
	source, uid, name, place, link, text string
	hour, days, hours, edited            int
	sequence, seen                       int // seen is the hour at which the planet saw it change, if it did
	recurs, allDay                       bool
	cancelled                            bool
}

func merged(listings []posted) string {
	at := func(hour int) time.Time { return time.Date(2025, 6, 20, hour, 0, 0, 0, time.UTC) }
	sources := map[string]*catalog.Source{}
	c := new(catalog.Catalog)
	var all []*Occurrence
	for _, l := range listings {
		if sources[l.source] == nil {
			sources[l.source] = &catalog.Source{Settings: catalog.Settings{Name: l.source, Address: "https://" + l.source + ".example/"}}
		}
		e := &atomstore.Entry{ID: l.uid, Title: atomstore.Text{HTML: l.name}, Updated: at(l.edited), Event: &atomstore.Event{Versions: []atomstore.EventVersion{{Sequence: l.sequence}}}, Links: []atomstore.Link{{Rel: "alternate", Href: l.link}}}
		instance := ""
		if l.recurs {
			e.Event.Rules, instance = []string{"FREQ=HOURLY"}, fmt.Sprint(l.hour)
		}
		row := index.NewRow(e, nil)
		all = append(all, &Occurrence{
			Occurrence: ical.Occurrence{
				UID: l.uid, Start: at(l.hour), End: at(l.hour + l.hours + 24*l.days), AllDay: l.allDay, Location: l.place, Link: l.link, Content: atomstore.Text{HTML: l.text}, Cancelled: l.cancelled, Instance: instance,
				Version: ical.Version{Sequence: l.sequence, Seen: at(l.seen), Edited: l.seen > 0},
			},
			Name: l.name, Entry: e, Item: &catalog.Item{Row: &row, Source: sources[l.source]},
		})
		c.Events = append(c.Events, all[len(all)-1].Item)
	}
	var shown []string
	for _, o := range Merge(c, all) {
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
		a, b posted
		want string
	}{
		"one UID":                {posted{uid: uid, name: "Fair"}, posted{uid: uid, name: "The fair"}, "0 a b"},
		"one name and start":     {posted{uid: "1", name: "Café night", place: lion}, posted{uid: "2", name: "CAFE NIGHT!", place: lion}, "0 a b"},
		"one name, two starts":   {posted{uid: "1", name: "Fair"}, posted{uid: "2", name: "Fair", hour: 1}, "0 a, 1 b"},
		"a counter for a UID":    {posted{uid: "1", name: "Fair"}, posted{uid: "1", name: "Quiz"}, "0 a, 0 b"},
		"no names":               {posted{uid: "1"}, posted{uid: "2"}, "0 a, 0 b"},
		"a fuller address":       {posted{uid: "1", name: "Book fair", place: "Town hall"}, posted{uid: "2", name: "Book fair", place: "Town Hall, Ulm"}, "0 a b"},
		"two towns":              {posted{uid: "1", name: "Fair", place: "Town hall, Ulm"}, posted{uid: "2", name: "Fair", place: "Town hall, Bonn"}, "0 a, 0 b"},
		"moved since":            {posted{uid: uid, name: "Fair"}, posted{uid: uid, name: "Fair", hour: 5, edited: 1}, "5 b a"},
		"cancelled in one":       {posted{uid: "1", name: "Fair", place: lion}, posted{uid: "2", name: "Fair", place: lion, cancelled: true}, "0 a b cancelled"},
		"cancelled next door":    {posted{uid: "1", name: "Quiz", place: lion}, posted{uid: "2", name: "Quiz", place: crown, cancelled: true}, "0 a, 0 b cancelled"},
		"ids that spider made":   {posted{uid: made, name: "Quiz"}, posted{uid: made, name: "Quiz"}, "0 a, 0 b"},
		"a date for a UID":       {posted{uid: "20250620", name: "Quiz", place: lion}, posted{uid: "20250620", name: "Quiz", place: crown}, "0 a, 0 b"},
		"one link":               {posted{uid: "1", name: "Fair", link: page}, posted{uid: "2", name: "Summer fair", link: page + "/"}, "0 a b"},
		"one link, two starts":   {posted{uid: "1", name: "Fair", link: page}, posted{uid: "2", name: "Fair", link: page, hour: 1}, "0 a, 1 b"},
		"one link, two venues":   {posted{uid: "1", link: page, place: lion}, posted{uid: "2", link: page, place: crown}, "0 a, 0 b"},
		"one front page":         {posted{uid: "1", link: "https://c.example/"}, posted{uid: "2", link: "https://c.example/"}, "0 a, 0 b"},
		"higher sequence":        {posted{uid: uid, name: "Fair", edited: 2, seen: 2}, posted{uid: uid, name: "Fair", hour: 5, sequence: 1}, "5 b a"},
		"seen to move":           {posted{uid: uid, name: "Fair", edited: 1}, posted{uid: uid, name: "Fair", hour: 5, seen: 2}, "5 b a"},
		"moved next door":        {posted{uid: uid, name: "Fair", place: lion}, posted{uid: uid, name: "Fair", place: crown, seen: 2}, "0 b a"},
		"a long counter, edited": {posted{uid: "event-0001", name: "Fair"}, posted{uid: "event-0001", name: "Quiz", hour: 5, seen: 2}, "0 a, 5 b"},
		"a date, edited":         {posted{uid: "20250620", name: "Fair", place: lion}, posted{uid: "20250620", name: "Quiz", place: crown, seen: 2}, "0 a, 0 b"},
		"on again":               {posted{uid: uid, name: "Fair", cancelled: true, sequence: 1}, posted{uid: uid, name: "Fair", sequence: 2}, "0 b a"},
		"series moved":           {posted{uid: uid, name: "Fair", recurs: true}, posted{uid: uid, name: "Fair", recurs: true, hour: 1, sequence: 1}, "1 b"},
		"moved by a stranger":    {posted{uid: uid, name: "Fair", link: home}, posted{uid: uid, name: "Fair", hour: 5, edited: 1}, "0 a b"},
		"cancelled by a stranger": {
			posted{uid: uid, name: "Fair", link: home}, posted{uid: uid, name: "Fair", edited: 1, cancelled: true}, "0 a b",
		},
	} {
		test.a.source, test.b.source = "a", "b"
		if got := merged([]posted{test.a, test.b}); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestOneSourcesEventsAreNeverMerged(t *testing.T) {
	got := merged([]posted{
		{source: "a", uid: "1", name: "Tour", place: lion}, {source: "a", uid: "2", name: "Tour", place: lion}, {source: "b", uid: "3", name: "Tour", place: lion},
	})
	if want := "0 a b, 0 a"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEvidence(t *testing.T) {
	const page, blurb = "https://c.example/festival", "Bring a friend and a pen to an evening of questions on all subjects"
	const hall, long = "Corn Exchange, 2 Wheeler Street, Cambridge", "Tracing your ancestors in parish registers"
	one, two := true, false
	for name, test := range map[string]struct {
		a, b posted
		one  bool
	}{
		"a title with more to it":    {posted{name: "Ada Quill", place: hall}, posted{name: "Live: Ada Quill w/ Moth", place: "Corn Exchange"}, one},
		"the place in the title":     {posted{name: "Pet fair at Jubilee Park"}, posted{name: "Pet fair", place: "Jubilee Park, Ely"}, one},
		"a name and an address":      {posted{name: long, place: "The Archive"}, posted{name: long, place: "4 Mill Road, Ely"}, one},
		"words written together":     {posted{name: "Story time", place: hall}, posted{name: "Storytime", place: hall}, one},
		"a long title alone":         {posted{name: long}, posted{name: long}, one},
		"a short title alone":        {posted{name: "Story time"}, posted{name: "Story time", place: hall}, two},
		"a short title online":       {posted{name: "Yoga", place: "Online"}, posted{name: "Yoga", place: "Online"}, two},
		"a word replaced":            {posted{name: "Men's indoor hockey league final", place: hall}, posted{name: "Women's indoor hockey league final", place: hall}, two},
		"a number replaced":          {posted{name: long + " 1", place: hall}, posted{name: long + " 2", place: hall}, two},
		"only the place shared":      {posted{name: "Corn Exchange", place: hall}, posted{name: "Chess at the Corn Exchange", place: hall}, two},
		"two branches":               {posted{name: long, place: "North Library"}, posted{name: long, place: "South Library"}, two},
		"two pages, one for teens":   {posted{name: long, place: hall, link: page}, posted{name: long + " for teens", place: hall, link: page + "2"}, two},
		"a link and no more":         {posted{name: "Chess evening", link: page}, posted{name: "Concert", link: page}, two},
		"a link and a word":          {posted{name: "Festival chess", link: page}, posted{name: "Festival concert", link: page}, two},
		"two towns' own sites":       {posted{name: "Regular town council meeting", place: "Town Hall", link: "https://a.example/1"}, posted{name: "Regular town council meeting", place: "Town Hall", link: "https://b.example/1"}, two},
		"two towns' sites":           {posted{name: "Town council meeting", place: "Town Hall", link: "https://ely.example/1"}, posted{name: "Town council meeting", place: "Town Hall, 1 High St", link: page}, two},
		"own sites and one door":     {posted{name: "Ada Quill", place: hall, link: "https://a.example/1"}, posted{name: "Ada Quill", place: hall, link: "https://b.example/1"}, one},
		"one text, no place":         {posted{name: "Quiz", text: "Fun."}, posted{name: "Quiz", text: "<p>Fun</p>", place: "Online"}, one},
		"one text, two names":        {posted{name: "Quiz", text: "Fun", place: "Zoom"}, posted{name: "Quiz", text: "Fun", place: "Online"}, one},
		"one long text, two places":  {posted{name: "Quiz", text: blurb, place: lion}, posted{name: "Quiz", text: blurb, place: crown}, one},
		"one short text, two places": {posted{name: "Quiz", text: "Fun", place: lion}, posted{name: "Quiz", text: "Fun", place: crown}, two},
		"one text, two branches":     {posted{name: "Quiz", text: blurb, place: lion, link: page}, posted{name: "Quiz", text: blurb, place: crown, link: page + "2"}, two},
		"nothing to tell them apart": {posted{name: "Bingo", place: "Scout Hut"}, posted{name: "Bingo", place: "Scout hut"}, one},
		"nothing but their sites":    {posted{name: "Bingo", place: "Scout Hut", link: page}, posted{name: "Bingo", place: "Scout Hut", link: "https://ely.example/1"}, two},
		"a run and one of its days":  {posted{name: long, place: hall, days: 9}, posted{name: long, place: hall}, two},
	} {
		test.a.source, test.a.uid, test.b.source, test.b.uid = "a", "1", "b", "2"
		for _, both := range [][]posted{{test.a, test.b}, {test.b, test.a}} {
			if got := merged(both); strings.Contains(got, ",") == test.one {
				t.Errorf("%s: got %q", name, got)
			}
		}
	}
}

func TestCopiesThatStartApart(t *testing.T) {
	gig := func(source string, hour, hours int) posted {
		return posted{source: source, uid: fmt.Sprint(source, hour), name: "Ada Quill", place: lion, hour: hour, hours: hours, allDay: hours == 24}
	}
	off, nextDoor := gig("b", 20, 2), gig("b", 20, 2)
	stale, moved := gig("a", 19, 3), gig("b", 20, 2)
	stale.uid, moved.uid, moved.edited = "1@a.example", "1@a.example", 1
	off.cancelled, nextDoor.place = true, crown
	for name, test := range map[string]struct {
		copies []posted
		want   string
	}{
		"doors and show":         {[]posted{gig("b", 19, 3), gig("a", 20, 2)}, "19 b a"},
		"a day and its hours":    {[]posted{gig("a", 0, 24), gig("b", 10, 6)}, "10 b a"},
		"cancelled in the later": {[]posted{gig("a", 19, 3), off}, "19 a b cancelled"},
		"next door":              {[]posted{gig("a", 19, 3), nextDoor}, "19 a, 20 b"},
		"one after the other":    {[]posted{gig("a", 10, 1), gig("b", 11, 1)}, "10 a, 11 b"},
		"a move is not undone":   {[]posted{stale, moved, gig("c", 20, 2)}, "20 b a c"},
		"no ends":                {[]posted{gig("a", 10, 0), gig("b", 11, 0)}, "10 a, 11 b"},
		"hours apart":            {[]posted{gig("a", 14, 8), gig("b", 19, 3)}, "14 a, 19 b"},
		"a source has sessions":  {[]posted{gig("a", 10, 2), gig("b", 11, 2), gig("b", 15, 2)}, "10 a, 11 b, 15 b"},
		"a day and two shows":    {[]posted{gig("a", 0, 24), gig("b", 14, 2), gig("c", 19, 2)}, "14 b a, 19 c"},
	} {
		if got := merged(test.copies); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestATitleMayNameTheOthersGroup(t *testing.T) {
	const church = "St Mary's Church"
	for source, want := range map[string]int{"Ely Choral Society": 0, "Parish": 1} {
		got := merged([]posted{{source: "a", name: "Ely Choral Society: Messiah", place: church}, {source: source, name: "Messiah", place: church}})
		if strings.Count(got, ",") != want {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestRareWordsNeedNoPlace(t *testing.T) {
	var town []posted
	for i := range 300 {
		town = append(town, posted{source: "c", uid: fmt.Sprint(i), name: fmt.Sprint([]string{"Story time", "Walk", "Talk"}[i%3], " ", i), hour: 5})
	}
	for name, want := range map[string]string{"Ada Quill": "0 a b, 5 c", "Story time": "0 a, 0 b, 5 c"} {
		if got := merged(append([]posted{{source: "a", name: name}, {source: "b", name: name, place: lion}}, town...)); !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %.20q, want %q", name, got, want)
		}
	}
}

func TestAChainsClassesStayApart(t *testing.T) {
	var classes []posted
	for _, centre := range []string{"a", "b", "c"} {
		classes = append(classes, posted{source: centre, name: "Yoga", place: "Studio " + centre, text: "Gentle stretching for all ages, with mats and blocks provided"})
	}
	if got, want := merged(classes), "0 a, 0 b, 0 c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheBestCopiesPairFirst(t *testing.T) {
	got := merged([]posted{
		{source: "a", uid: "1", name: "Story time", place: lion}, {source: "a", uid: "2", name: "Baby story time", place: lion},
		{source: "b", uid: "3", name: "Baby story time", place: lion, cancelled: true},
	})
	if want := "0 a, 0 a b cancelled"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func bearingOf(a, b string) bearing {
	return comparePlaces(&listing{place: placeOf(a)}, &listing{place: placeOf(b)}).bearing
}

func TestPlaces(t *testing.T) {
	data, err := os.ReadFile("testdata/places.txt")
	if err != nil {
		t.Fatal(err)
	}
	labels := []string{elsewhere: "elsewhere", unlike: "unlike", unknown: "unknown", samePlace: "same"}
	for line := range strings.Lines(string(data)) {
		if f := strings.Split(line, "|"); line[0] != '#' {
			if got := labels[bearingOf(f[1], f[2])]; got != strings.TrimSpace(f[0]) {
				t.Errorf("got %s for %s", got, line)
			}
		}
	}
}

func FuzzPlaces(f *testing.F) {
	f.Add("The Red Lion, 1 High Street, Ely", "Stadthaus Ulm (https://example.org/a)")
	f.Fuzz(func(t *testing.T, a, b string) {
		if bearingOf(a, b) != bearingOf(b, a) {
			t.Error("the order matters")
		}
	})
}

func TestACopyThatFitsTwoEventsJoinsNeither(t *testing.T) {
	got := merged([]posted{
		{source: "a", uid: "1", name: "Quiz night", place: "The Red Lion", cancelled: true},
		{source: "b", uid: "2", name: "Quiz night", place: "The Red Lion, Ely"},
		{source: "c", uid: "3", name: "Quiz night", place: "The Red Lion, Soham"},
	})
	if want := "0 a cancelled, 0 b, 0 c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestALinkToAListJoinsNothing(t *testing.T) {
	const list = "https://c.example/whats-on"
	got := merged([]posted{
		{source: "a", uid: "1", name: "Quiz", link: list}, {source: "b", uid: "2", name: "Darts", link: list}, {source: "a", uid: "3", name: "Fair", link: list, hour: 1},
	})
	if want := "0 a, 0 b, 1 a"; got != want {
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
