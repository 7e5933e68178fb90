package faulttest

import (
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

// TestIncrementalBuild changes a planet at random, and after each change compares its site with
// one built into an empty folder from a copy of the store that has nothing derived.
// For a longer search, pass -rapid.checks=200 -rapid.steps=30 -rapid.seed=0.
func TestIncrementalBuild(t *testing.T) {
	workIn(t)
	w := newWeb(t)
	rapid.Check(t, func(t *rapid.T) {
		c := newCommunity(t, w)
		changes := map[string]func(*rapid.T){
			"add a post": c.addPost, "add another": c.addPost, "copy a post": c.copyPost,
			"edit a post": c.editPost, "edit another": c.editPost, "scroll": c.scroll, "hide": c.hide,
			"toggle a source": c.toggleSource, "rename a source": c.renameSource, "fail": c.fail,
			"set a source's option": c.setSourceOption, "set an option": c.setOption, "edit the theme": c.editTheme,
			"wait": c.wait, "expunge": c.expunge, "lose a page": c.losePage, "add a file": c.addFile, "set an edition": c.setEdition,
			"break a picture": c.breakPicture, "bin and back": c.binAndBack, "erase": c.erase,
		}
		changes[""] = c.compare
		t.Repeat(changes)
	})
}

// A community is a planet's inputs.
type community struct {
	web      *web
	now      time.Time
	steps    running.Steps
	sources  []*member
	lastID   int
	options  map[string]string
	editions map[string]string // the one option of each
	hidden   map[string]bool
	theirs   tree // files in the site that Vesper did not write
}

type member struct {
	path, title     string
	posts           []post
	options         map[string]string
	absent, failing bool
}

func newCommunity(t *rapid.T, w *web) *community {
	c := &community{
		web: w, now: start, steps: both, hidden: map[string]bool{}, editions: map[string]string{"wood": "categories=wood"},
		options: map[string]string{"items_per_page": "3", "link": "https://planet.example.org/", "calendar_days_ahead": "40", "copy_images": "true"},
		theirs:  tree{"CNAME": "planet.example.org\n"},
	}
	tree{"theme/": "", "full.ini": "[Planet]\ncache_directory = full/cache\noutput_dir = full/output\n"}.restore(t)
	c.theirs.write(t, "output")
	for _, path := range picturePaths {
		w.set(path, gif+path)
	}
	for i, name := range []string{"/a.xml", "/b.xml", "/c.xml", "/d.ics", "/e.ics"} {
		m := &member{path: name, title: "Source " + name[1:2], options: map[string]string{}, absent: i == 2 || i == 4}
		for range rapid.IntRange(0, 4).Draw(t, "posts") {
			m.posts = append(m.posts, c.newPost(t, m))
		}
		c.sources = append(c.sources, m)
	}
	return c
}

func pick[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

func (c *community) source(t *rapid.T) *member {
	return c.sources[rapid.IntRange(0, len(c.sources)-1).Draw(t, "source")]
}

func (c *community) post(t *rapid.T) *post {
	m := c.source(t)
	if len(m.posts) == 0 {
		t.Skip("the source is empty")
	}
	return &m.posts[rapid.IntRange(0, len(m.posts)-1).Draw(t, "post")]
}

func drawTags(t *rapid.T) []string {
	return rapid.SliceOfN(rapid.SampledFrom([]string{"wood", "Wood", "metal", "C++", "été"}), 0, 2).Draw(t, "tags")
}

// Posts share these pictures.
var picturePaths = []string{"/1.gif", "/2.gif", "/3.gif", "/4.gif"}

const gif = "GIF89a\x03\x00\x02\x00\x00\x00\x00"

func (c *community) drawPictures(t *rapid.T) (body string) {
	for _, path := range rapid.SliceOfN(rapid.SampledFrom(picturePaths), 0, 2).Draw(t, "pictures") {
		body += `<img src="` + c.web.URL + path + `">`
	}
	return body
}

func (c *community) breakPicture(t *rapid.T) {
	path := pick(t, "picture", picturePaths...)
	c.web.set(path, pick(t, "bytes", "", gif+path))
}

func (c *community) newPost(t *rapid.T, m *member) post {
	c.lastID++
	age := pick(t, "age", time.Hour, 0, day, 3*day, 35*day, 400*day, -2*day)
	if path.Ext(m.path) == ".ics" {
		age = -age
	}
	p := post{id: c.lastID, date: c.now.Add(-age), tags: drawTags(t), body: c.drawPictures(t), weekly: rapid.Bool().Draw(t, "weekly")}
	if age == 0 {
		p.date = time.Time{}
	}
	return p
}

func (c *community) addPost(t *rapid.T) {
	m := c.source(t)
	m.posts = slices.Insert(m.posts, 0, c.newPost(t, m))
}

func (c *community) copyPost(t *rapid.T) {
	p, m := *c.post(t), c.source(t)
	if slices.ContainsFunc(m.posts, func(other post) bool { return other.id == p.id }) {
		t.Skip("the source has it")
	}
	m.posts = slices.Insert(m.posts, 0, p)
}

func (c *community) editPost(t *rapid.T) {
	switch p := c.post(t); pick(t, "edit", "text", "title", "tags", "pictures", "backdate", "delete") {
	case "text":
		p.revision ^= 1
	case "title":
		p.revision += 2
	case "tags":
		p.tags = drawTags(t)
	case "pictures":
		p.body = c.drawPictures(t)
	case "backdate":
		p.date = start.Add(-pick(t, "by", 2*day, 40*day, 500*day))
	case "delete":
		p.deleted = !p.deleted
	}
}

func (c *community) scroll(t *rapid.T) {
	m := c.source(t)
	m.posts = m.posts[:len(m.posts)/2]
}

func (c *community) hide(t *rapid.T) {
	link := c.post(t).link()
	if c.hidden[link] = !c.hidden[link]; !c.hidden[link] {
		delete(c.hidden, link)
	}
}

func (c *community) toggleSource(t *rapid.T) {
	m := c.source(t)
	m.absent = !m.absent
}

func (c *community) renameSource(t *rapid.T) {
	c.source(t).title = pick(t, "title", "Alder", "Birch", "Zelkova")
}

func (c *community) fail(t *rapid.T) {
	m := c.source(t)
	m.failing = !m.failing
}

// toggle sets one of the options, each written as key=value, or takes it back.
func toggle(t *rapid.T, options map[string]string, choices ...string) {
	key, value, _ := strings.Cut(pick(t, "option", choices...), "=")
	if options[key] == value {
		delete(options, key)
	} else {
		options[key] = value
	}
}

func (c *community) setSourceOption(t *rapid.T) {
	toggle(t, c.source(t).options, "name=Alder", "name=Yew", "link=https://home.example.org/", "face=https://home.example.org/face.png",
		"items_per_feed=1", "activity_threshold=2", "authoritative=true", "exclude=Revision 1", "new_feed_items=1", "timezone=Asia/Tokyo",
		"language=de", "language=ja", "editions=ours", "copy_images=false")
}

func (c *community) setOption(t *rapid.T) {
	toggle(t, c.options, "items_per_page=2", "items_per_page=3", "days_per_page=2", "older_pages=1", "timezone=Pacific/Auckland",
		"locale=de_DE", "date_format=%d.%m.%Y", "new_date_format=%A", "description=Of trees", "owner_name=The keeper",
		"link=https://trees.example.org/planet/", "calendar_days_back=1", "calendar_days_ahead=10", "publish_registry=all",
		"pubsubhubbub_hub=https://hub.example.org/", "output_theme=compact", "output_theme=theme", "cache_keep_entries=1",
		"copy_images=true", "bin_days=0", "bin_days=2")
}

func (c *community) setEdition(t *rapid.T) {
	toggle(t, c.editions, "wood=categories=wood", "wood=name=Timber", "de=languages=de", "ours=locale=ja",
		"main=exclude_categories=metal", "main=languages=de")
}

func (c *community) editTheme(t *rapid.T) {
	c.options["output_theme"] = "theme"
	name := pick(t, "file", "parts/footer.html", "parts/tags.html", "about.html", "assets/custom.css", "images/logo.txt")
	if text := pick(t, "text", "one", "two", ""); text == "" {
		check(t, os.RemoveAll("theme/"+name))
	} else {
		tree{name: text}.write(t, "theme")
	}
}

func (c *community) wait(t *rapid.T) {
	c.now = c.now.Add(pick(t, "wait", time.Hour, 13*time.Hour, day, 3*day, 33*day))
}

func (c *community) expunge(*rapid.T) { c.steps.Expunge = true }

// binAndBack makes a mistake that puts a source's posts in the bin, and undoes it.
func (c *community) binAndBack(t *rapid.T) {
	m := c.source(t)
	was, options := m.absent, maps.Clone(m.options)
	if rapid.Bool().Draw(t, "by a filter") {
		m.options["exclude"] = "Revision"
	} else {
		m.absent, c.steps.Expunge = true, true
	}
	c.compare(t)
	m.absent, m.options = was, options
}

func (c *community) erase(t *rapid.T) {
	link := c.post(t).link()
	p, err := planet.Open(planet.Options{Configs: []string{"config.ini"}, Now: func() time.Time { return c.now }})
	check(t, err)
	defer p.Close()
	if _, err := retention.PlanErase(t.Context(), p, link); err != nil {
		t.Skip("the store has no one such post")
	}
	_, err = retention.Erase(t.Context(), p, link)
	check(t, err)
}

func (c *community) page(t *rapid.T) string {
	return pick(t, "page", slices.Sorted(maps.Keys(readTree(t, "output")))...)
}

func (c *community) losePage(t *rapid.T) {
	name := c.page(t)
	if _, theirs := c.theirs[name]; theirs || strings.HasSuffix(name, "/") {
		t.Skip("not a page")
	}
	check(t, os.Remove("output/"+name))
}

func (c *community) addFile(t *rapid.T) {
	dir := path.Dir(c.page(t))
	c.theirs[path.Join(dir, "theirs.html")] = "not Vesper's"
	c.theirs.write(t, "output")
}

// publish puts the feeds on the web, and writes the config.
func (c *community) publish(t *rapid.T) {
	var config strings.Builder
	section := func(name string, options map[string]string) {
		fmt.Fprintf(&config, "[%s]\n", name)
		for _, key := range slices.Sorted(maps.Keys(options)) {
			fmt.Fprintf(&config, "%s = %s\n", key, options[key])
		}
	}
	section("Planet", c.options)
	fmt.Fprintf(&config, "name = Planet Test\nhide = %s\n", strings.Join(slices.Sorted(maps.Keys(c.hidden)), " "))
	for _, name := range slices.Sorted(maps.Keys(c.editions)) {
		fmt.Fprintf(&config, "[edition:%s]\n%s\n", name, c.editions[name])
	}
	for _, m := range c.sources {
		switch {
		case m.failing:
			c.web.set(m.path, "")
		case path.Ext(m.path) == ".ics":
			c.web.set(m.path, calendar(m.title, m.posts...))
		default:
			c.web.set(m.path, atomFeed(m.title, m.posts...))
		}
		if !m.absent {
			section(c.web.URL+m.path, m.options)
		}
	}
	tree{"config.ini": config.String()}.write(t, ".")
}

var pictureLink = regexp.MustCompile(`src="([./]*pictures/[^"]*)"`)

func (c *community) compare(t *rapid.T) {
	c.publish(t)
	_, err := run(c.now, c.steps)
	check(t, err)
	c.steps = both

	check(t, os.RemoveAll("full"))
	readTree(t, "cache").without("index/", "state/site-").write(t, "full/cache")
	_, err = run(c.now, running.Steps{Splice: true}, "config.ini", "full.ini")
	check(t, err)
	for name := range c.theirs {
		if _, err := os.Stat("full/output/" + name); err == nil {
			t.Fatalf("the site has a %s of its own", name)
		}
	}
	c.theirs.write(t, "full/output")
	site := readTree(t, "output")
	if diff := site.diff(readTree(t, "full/output")); diff != "" {
		t.Fatalf("the incremental build is not the full one:\n%s", diff)
	}
	for name, text := range site {
		for _, match := range pictureLink.FindAllStringSubmatch(text, -1) {
			if site[path.Join(path.Dir(name), match[1])] == "" {
				t.Fatalf("%s shows %s, which the site lacks", name, match[1])
			}
		}
	}
}
