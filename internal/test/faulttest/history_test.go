package faulttest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

// TestNoMistakeCostsHistory runs two planets on the same feeds. One suffers mistakes, expunges and
// repairs at random, and must then have every post of the other, with its place and marks. Posts are
// hidden and erased on the way, and must never be in its site.
// For a longer search, pass -rapid.checks=200 -rapid.steps=30 -rapid.seed=0.
func TestNoMistakeCostsHistory(t *testing.T) {
	workIn(t)
	w := newWeb(t)
	rapid.Check(t, func(t *rapid.T) {
		h := newHistory(t, w)
		t.Repeat(map[string]func(*rapid.T){
			"lose a section": h.loseSection, "set a filter": h.setFilter, "keep too few": h.keepTooFew, "repair": h.repair,
			"expunge": h.expunge, "expunge in a run": h.expungeInRun, "undo": h.undo,
			"post": h.post, "scroll": h.scroll, "hide": h.hide, "erase": h.erase,
			"": h.step,
		})
		h.repair(t)
		h.step(t)
		h.compare(t)
	})
}

var historyFeeds = []string{"/a.xml", "/b.xml", "/c.xml"}

type history struct {
	web   *web
	now   time.Time
	steps running.Steps
	// posts are newest first, and a feed lists so many of them.
	posts  map[string][]post
	listed map[string]int
	lastID int

	absent  map[string]bool
	options map[string]string
	// hideList is as the commands left it.
	hideList       []string
	hidden, erased []post
}

func newHistory(t *rapid.T, w *web) *history {
	tree{}.restore(t)
	h := &history{web: w, now: start, steps: both, posts: map[string][]post{}, listed: map[string]int{}}
	h.repair(t)
	for _, feed := range historyFeeds {
		for range 5 {
			h.add(t, feed)
		}
	}
	return h
}

func (h *history) add(t *rapid.T, feed string) {
	h.lastID++
	p := post{id: h.lastID}
	if rapid.IntRange(0, 3).Draw(t, "dated") > 0 {
		p.date = h.now.Add(time.Duration(h.lastID-1000) * time.Minute)
	}
	h.posts[feed] = slices.Insert(h.posts[feed], 0, p)
	h.listed[feed]++
}

// post adds one while the config is right. What passes by unread during a mistake never was in the store.
func (h *history) post(t *rapid.T) {
	h.repair(t)
	h.add(t, pick(t, "feed", historyFeeds...))
}

func (h *history) scroll(t *rapid.T) {
	feed := pick(t, "feed", historyFeeds...)
	h.listed[feed] = rapid.IntRange(1, len(h.posts[feed])).Draw(t, "listed")
}

func (h *history) loseSection(t *rapid.T) { h.absent[pick(t, "feed", historyFeeds...)] = true }

func (h *history) setFilter(t *rapid.T) {
	toggle(t, h.options, "exclude=spam|", `exclude=Post \d*[13579]\.`, "filter=Post 1", "categories=wood")
}

func (h *history) keepTooFew(t *rapid.T) {
	h.options["cache_keep_entries"] = pick(t, "keep", "0", "1", "3")
}

func (h *history) repair(*rapid.T) {
	h.absent, h.options = map[string]bool{}, map[string]string{"cache_keep_entries": "1000"}
}

func (h *history) expungeInRun(t *rapid.T) {
	pick(t, "mistake", h.loseSection, h.keepTooFew)(t)
	h.steps = withExpunge
}

func (h *history) expunge(t *rapid.T) {
	_, err := run(h.now, running.Steps{Expunge: true, OnlyRemoved: rapid.Bool().Draw(t, "only removed")})
	check(t, err)
}

func (h *history) undo(t *rapid.T) {
	_, _, err := retention.UndoExpunge(t.Context(), open(t, h.now))
	check(t, err)
}

func (h *history) anyPost(t *rapid.T) post {
	p := pick(t, "post", h.posts[pick(t, "feed", historyFeeds...)]...)
	if slices.ContainsFunc(h.erased, func(e post) bool { return e.id == p.id }) {
		t.Skip("it is erased")
	}
	return p
}

func (h *history) hide(t *rapid.T) {
	p := h.anyPost(t)
	_, err := retention.Hide(t.Context(), open(t, h.now), p.link())
	check(t, err)
	h.hidden, h.hideList = append(h.hidden, p), open(t, h.now).Config.Planet.Hide
}

func (h *history) erase(t *rapid.T) {
	p := h.anyPost(t)
	_, err := retention.Erase(t.Context(), open(t, h.now), p.link())
	check(t, err)
	h.erased, h.hideList = append(h.erased, p), open(t, h.now).Config.Planet.Hide
}

func (h *history) step(t *rapid.T) {
	const common = "[Planet]\nname = Planet Test\nnew_feed_items = 2\n"
	config, calm := common+"hide = "+strings.Join(h.hideList, " ")+"\n", common+"cache_directory = calm/cache\n"
	for _, key := range slices.Sorted(maps.Keys(h.options)) {
		config += key + " = " + h.options[key] + "\n"
	}
	for _, feed := range historyFeeds {
		h.web.set(feed, atomFeed(feed, h.posts[feed][:h.listed[feed]]...))
		section := fmt.Sprintf("[%s%s]\nauthoritative = true\n", h.web.URL, feed)
		if calm += section; !h.absent[feed] {
			config += section
		}
	}
	tree{"config.ini": config, "calm.ini": calm}.write(t, ".")
	h.now = h.now.Add(pick(t, "wait", time.Hour, 5*time.Hour))
	_, err := run(h.now, h.steps)
	check(t, err)
	_, err = run(h.now, running.Steps{Spider: true}, "calm.ini")
	check(t, err)
	h.steps = both

	files := readTree(t, ".").without("calm")
	for where, posts := range map[string][]post{"site": h.hidden, "planet": h.erased} {
		in := files
		if where == "site" {
			in = files.without("cache/", "config.ini")
		}
		for _, p := range posts {
			if name := in.holding(fmt.Sprintf("Post %d.0", p.id)); name != "" {
				t.Fatalf("%s has post %d, which should be nowhere in the %s", name, p.id, where)
			}
		}
	}
}

func (h *history) compare(t *rapid.T) {
	want := readTree(t, "calm").entries()
	for _, p := range h.erased {
		delete(want, want.holding(fmt.Sprintf("Post %d.0", p.id)))
	}
	if len(want) != h.lastID-len(h.erased) {
		t.Fatalf("the undisturbed planet has %d of %d posts", len(want), h.lastID-len(h.erased))
	}
	if diff := readTree(t, ".").entries().diff(want); diff != "" {
		t.Fatalf("the planet is not the undisturbed one:\n%s", diff)
	}
}
