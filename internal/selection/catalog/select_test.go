package catalog

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A feed is a source to store. Those that come first were subscribed to first.
type feed struct {
	address, site string
	posts         []*atomstore.Entry
}

func june(day int) time.Time { return time.Date(2025, 6, day, 12, 0, 0, 0, time.UTC) }

func post(id, link, title string, day int) *atomstore.Entry {
	return &atomstore.Entry{ID: id, Title: atomstore.Text{HTML: title}, Links: []atomstore.Link{{Rel: "alternate", Href: link}}, Place: june(day)}
}

func load(t *testing.T, hide []string, feeds ...feed) *Catalog {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	store, err := atomstore.Open(t.TempDir())
	check(err)
	w, err := store.Lock()
	check(err)
	defer w.Close()
	o, states := Options{Hide: hide, Now: june(30)}, &state.Sources{ByAddress: map[string]*state.Source{}}
	changes := []*atomstore.Change{w.Change("")}
	for i, f := range feeds {
		change := w.Change(atomstore.KeyOfSource(f.address))
		for _, e := range f.posts {
			_, err := change.Put(e)
			check(err)
		}
		changes, o.Sources = append(changes, change), append(o.Sources, Settings{Address: f.address})
		states.ByAddress[f.address] = &state.Source{
			FirstSuccess: june(20 + i), Feed: atomstore.Feed{Links: []atomstore.Link{{Rel: "alternate", Href: f.site}}},
		}
	}
	check(state.Write(changes[0], state.SourcesFile, states))
	check(w.Commit(changes...))
	c, err := Load(t.Context(), store, index.Of(w), o)
	check(err)
	return c
}

func shownFrom(c *Catalog) string {
	var names []string
	for _, it := range c.Posts {
		names = append(names, it.Source.Name)
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}

func TestOnlyCopiesGiveWayToAPostOnItsOwnSite(t *testing.T) {
	const link, elsewhere, one, both = "https://jo.example/oak", "https://other.example/1", "jo.example", "jo.example other.example"
	for name, test := range map[string]struct {
		id    string // of the original
		other *atomstore.Entry
		want  string
	}{
		"backdated copy":             {"urn:x:1", post("urn:x:1", link, "Oak", 1), one},
		"copy under another id":      {"urn:x:1", post("7", "http://www.jo.example/oak/", "OAK", 11), one},
		"copy behind a redirector":   {"urn:x:1", post("urn:x:1", "https://proxy.example/a", "Oak", 10), one},
		"copy with a prefixed title": {link, post(link, link, "Jo: Oak", 10), one},
		"repost that names its home": {link, post(link, elsewhere, "Oak", 11), one},
		"link blog":                  {"urn:x:1", post("urn:x:2", link, "Jo on wood", 11), both},
		"link blog, the link as id":  {link, post(link, link, "Jo on wood", 11), both},
		"shared id alone":            {"http://localhost/1", post("http://localhost/1", elsewhere, "Ash", 11), both},
		"borrowed id and title":      {"urn:x:1", post("urn:x:1", elsewhere, "Oak", 1), both},
	} {
		t.Run(name, func(t *testing.T) {
			other := feed{"https://other.example/feed", "https://other.example/", []*atomstore.Entry{test.other}}
			own := feed{"https://jo.example/feed", "https://jo.example/", []*atomstore.Entry{post(test.id, link, "Oak", 10)}}
			for _, feeds := range [][]feed{{own, other}, {other, own}} {
				if got := shownFrom(load(t, nil, feeds...)); got != test.want {
					t.Errorf("with %s first, shown from %q, want %q", feeds[0].address, got, test.want)
				}
			}
		})
	}
}

func TestANewcomerCannotClaimAnothersSite(t *testing.T) {
	const site, link = "https://jo.example/", "https://jo.example/oak"
	c := load(t, nil,
		feed{"https://proxy.example/jo", site, []*atomstore.Entry{post("urn:x:1", link, "Oak", 10)}},
		feed{"https://evil.example/feed", site, []*atomstore.Entry{post("urn:x:1", link, "Oak", 1)}})
	if got := shownFrom(c); got != "proxy.example" {
		t.Errorf("shown from %q", got)
	}
}

func TestHidingTakesCopiesAndSparesWhatWasImitated(t *testing.T) {
	const link, spam = "https://jo.example/oak", "https://spam.example/"
	for hidden, want := range map[string]string{link: "", "urn:x:1": "", spam: "jo.example"} {
		c := load(t, []string{hidden},
			feed{"https://jo.example/feed", "https://jo.example/", []*atomstore.Entry{post("urn:x:1", link, "Oak", 10)}},
			feed{"https://evil.example/feed", "https://evil.example/", []*atomstore.Entry{post("urn:x:1", spam, "Oak", 1)}})
		if got := shownFrom(c); got != want {
			t.Errorf("with %s hidden, shown from %q, want %q", hidden, got, want)
		}
	}
}

func TestPages(t *testing.T) {
	var feeds [3]feed
	for i, day := range []int{20, 19, 18, 10, 9, 2, 1} {
		f := &feeds[i%len(feeds)]
		f.address = fmt.Sprintf("https://%d.example/", i%len(feeds))
		f.posts = append(f.posts, post(fmt.Sprint(day), f.address+fmt.Sprint(day), "Post", day))
	}
	feeds[0].posts[2].Marks = atomstore.Backlog
	c := load(t, nil, feeds[:]...)
	for _, test := range []struct {
		count, items, days int
		want               string
	}{
		{1, 0, 0, "[[20 19 18 10 9 2]] false"},
		{2, 2, 0, "[[20 19] [18 10]] true"},
		{2, 3, 0, "[[20 19 18] [10 9 2]] false"},
		{9, 9, 2, "[[20 19 18] [10 9] [2]] false"},
	} {
		pages, more := c.Pages(test.count, test.items, test.days)
		days := make([][]int, len(pages))
		for i, page := range pages {
			for _, it := range page {
				days[i] = append(days[i], it.Place().Day())
			}
		}
		if got := fmt.Sprint(days, more); got != test.want {
			t.Errorf("Pages(%d, %d, %d) = %s, want %s", test.count, test.items, test.days, got, test.want)
		}
	}
}
