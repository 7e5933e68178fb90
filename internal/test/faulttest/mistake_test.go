package faulttest

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

var withExpunge = running.Steps{Spider: true, Expunge: true, Splice: true}

// An archive is a planet of three feeds from a reading list. Each has 12 posts, of which it still
// lists 6, and of which some are backlog and one is undated.
type archive struct {
	t     *testing.T
	web   *web
	now   time.Time
	posts map[string][]post
	whole tree
}

func newArchive(t *testing.T) *archive {
	workIn(t)
	a := &archive{t: t, web: newWeb(t), now: start, posts: map[string][]post{}}
	for i, feed := range []string{"/a.xml", "/b.xml", "/c.xml"} {
		a.posts[feed] = []post{{id: 100 * (i + 1)}}
		for n := 1; n < 12; n++ {
			a.posts[feed] = append(a.posts[feed], dated(100*(i+1)+n, time.Duration(n)*day))
		}
	}
	a.configure("")
	a.list("/a.xml", "/b.xml", "/c.xml")
	for _, n := range []int{12, 6} {
		a.publish(n)
		a.run(both)
	}
	a.whole = a.kept()
	return a
}

func (a *archive) configure(options string) {
	tree{"config.ini": "[Planet]\nname = Planet Test\nnew_feed_items = 2\ncache_keep_entries = 12\n[" +
		a.web.URL + "/list.csv]\ncontent_type = csv\n[Planet]\n" + options + "\n"}.write(a.t, ".")
}

func (a *archive) list(feeds ...string) {
	a.web.set("/list.csv", "url\n"+a.web.URL+strings.Join(feeds, "\n"+a.web.URL)+"\n")
}

func (a *archive) publish(n int) {
	for feed, posts := range a.posts {
		a.web.set(feed, atomFeed(feed, posts[:n]...))
	}
}

func (a *archive) run(steps running.Steps, configs ...string) (news string) {
	a.t.Helper()
	a.now = a.now.Add(time.Hour)
	report, err := run(a.now, steps, configs...)
	check(a.t, err)
	return strings.Join(report.News, "\n")
}

// entries returns the entry files of a tree. They hold each post's place and marks.
func (files tree) entries() tree {
	entries := maps.Clone(files)
	maps.DeleteFunc(entries, func(name, _ string) bool {
		return !strings.HasPrefix(name, "cache/entries/") || path.Ext(name) != ".atom"
	})
	return entries
}

// kept returns the entries and the river.
func (a *archive) kept() tree {
	files := readTree(a.t, ".")
	kept := files.entries()
	kept["river"] = files["output/atom.xml"]
	return kept
}

func (a *archive) wantStored(n int) {
	a.t.Helper()
	if got := len(readTree(a.t, ".").entries()); got != n {
		a.t.Fatalf("the store has %d entries, want %d", got, n)
	}
}

func (a *archive) wantWhole() {
	a.t.Helper()
	if diff := a.kept().diff(a.whole); diff != "" {
		a.t.Error(diff)
	}
}

func TestMistakesCostNothing(t *testing.T) {
	for name, c := range map[string]struct {
		mistake, repair func(a *archive)
		left            int
		news            string
	}{
		"sections are missing": {
			mistake: func(a *archive) {
				tree{"config.ini": "[Planet]\nname = Planet Test\ncache_keep_entries = 12\n[" + a.web.URL + "/a.xml]\n"}.write(a.t, ".")
			},
			left: 12, news: "/b.xml: it is no longer in the config",
		},
		"a list has one row of three": {mistake: func(a *archive) { a.list("/b.xml") }, left: 12, news: "expunge --undo"},
		"a pattern matches everything": {
			mistake: func(a *archive) { a.publish(12); a.configure("exclude = spam|") },
			left:    0, news: "12 of its 12 posts were dropped by exclude = spam|",
		},
		"too few are kept": {mistake: func(a *archive) { a.publish(2); a.configure("cache_keep_entries = 1") }, left: 6, news: "10 of its 12 posts"},
		"the feeds die before the repair": {
			mistake: func(a *archive) { a.list("/a.xml"); a.configure("exclude = Post") },
			repair: func(a *archive) {
				for feed := range a.posts {
					a.web.set(feed, "")
				}
			},
			left: 6, news: "no longer in the config",
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := newArchive(t)
			c.mistake(a)
			if news := a.run(withExpunge); !strings.Contains(news, c.news) {
				t.Errorf("the news is %q, want %q", news, c.news)
			}
			a.wantStored(c.left)
			if news := a.run(withExpunge); news != "" {
				t.Errorf("the next run says %q", news)
			}
			a.configure("")
			a.list("/a.xml", "/b.xml", "/c.xml")
			if a.publish(6); c.repair != nil {
				c.repair(a)
			}
			a.run(withExpunge)
			a.wantWhole()
		})
	}
}

func TestFeedListsOnePostForOneRun(t *testing.T) {
	a := newArchive(t)
	a.configure("cache_keep_entries = 2")
	for _, step := range []struct{ listed, stored int }{{12, 36}, {1, 6}, {12, 36}} {
		a.publish(step.listed)
		a.run(withExpunge)
		a.wantStored(step.stored)
	}
	a.wantWhole()
}

func TestSecondConfigSharesTheStore(t *testing.T) {
	a := newArchive(t)
	tree{"second.ini": fmt.Sprintf("[Planet]\nname = Second\noutput_dir = second\ncache_keep_entries = 3\nexclude = Post 10[23]\n[%s/a.xml]\n", a.web.URL)}.write(t, ".")
	for range 2 {
		a.run(withExpunge, "second.ini")
		a.wantStored(4)
		a.run(withExpunge)
		a.wantWhole()
	}
}

func TestAuthorsDeletionReachesTheBin(t *testing.T) {
	a := newArchive(t)
	a.configure("exclude = Post")
	a.run(both)
	a.posts["/a.xml"][1].deleted = true
	a.publish(6)
	a.run(both)
	a.configure("")
	a.run(both)
	a.wantStored(35)
	if name := readTree(t, ".").holding("Post 101."); name != "" {
		t.Errorf("%s has the deleted post", name)
	}
}

func TestBinSurvivesTheLossOfItsRecords(t *testing.T) {
	a := newArchive(t)
	a.list("/a.xml")
	a.run(withExpunge)
	readTree(t, ".").edit(t, "cache/state/127-*.json", halve).restore(t)
	a.list("/a.xml", "/b.xml", "/c.xml")
	a.run(both)
	a.wantWhole()
}

func TestExpungeTakesOnlyWhatWasListed(t *testing.T) {
	a := newArchive(t)
	a.configure("cache_keep_entries = 1")
	a.list("/a.xml", "/b.xml")
	a.run(both)
	p := open(t, a.now)
	plan, _, err := retention.PlanExpunge(t.Context(), p)
	check(t, err)

	a.publish(2)
	a.run(both)
	taken, err := retention.ExpungeListed(t.Context(), p, slices.DeleteFunc(plan, func(x retention.Expunged) bool { return x.Removed }))
	if check(t, err); len(taken) != 2 {
		t.Errorf("taken: %v", taken)
	}
	a.wantStored(6 + 6 + 12)
}

// holding returns the name of a file that has the text, or "".
func (files tree) holding(text string) string {
	for name, data := range files {
		if strings.Contains(data, text) {
			return name
		}
	}
	return ""
}

func TestStoreMendsItself(t *testing.T) {
	entry := func(a *archive, id int) string {
		return fmt.Sprintf("cache/entries/%s/%s.atom", atomstore.KeyOfSource(a.web.URL+"/a.xml"), atomstore.KeyOfEntry(post{id: id}.link()))
	}
	for name, c := range map[string]struct {
		damage func(a *archive, files tree) tree
		news   string
	}{
		"a backup is copied over it": {func(a *archive, backup tree) tree {
			newer := []post{dated(150, time.Hour), dated(151, 2*time.Hour)}
			for _, posts := range [][]post{append(newer, a.posts["/a.xml"][:6]...), a.posts["/a.xml"][:6]} {
				a.web.set("/a.xml", atomFeed("/a.xml", posts...))
				a.run(both)
			}
			a.whole = a.kept()
			files := readTree(a.t, ".")
			maps.Copy(files, backup.without("output/"))
			return files
		}, "it has 12, and the folder 14"},
		"an entry is deleted": {func(a *archive, files tree) tree { return files.without(entry(a, 101)) }, "file does not exist"},
		"conflict markers, and no index": {func(a *archive, files tree) tree {
			return files.without("cache/index/").edit(a.t, entry(a, 101), func(_, data string) string {
				return "<<<<<<< HEAD\n" + data + "\n=======\n" + data + "\n>>>>>>> theirs\n"
			})
		}, "state/damaged"},
	} {
		t.Run(name, func(t *testing.T) {
			a := newArchive(t)
			damaged, forced := c.damage(a, readTree(t, ".")), both
			forced.Pass.Force = true
			for wait, steps := range map[time.Duration]running.Steps{0: forced, 7 * day: both} {
				damaged.restore(t)
				before := a.now
				a.now = a.now.Add(wait)
				if news := a.run(steps); !strings.Contains(news, c.news) {
					t.Errorf("after %v the news is %q, want %q", wait, news, c.news)
				}
				a.wantWhole()
				if news := a.run(forced); news != "" {
					t.Errorf("the next run says %q", news)
				}
				a.now = before
			}
		})
	}
}

func TestWrongClockLeavesTheBinAlone(t *testing.T) {
	a := newArchive(t)
	a.list("/a.xml", "/b.xml")
	a.run(withExpunge)
	before := readTree(t, ".")
	for _, shift := range []time.Duration{-60 * day, -55 * 365 * day, 10 * 365 * day} {
		before.restore(t)
		a.list("/a.xml") // so that one source enters the bin by the wrong clock, while another waits there
		if _, err := run(a.now.Add(shift), withExpunge); err != nil && (shift > 0 || !strings.Contains(err.Error(), "the clock says")) {
			t.Fatal(err)
		}
		a.now = a.now.Add(2 * day)
		a.run(withExpunge)
		a.list("/a.xml", "/b.xml", "/c.xml")
		a.run(both)
		a.wantWhole()
	}
}

// A post that has left its feed cannot be fetched again, but it has been seen, and can be erased.
func TestSpoiltPostsAreRemembered(t *testing.T) {
	a := newArchive(t)
	files := readTree(t, ".")
	spoilt, deleted := files.entries().holding("Post 110."), files.entries().holding("Post 111.")
	files[spoilt] = "<<<<<<< HEAD\n" + files[spoilt] + "=======\n" + halve("", files[spoilt])
	files.without(deleted).restore(t)
	a.now = a.now.Add(7 * day)
	a.run(both)
	if news := a.run(both); news != "" {
		t.Errorf("the next run says %q", news)
	}
	for id, want := range map[int]string{110: "was damaged, and is set aside", 111: "was lost"} {
		answers, err := reports.Why(t.Context(), open(t, a.now), post{id: id}.link())
		if check(t, err); len(answers) != 1 || !strings.Contains(answers[0], want) {
			t.Errorf("why says %q, want %q", answers, want)
		}
	}
	_, err := retention.Erase(t.Context(), open(t, a.now), post{id: 110}.link())
	if check(t, err); readTree(t, ".").holding("Post 110.") != "" {
		t.Error("the erased post is still there")
	}
}

func TestExpungeGetsPastADamagedEntry(t *testing.T) {
	a := newArchive(t)
	files := readTree(t, ".")
	files.edit(t, files.entries().holding("Post 111."), halve).restore(t)
	a.configure("cache_keep_entries = 1")
	if news := a.run(withExpunge); !strings.Contains(news, "state/damaged") {
		t.Errorf("the news is %q", news)
	}
	a.wantStored(18)
}

func TestClockAheadLeavesNoMark(t *testing.T) {
	a := newArchive(t)
	publish := func(feed string, id int) {
		a.web.set(feed, atomFeed(feed, append([]post{{id: id}}, a.posts[feed][:6]...)...))
	}
	publish("/a.xml", 150)
	future := time.Date(2035, 1, 1, 0, 0, 0, 0, time.UTC)
	_, err := run(future, both)
	check(t, err)
	a.run(both)
	publish("/b.xml", 250)
	a.run(both)
	files := readTree(t, ".")
	if river := files["output/atom.xml"]; strings.Index(river, "Post 250.") > strings.Index(river, "Post 150.") {
		t.Error("the post from the wrong run is still on top")
	}
	for _, mark := range []string{"2035-01-", fmt.Sprint(":", future.Unix())} {
		if name := files.holding(mark); name != "" {
			t.Errorf("%s still has %s", name, mark)
		}
	}
}
