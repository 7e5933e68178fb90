package splice_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/splice"
)

var newest = time.Date(2025, time.June, 15, 0, 0, 0, 0, time.UTC)

// A planet is a store and a folder for its site.
type planet struct {
	*testing.T
	writer        *atomstore.Writer
	cache, output string
	sources       []splice.Source
}

func newPlanet(t *testing.T) *planet {
	cache := t.TempDir()
	store, err := atomstore.Open(cache)
	if err != nil {
		t.Fatal(err)
	}
	p := &planet{T: t, cache: cache, output: t.TempDir()}
	p.writer, err = store.Lock()
	p.check(err)
	t.Cleanup(func() { p.check(p.writer.Close()) })
	return p
}

func (p *planet) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

// post returns an entry that is so many hours old.
func post(name string, age int, tags ...string) *atomstore.Entry {
	link := "https://example.org/post/" + name
	e := &atomstore.Entry{
		ID: link, Links: []atomstore.Link{{Rel: "alternate", Href: link}}, Place: newest.Add(-time.Duration(age) * time.Hour),
		Title: atomstore.Text{HTML: name}, Content: atomstore.Text{HTML: "<p>Text.</p>"},
	}
	e.Updated = e.Place
	for _, tag := range tags {
		e.Categories = append(e.Categories, atomstore.Category{Term: tag})
	}
	return e
}

// add adds a source that has these entries.
func (p *planet) add(entries ...*atomstore.Entry) {
	address := fmt.Sprintf("https://example.org/feed/%d", len(p.sources))
	p.sources = append(p.sources, splice.Source{Address: address})
	change := p.writer.Change(atomstore.KeyOfSource(address))
	for _, e := range entries {
		e.Source.Address = address
		_, err := change.Put(e)
		p.check(err)
	}
	p.check(p.writer.Commit(change))
}

func (p *planet) splicer(o splice.Options) *splice.Splicer {
	o.Name, o.OutputDir, o.Now = "Planet", p.output, func() time.Time { return newest }
	s, err := splice.New(o)
	p.check(err)
	return s
}

func (p *planet) build() {
	_, err := p.splicer(splice.Options{}).Build(p.Context(), p.writer, p.sources)
	p.check(err)
}

func (p *planet) read(name string) string {
	p.Helper()
	data, err := os.ReadFile(filepath.Join(p.output, name))
	p.check(err)
	return string(data)
}

var (
	postLink  = regexp.MustCompile(`href="https://example.org/post/([^"]+)"[^>]*>\d`)
	pageTitle = regexp.MustCompile(`<title>.*</title>`)
)

// A stop is a page on the way from the newest post to the oldest.
type stop struct {
	path, title, newer string
	posts              []string
}

func (p *planet) walk(site *splice.Site, start string) (stops []stop) {
	for at := start; at != "" && len(stops) < 100; {
		file, err := site.Render(at)
		p.check(err)
		text := string(file.Data)
		follow := func(rel string) string {
			if match := regexp.MustCompile(`rel="` + rel + `" href="([^"]+)"`).FindStringSubmatch(text); match != nil {
				return path.Join(path.Dir(at), match[1])
			}
			return ""
		}
		s := stop{path: at, title: pageTitle.FindString(text), newer: follow("prev")}
		for _, match := range postLink.FindAllStringSubmatch(text, -1) {
			s.posts = append(s.posts, match[1])
		}
		stops, at = append(stops, s), follow("next")
	}
	return stops
}

func TestOlderGoesThroughEveryPostOnce(t *testing.T) {
	p, random := newPlanet(t), rand.New(rand.NewPCG(1, 2))
	var all, odd, notHeld []string // newest first
	sources := make([][]*atomstore.Entry, 4)
	for n := range 520 {
		e := post(fmt.Sprintf("%03d", n), n*(1+n/400*5), fmt.Sprint("t", n%2)) // a busy month, and two quiet ones
		source := random.IntN(len(sources))
		if source == 0 && n > 3 {
			e.Marks = atomstore.Backlog
		}
		sources[source], all = append(sources[source], e), append(all, e.Title.HTML)
		if source > 0 {
			notHeld = append(notHeld, e.Title.HTML)
		}
		if n%2 == 1 {
			odd = append(odd, e.Title.HTML)
		}
	}
	for _, entries := range sources {
		p.add(entries...)
	}
	narrow := func(name string) []splice.Edition { return []splice.Edition{{Name: name, Categories: []string{"t1"}}} }
	for name, c := range map[string]struct {
		options      splice.Options
		itemsPerFeed int
		start        string
		want         []string
		skipBacklog  bool
	}{
		"within a month":    {options: splice.Options{ItemsPerPage: 7, OlderPages: 2}, want: notHeld, skipBacklog: true},
		"only a front":      {options: splice.Options{ItemsPerPage: 1}, want: all},
		"by days":           {options: splice.Options{DaysPerPage: 1, OlderPages: 1}, want: all},
		"a river that ends": {options: splice.Options{OlderPages: 4}, itemsPerFeed: 3, want: all},
		"an edition":        {options: splice.Options{ItemsPerPage: 9, Editions: narrow("odd")}, start: "odd/", want: odd},
		"the main edition":  {options: splice.Options{ItemsPerPage: 9, Editions: narrow("main")}, want: odd},
	} {
		sources := slices.Clone(p.sources)
		for i := range sources {
			sources[i].ItemsPerFeed = c.itemsPerFeed
		}
		if c.skipBacklog {
			sources = sources[1:]
		}
		site, err := p.splicer(c.options).Load(t.Context(), p.writer.Store, sources)
		p.check(err)
		var river, lists []string
		titles, previous := map[string]bool{}, ""
		for _, s := range p.walk(site, c.start+"index.html") {
			if s.newer != previous || titles[s.title] {
				t.Errorf("%s: %s has the title %s and leads back to %q, not %q", name, s.path, s.title, s.newer, previous)
			}
			titles[s.title], previous = true, s.path
			if strings.Contains(s.path, "older") || strings.Contains(s.path, "archive") {
				lists = append(lists, s.posts...)
			} else {
				river = append(river, s.posts...)
			}
		}
		got := slices.Concat(river, lists)
		if !slices.IsSorted(river) || !slices.IsSorted(lists) || c.skipBacklog && !slices.IsSorted(got) {
			t.Errorf("%s: out of order: %v", name, got)
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%s: met %d posts, want %d: %v", name, len(got), len(c.want), got)
		}
	}
}

// crowd returns posts that put 60 other tags ahead of any with fewer than three posts.
func crowd() (posts []*atomstore.Entry) {
	var tags []string
	for n := range 60 {
		tags = append(tags, fmt.Sprint("crowd", n))
	}
	for n := range 3 {
		posts = append(posts, post(fmt.Sprint("crowd", n), n, tags...))
	}
	return posts
}

func TestTagStaysWhileItHasPosts(t *testing.T) {
	for _, recorded := range []bool{true, false} {
		p, backlog := newPlanet(t), post("1", 9, "Owls")
		backlog.Marks = atomstore.Backlog
		p.add(post("2", 8, "owls"))
		p.add(backlog)
		p.build()
		if feed := p.read("tags/owls.xml"); strings.Count(feed, "<entry") != 2 {
			t.Errorf("the feed does not hold what the page lists:\n%s", feed)
		}
		if !recorded { // as in a store of an earlier version
			p.check(os.Remove(filepath.Join(p.cache, "state", "site.json")))
		}
		p.add(append(crowd(), post("3", 7, "larks"), post("4", 6, "larks"))...)
		p.build()

		p.check(os.RemoveAll(p.output))
		p.sources = p.sources[1:]
		p.build()
		if !strings.Contains(p.read("tags/owls.html"), "/post/1") || strings.Count(p.read("tags/owls.xml"), "<entry") != 1 {
			t.Error("the page or the feed lacks the tag's last post")
		}
		p.sources = p.sources[1:]
		p.build()
		for _, name := range []string{"owls.html", "owls.xml", "larks.html"} {
			if _, err := os.Stat(filepath.Join(p.output, "tags", name)); err == nil {
				t.Errorf("there is a %s", name)
			}
		}
	}
}

func TestLargePostsWithManyTags(t *testing.T) {
	p, posts := newPlanet(t), append(crowd(), crowd()[0])
	posts[3].ID, posts[3].Links = "no link", nil
	for _, e := range posts {
		e.Content.HTML = strings.Repeat("<p>Some words, &amp; some more.</p>", 1<<20/35)
	}
	long := post("long", 9, "crowd0")
	long.Content.HTML = strings.Repeat("word ", 40_000) + "The end."
	p.add(append(posts, long)...)
	p.build()
	var size int64
	p.check(filepath.Walk(p.output, func(_ string, info os.FileInfo, err error) error {
		if err == nil {
			size += info.Size()
		}
		return err
	}))
	if t.Logf("the site takes %d MB", size/1e6); size >= 100e6 {
		t.Error("that is too much")
	}
	feed := p.read("tags/crowd0.xml")
	if strings.Count(feed, "<entry") != 5 || strings.Count(feed, "…") != 4 || !strings.Contains(feed, "The end.") {
		t.Errorf("the feed does not have four short posts and a whole one:\n%.3000s", feed)
	}
}
