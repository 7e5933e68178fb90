package theme

import (
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/splice/internal/htmltmpl"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

const sampleLink = "https://example.org/"

var sampleTime = time.Date(2025, time.June, 2, 18, 30, 0, 0, time.UTC)

var samplePlanet = &view.Planet{
	Name: "A Planet", Link: sampleLink, Description: "A description", OwnerName: "The owner", OwnerEmail: "owner@example.org",
	Lang: "en", Dir: "ltr", Timezone: "UTC", CSP: "default-src 'self'", Generator: "Vesper",
	HasPosts: true, HasCalendar: true, HasRegistry: true, HasDigest: true, Options: map[string]string{"name": "A Planet"},
}

// sample is a made-up site. Each of its lists has a member with every field set and one with
// next to none, so that a template goes down both arms of its conditions.
type sample struct{}

func (sample) Now() time.Time                { return sampleTime }
func (sample) Venus() (htmltmpl.Vars, error) { return htmltmpl.Vars{}, nil }
func (sample) Excerpt() template.HTML        { return "An excerpt." }

func (s sample) Posts() []*view.Post       { return s.posts() }
func (sample) Menu() []view.MenuLink       { return []view.MenuLink{{Title: "Download", Link: sampleLink}} }
func (sample) Address() string             { return sampleLink }
func (sample) Absolute(link string) string { return sampleLink + link }

func (sample) Tags() []view.Tag {
	return []view.Tag{{Name: "common", Page: "tags/common.html", Count: 9, Planet: samplePlanet}, {Name: "rare", Planet: samplePlanet}}
}

func (sample) Months() []view.Month {
	return []view.Month{{Date: sampleTime, Page: "archive/2025-06.html", Count: 2}, {Page: "archive/undated.html", Count: 1}}
}

func (s sample) Blogroll() view.Blogroll {
	return view.Blogroll{Sources: s.Sources(), More: true, Total: 99}
}

func (sample) Sources() []*view.Source {
	sources := []*view.Source{{
		Name: "A Blog", Link: sampleLink, Feed: sampleLink + "feed", Page: "sources/a.html", Face: "a.png",
		Initials: "AB", Color: 1, Subtitle: "A subtitle", State: "ok", Calendar: "a.ics", Icon: "b.png", LastPost: sampleTime, Planet: samplePlanet,
		Options: map[string]string{"name": "A Blog"},
	}}
	for _, state := range []string{"failing", "partial", "gone", "moved", "inactive", "new"} {
		sources = append(sources, &view.Source{Name: "Bare", Initials: "B", State: state, Planet: samplePlanet})
	}
	sources[2].Icon = "b.png"
	return sources
}

func (s sample) Upcoming() []*view.Event {
	sources := s.Sources()
	return []*view.Event{
		{
			Anchor: "e1", Title: "A meeting", Description: "<p>All are welcome.</p>", Location: "The hall", Lang: "en",
			Link: sampleLink, Page: "calendar/2025-06.html#e1", Start: sampleTime, End: sampleTime.Add(time.Hour),
			Source: sources[0], Sources: sources[:2], Name: "A meeting", Venue: "The hall", EventDetails: sampleDetails{},
		},
		{
			Anchor: "e2", Title: "A fair", Start: sampleTime, End: sampleTime.AddDate(0, 0, 2),
			AllDay: true, MultiDay: true, Continued: true, Cancelled: true, Source: sources[1], Sources: sources[1:2], EventDetails: sampleDetails{},
		},
	}
}

type sampleDetails struct{}

func (sampleDetails) LocationLink() string   { return sampleLink }
func (sampleDetails) File() template.URL     { return "data:text/calendar," }
func (sampleDetails) Permalink() string      { return "calendar/events/e.html#e1" }
func (sampleDetails) Credits() []*view.Group { return []*view.Group{&sample{}.groups()[0]} }
func (sampleDetails) Groups() string         { return "a b" }
func (sampleDetails) Tags() []view.Tag       { return sample{}.Tags() }

func (s sample) groups() []view.Group {
	return []view.Group{
		{Source: s.Sources()[0], ID: "a", Subscribe: "webcal://example.org/a.ics", EventsPage: "calendar/groups/a.html", Count: 2},
		{Source: s.Sources()[1], ID: "b", EventsPage: "calendar/groups/b.html"},
	}
}

func (s sample) posts() []*view.Post {
	full := &view.Post{
		Anchor: "a1", Title: "A <em>title</em>", Headline: "A title", Link: sampleLink, Page: "posts/a.html",
		Date: sampleTime, Updated: sampleTime.AddDate(0, 0, 1), Content: template.HTML(strings.Repeat("<p>Text.</p>", 99)),
		Gone: true, Wayback: sampleLink, Lang: "en", Rights: "CC0",
		Source: s.Sources()[0], Authors: []view.Author{{Name: "One", Link: sampleLink}, {Name: "Two"}, {Name: "Three", Page: "authors/a.html"}}, Tags: s.Tags(),
		Related: []view.Link{{Link: sampleLink, Title: "A service"}, {Link: sampleLink}}, Comments: sampleLink,
		Origin: "xmpp:pubsub.example.org?;node=a", OriginHost: "pubsub.example.org", Node: "xmpp:example.org?;node=b",
		Record: "registry/a.xml", Event: s.Upcoming()[0], Excerpter: s,
	}
	for _, kind := range []string{"audio", "video", "image", "file"} {
		full.Enclosures = append(full.Enclosures,
			view.Enclosure{Link: sampleLink + kind, Name: kind, Type: kind + "/x", Kind: kind, Size: "1 MB"},
			view.Enclosure{Link: sampleLink + kind, Name: kind, Kind: kind, Shown: true})
	}
	return []*view.Post{full, {Anchor: "a2", Headline: "First words", Page: "posts/b.html", Source: s.Sources()[1], Stub: true, Warning: "A warning", Excerpter: s}}
}

// samplePages returns a full page of a kind, and a bare one. Like a real page, each has only
// the fields of its kind.
func samplePages(kind string) []*view.Page {
	var s sample
	full := &view.Page{Kind: kind, Path: "a/b.html", Root: "../", Newer: "a.html", Older: "c.html", Whole: "all/b.html", Site: s, Planet: samplePlanet}
	bare := &view.Page{Kind: kind, Path: "index.html", Site: s, Planet: &view.Planet{Name: "A Planet", Lang: "en", Dir: "ltr"}}
	full.Number = 2
	full.Editions = []view.Edition{{Name: "A Planet", Page: "../index.html", Lang: "en", Current: true}, {Name: "de", Page: "../de/index.html", Lang: "de"}}
	sources, posts := s.Sources(), s.posts()
	lines := []view.Line{
		{Headline: "A title", Link: sampleLink, Page: "posts/a.html", Date: sampleTime, Day: "2025-06-02", DateText: "2 Jun 2025", Author: "One", Lang: "en", Source: sources[0]},
		{Headline: "First words", Link: sampleLink, Source: sources[1]},
	}
	switch kind {
	case "river":
		full.Days = []view.Day{{Date: sampleTime, Posts: posts[:1], Pinned: true}, {Posts: posts[1:]}}
	case "post":
		full.Title, full.Post, bare.Post = posts[0].Headline, posts[0], posts[1]
	case "source":
		full.Title, full.Lines, full.Source, bare.Source = sources[0].Name, lines, sources[0], sources[1]
		full.Authors, full.Status = posts[0].Authors[2:], &s.statuses()[1]
	case "author":
		full.Title, full.Lines, full.Source, bare.Source = "One", lines, sources[0], sources[1]
	case "embed":
		full.Lines = lines
	case "digest":
		full.Title, bare.Week = "A week", &view.Week{}
		full.Week = &view.Week{Events: s.Upcoming(), Posts: []view.WeekPost{
			{Headline: "A title", Link: sampleLink, Lang: "en", Source: "A Blog", Author: "One", Date: sampleTime, Text: "Text."}, {Headline: "First words"},
		}}
	case "older":
		full.Title, full.Lines, full.Month, full.HeldBack = "Older posts", lines, sampleTime, true
	case "tag":
		full.Title, full.Lines, full.Feed = "common", lines, "common.xml"
	case "archive":
		full.Month, full.Lines = sampleTime, lines
	case "search":
		full.Search, bare.Search = &view.Search{Sources: []view.Choice{{ID: "1x", Name: "A blog"}}, Years: []int{2025, 2024}}, &view.Search{}
	case "status":
		full.Statuses, bare.Health = s.statuses(), &view.Health{}
		full.Health = &view.Health{Totals: []view.Total{{State: "failing", Count: 1}}, Problems: full.Statuses[1:2], Others: full.Statuses[2:]}
	case "calendar", "month", "week", "day", "group", "groups", "finder":
		full.Calendar, bare.Calendar = s.calendar(kind), &view.Calendar{File: "calendar.ics", Today: sampleTime}
		switch kind {
		case "month", "week", "day":
			full.Month, bare.Month, bare.Calendar.Weeks = sampleTime, sampleTime, full.Calendar.Weeks
			bare.Calendar.Days = full.Calendar.Days[:1]
		case "group":
			full.Title, full.Calendar.Group, bare.Calendar.Group = sources[0].Name, &s.groups()[0], &s.groups()[1]
		}
	}
	return []*view.Page{full, bare}
}

func (s sample) statuses() []view.Status {
	var statuses []view.Status
	for _, source := range s.Sources() {
		statuses = append(statuses, view.Status{Source: source})
	}
	statuses[1] = view.Status{
		Source: statuses[1].Source, Address: "example.org/feed", Message: "no answer", FailingSince: sampleTime, LastPost: sampleTime, Entries: 2,
		Held: []view.Held{{Headline: "A title", Link: sampleLink, Reason: "hidden"}, {Reason: "a duplicate"}},
	}
	return statuses
}

func (s sample) calendar(kind string) *view.Calendar {
	c := &view.Calendar{
		File: "calendar.ics", Subscribe: "webcal://example.org/calendar.ics",
		Months: s.Months()[:1], Sources: s.Sources(), Today: sampleTime,
		TodayPage: "calendar/2025-06.html#d", WeekendPage: "calendar/index.html#d", Ongoing: s.Upcoming(), Busy: true,
		Groups: s.groups(), Categories: s.groups(), GroupsPage: "calendar/groups/index.html", WeekPage: "calendar/weeks/a.html",
		Horizon: sampleTime, Cut: true, Events: s.Upcoming(), Parts: []view.DayPart{{From: sampleTime, Page: "a.html", Current: true}, {From: sampleTime, Page: "b.html"}},
		Subscription: view.Subscription{
			File: "calendar.ics", Address: sampleLink, Webcal: "webcal://example.org/", Google: sampleLink, Outlook: sampleLink, Office: sampleLink,
		},
	}
	week := make([]view.EventDay, 7)
	for i := range week {
		week[i] = view.EventDay{Date: sampleTime.AddDate(0, 0, i), Today: i == 0, Outside: i == 6}
	}
	week[0].Events, week[1].Events = s.Upcoming()[:1], s.Upcoming()[1:]
	week[0].Listed, week[0].Opening = slices.Repeat(s.Upcoming(), 3), true
	week[0].Ongoing, week[0].Count, week[0].Omitted = s.Upcoming(), 9, 1
	c.Weeks, c.Days = [][]view.EventDay{week}, week[:6]
	if kind != "month" {
		c.Agenda, c.More, c.Next = week[:2], true, week[2]
	}
	return c
}
