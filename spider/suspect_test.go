package spider

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// feedOf returns a feed of undated posts, whose links are their ids.
func feedOf(title, site string, posts ...string) string {
	doc := fmt.Sprintf(`<rss version="2.0"><channel><title>%s</title><link>%s</link><language>en-GB</language>`, title, site)
	for _, p := range posts {
		doc += fmt.Sprintf("<item><title>%s</title><link>%s%s</link></item>", p, site, strings.ReplaceAll(p, " ", "-"))
	}
	return doc + rssEnd
}

func TestWhichFeedsAreHeld(t *testing.T) {
	const site, broken = "https://blog.example/", "<html>For sale"
	const none, lapsed = "it lists none of its earlier posts; ", "it had been gone for months"
	spam := []string{"Casino", "Slots", "Poker"}
	same := feedOf("Blog", site, "Ash", "Oak")
	for name, c := range map[string]struct {
		meanwhile string // for half a year, if not empty
		then      string
		reason    string
	}{
		"another title":               {"", feedOf("Bets", site, "Casino"), none + "its title has changed"},
		"another site and language":   {"", strings.Replace(feedOf("Blog", "https://bets.example/", "Casino"), "en-GB", "id", 1), none + "its site has changed"},
		"after a parked page":         {broken, feedOf("Blog", site, spam...), none + lapsed},
		"and with one post":           {broken, feedOf("Blog", site, "Casino"), none + lapsed},
		"and with one of the archive": {broken, feedOf("Blog", site, append(spam, "Ash")...), "it lists few of its earlier posts; " + lapsed},
		"after an empty feed":         {feedOf("Bets", site), feedOf("Blog", site, "Casino"), none + lapsed},
		"a new domain":                {"", feedOf("Blog", "https://trees.example/", "Elm"), ""},
		"a quarterly":                 {same, feedOf("Blog", site, "Elm", "Fir", "Yew"), ""},
		"after a broken feed":         {"{", feedOf("Blog", site, "Elm", "Fir", "Yew"), ""},
		"a dormant blog posts":        {same, feedOf("Blog", site, "Elm", "Fir", "Yew", "Ash"), ""},
		"a blog is mended":            {broken, feedOf("Blog", site, "Elm", "Fir", "Yew", "Ash", "Oak"), ""},
		"a blog is renamed":           {same, feedOf("Trees", site, "Elm", "Fir", "Yew", "Ash"), ""},
		"a busy feed turns over":      {"", feedOf("Blog", site, "Elm", "Fir", "Yew"), ""},
		"with a date in its name":     {"", feedOf("Blog, Tuesday 1st July", site, "Elm", "Fir", "Yew"), ""},
		"with a count in its name":    {"", feedOf("Blog (1,207)", "http://www.blog.example", "Elm", "Fir", "Yew"), ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, source := newTestPlanet(t), Source{Address: "feed.xml"}
			p.read(t, source, same)
			for i := 0; i < 6 && c.meanwhile != ""; i++ {
				p.read(t, source, c.meanwhile)
				p.now = p.now.Add(30 * day)
			}
			news := slices.Concat(p.read(t, source, c.then).News, p.read(t, source, c.then+" ").News)
			s, stored := p.state(t, source.Address), len(p.entries(t, source.Address))
			if c.reason == "" && (s.Suspect != nil || stored == 2) {
				t.Errorf("held, with %d posts: %+v", stored, s.Suspect)
			}
			if c.reason != "" && (s.Suspect == nil || s.Suspect.Reason != c.reason || stored != 2 || s.Feed.Title.HTML != "Blog" ||
				len(news) != 1 || !strings.Contains(news[0], `"Casino"`)) {
				t.Errorf("%d posts, %+v, news %q", stored, s, news)
			}
		})
	}
}

func TestPlanetThatWasOffHoldsNoBusyFeed(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	p.read(t, source, feedOf("Blog", "https://blog.example/", "Oak"))
	p.now = p.now.Add(200 * day)
	if report := p.read(t, source, feedOf("Blog", "https://blog.example/", "Elm", "Fir", "Yew")); report.Added != 3 {
		t.Errorf("%+v", report)
	}
}

func TestIDsGivenOutAgainVouchForNothing(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	p.read(t, source, rss(post{"https://blog.example/?p=1", "https://blog.example/oak", "Oak", "2025-06-10T08:00:00Z", "one"})+rssEnd)
	spam := rss(post{"https://blog.example/?p=1", "https://blog.example/casino", "Casino", "2025-06-15T08:00:00Z", "win"}) + rssEnd
	p.read(t, source, strings.Replace(spam, "<title>Blog", "<title>Bets", 1))
	if got := strings.Join(p.river(t, source.Address), ", "); got != "Oak @ 06-10" || p.state(t, source.Address).Suspect == nil {
		t.Error(got)
	}
}

func TestWhatEveryNewBlogHasVouchesForNothing(t *testing.T) {
	const site = "https://blog.example/"
	for name, posts := range map[string][2]post{
		"the sample post": {
			{site + "?p=1", site + "hello-world/", "Hello world!", "2020-01-10T08:00:00Z", "Welcome"},
			{site + "?p=1", site + "hello-world/", "Hello world!", "2025-06-15T08:00:00Z", "Welcome"},
		},
		"a counted link": {
			{site + "?p=5", site + "?p=5", "Oak", "2020-01-10T08:00:00Z", "one"},
			{site + "?p=5", site + "?p=5", "Casino", "2025-06-15T08:00:00Z", "win"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, source := newTestPlanet(t), Source{Address: "feed.xml"}
			renamed := func(posts ...post) string {
				return strings.Replace(rss(posts...), "<title>Blog", "<title>Bets", 1) + rssEnd
			}
			p.read(t, source, rss(posts[0])+rssEnd)
			p.read(t, source, renamed(posts[1], post{id: "x", title: "Slots"}))
			if got := strings.Join(p.river(t, source.Address), ", "); got != posts[0].title+" @ 2020-01-10" || p.state(t, source.Address).Suspect == nil {
				t.Error(got)
			}
			if p.read(t, source, renamed(posts[0])); p.state(t, source.Address).Suspect != nil {
				t.Error("the post itself does not vouch for a renamed blog")
			}
		})
	}
}

// dropAll is a filter that keeps nothing.
type dropAll struct{}

func (dropAll) Fingerprint() string                                               { return "drop all" }
func (dropAll) Name() string                                                      { return "drop all" }
func (dropAll) Apply(context.Context, *atomstore.Entry) (*atomstore.Entry, error) { return nil, nil }

func TestBusyFeedIsNotSilentForWhatTheFiltersDrop(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	for i := range 6 {
		p.read(t, source, feedOf("Blog", "https://blog.example/", fmt.Sprint("Elm ", i), fmt.Sprint("Fir ", i), fmt.Sprint("Yew ", i)))
		source.Filters, p.now = []Filter{dropAll{}}, p.now.Add(20*day)
	}
	if s := p.state(t, source.Address).Suspect; s != nil {
		t.Error(s.Reason)
	}
}

func TestMoveToARenamedBlogIsNoNews(t *testing.T) {
	t.Parallel()
	p, source := newTestPlanet(t), Source{Address: "feed.xml"}
	p.read(t, source, feedOf("Blog", "https://blog.example/", "Oak"))
	source.Current = "new.xml"
	if report := p.read(t, source, feedOf("Trees", "https://trees.example/", "Elm")); report.Added != 1 || len(report.News) > 0 {
		t.Errorf("%+v", report)
	}
}

func TestWhichCalendarsAreHeld(t *testing.T) {
	calendar := func(name, event string) string {
		return fmt.Sprintf("BEGIN:VCALENDAR\nX-WR-CALNAME:%s\nBEGIN:VEVENT\nUID:%s\nSUMMARY:%[2]s\nDTSTART:20260601\nEND:VEVENT\nEND:VCALENDAR\n", name, event)
	}
	club := calendar("Club", "Fair")
	for name, c := range map[string]struct {
		first, meanwhile, then string
		held                   bool
	}{
		"another name after failing": {club, "<html>For sale", calendar("Bets", "Casino"), true},
		"in place of a blog":         {feedOf("Blog", "https://blog.example/", "Oak"), "", calendar("Bets", "Casino"), true},
		"mended":                     {club, "<html>For sale", calendar("Club", "Quiz"), false},
		"a new season":               {club, club, calendar("Spring term", "Quiz"), false},
	} {
		p, source := newTestPlanet(t), Source{Address: "feed.xml"}
		p.read(t, source, c.first)
		for i := 0; i < 2 && c.meanwhile != ""; i++ {
			p.read(t, source, c.meanwhile)
			p.now = p.now.Add(90 * day)
		}
		if report := p.read(t, source, c.then); (p.state(t, source.Address).Suspect != nil) != c.held || (report.Added+report.Edited == 0) != c.held {
			t.Errorf("%s: %+v", name, report)
		}
	}
}

func TestApprovalCountsOnce(t *testing.T) {
	t.Parallel()
	const site = "https://blog.example/"
	p, source := newTestPlanet(t), Source{Address: "feed.xml", NewFeedItems: 1}
	p.read(t, source, feedOf("Blog", site, "Oak"))
	p.read(t, source, feedOf("Birds", site, "Wren", "Rook"))

	push := must(p.ReadPush(p.store, source, []byte(feedOf("Blog", site, "Casino")), ""))(t)
	if report := p.commit(t, push); report.Added > 0 || len(report.Outdated) != 1 {
		t.Errorf("a push to a held feed: %+v", report)
	}

	source.Approved = p.now.Add(1000 * day)
	p.read(t, source, feedOf("Birds", site, "Wren", "Rook"))
	p.read(t, source, feedOf("Bets", site, "Casino"))
	if got := strings.Join(p.river(t, source.Address), ", "); got != "Wren @ 06-16, Rook @ 06-16 backlog, Oak @ 06-15" {
		t.Error(got)
	}
	if p.read(t, source, feedOf("Birds", site, "Wren")); p.state(t, source.Address).Suspect != nil {
		t.Error("still held, though its own posts are back")
	}
}

func TestWrongClockLeavesNoMark(t *testing.T) {
	for name, wrong := range map[string]func(time.Time) time.Time{
		"ten years ahead":  func(t time.Time) time.Time { return t.AddDate(10, 0, 0) },
		"three days ahead": func(t time.Time) time.Time { return t.Add(3 * day) },
		"five years back":  func(t time.Time) time.Time { return t.AddDate(-5, 0, 0) },
		"1970":             func(time.Time) time.Time { return time.Unix(3600, 0) },
	} {
		for good := range 3 {
			if good == 0 && !strings.HasSuffix(name, "ahead") {
				continue // a first run has nothing to go by
			}
			t.Run(fmt.Sprint(name, " after ", good, " good runs"), func(t *testing.T) {
				t.Parallel()
				p, source := newTestPlanet(t), Source{Address: "feed.xml"}
				posts := []post{{id: "1", title: "Oak", date: "2025-06-10T08:00:00Z"}}
				read := func(more ...post) {
					posts = append(more, posts...)
					p.read(t, source, rss(posts...)+rssEnd)
				}
				for range good {
					read()
				}
				right := p.now
				p.now = wrong(right)
				read(post{id: "3", title: "Elm"}, post{id: "2", title: "Ash", date: "2025-06-14T08:00:00Z"})
				p.now = right.Add(day)
				read(post{id: "4", title: "Fir"})
				read(post{id: "5", title: "Yew", date: p.now.Add(-time.Hour).Format(time.RFC3339)})

				var titles []string
				for _, e := range p.entries(t, source.Address) {
					if titles = append(titles, e.Headline()); e.Place.After(p.now) || e.Place.Year() != 2025 || e.Marks != atomstore.Marks(0) {
						t.Errorf("%s is at %v", e.Headline(), e.Place)
					}
				}
				if got := strings.Join(titles, " "); got != "Yew Fir Elm Ash Oak" {
					t.Error(got)
				}
				if s := p.state(t, source.Address); s.FullFetchBy.After(p.now.Add(fullFetchEvery)) || s.FirstSuccess.After(p.now) {
					t.Errorf("%+v", s)
				}
			})
		}
	}
}

func TestStrangerWhoKeepsTheTitleIsHeld(t *testing.T) {
	// blog lists the trees from one number to another, newest first, and before them any other posts.
	blog := func(author, ids string, from, to int, others ...string) string {
		doc := `<rss version="2.0"><channel><title>Blog</title><link>https://blog.example/</link>`
		item := func(title string, date time.Time) {
			doc += fmt.Sprintf("<item><guid>urn:%s:%s</guid><title>%[2]s</title><link>https://blog.example/%[2]s</link><author>%s</author>"+
				"<pubDate>%s</pubDate><description>All about %[2]s</description></item>", ids, title, author, date.Format(time.RFC3339))
		}
		for i, title := range others {
			item(title, time.Date(2025, 6, 14, 9, 7, 30-i, 0, time.UTC))
		}
		for n := to; n >= from; n-- {
			item([]string{"Ash", "Elm", "Fir", "Oak", "Yew"}[n], time.Date(2025, 1+time.Month(n), 3, 9, 7, 11, 0, time.UTC))
		}
		return doc + rssEnd
	}
	for name, c := range map[string]struct {
		weeksGone int
		then      string
		held      bool
	}{
		"a copy from a web archive":        {16, blog("admin", "new", 0, 3, "Casino", "Slots"), true},
		"a new engine":                     {16, blog("Ann", "new", 1, 4, "Larch", "Pine"), false},
		"a copy that has the last post":    {16, blog("admin", "new", 1, 4, "Casino", "Slots"), true},
		"a copy, with no spam as yet":      {16, blog("Ann Lee", "new", 1, 2), true},
		"an old backup":                    {16, blog("Ann Lee", "old", 0, 3, "Larch", "Pine"), false},
		"a copy that has the ids too":      {16, strings.Replace(blog("Ann Lee", "old", 0, 4, "Casino", "Slots"), "Ann Lee", "admin", 2), true},
		"a sale, with a new subtitle":      {0, strings.Replace(blog("admin", "new", 0, -1, "Casino", "Slots"), "<item>", "<description>Bets</description><item>", 1), true},
		"a name that was given up":         {3, blog("seo88", "new", 0, -1, "Casino", "Slots"), true},
		"its author starts afresh":         {3, blog("Ann", "new", 0, -1, "Larch", "Pine"), false},
		"other authors, without an outage": {0, blog("Bob", "old", 0, -1, "Larch", "Pine"), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, source := newTestPlanet(t), Source{Address: "feed.xml"}
			p.read(t, source, blog("Ann Lee", "old", 0, 4))
			for range c.weeksGone {
				p.read(t, source, "<html>For sale")
				p.now = p.now.Add(7 * day)
			}
			p.read(t, source, c.then)
			p.read(t, source, c.then+" ")
			want := map[bool]int{true: 5, false: 7}[c.held]
			if s, stored := p.state(t, source.Address), len(p.entries(t, source.Address)); (s.Suspect != nil) != c.held || stored != want {
				t.Errorf("%d posts, want %d; suspect: %+v", stored, want, s.Suspect)
			}
		})
	}
}

func TestBlogWithoutAuthorsIsHeldWhenItReturnsWithSome(t *testing.T) {
	const site = "https://blog.example/"
	for author, held := range map[string]bool{"": false, "<author>admin</author>": true} {
		p, source := newTestPlanet(t), Source{Address: "feed.xml"}
		p.read(t, source, feedOf("Blog", site, "Ash", "Oak"))
		for range 2 {
			p.read(t, source, "<html>For sale")
			p.now = p.now.Add(7 * day)
		}
		p.read(t, source, strings.ReplaceAll(feedOf("Blog", site, "Casino", "Slots"), "<item>", "<item>"+author))
		if s := p.state(t, source.Address).Suspect; (s != nil) != held {
			t.Errorf("with %q: %+v", author, s)
		}
	}
}
