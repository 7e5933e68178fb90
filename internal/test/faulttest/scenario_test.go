package faulttest

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet/reports"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// A scenario is one run of a planet: the files before it, and after it if nothing goes wrong.
type scenario struct {
	web   *web
	now   time.Time
	steps running.Steps
	// erase, if set, is erased before the steps.
	erase         string
	before, after tree
	held          int      // how many feeds are
	news          []string // of the undisturbed run
}

func newScenario(t *testing.T, w *web, now time.Time, steps running.Steps) *scenario {
	return (&scenario{web: w, now: now, steps: steps}).rehearse(t)
}

// rehearse makes the undisturbed run.
func (s *scenario) rehearse(t *testing.T) *scenario {
	s.before = readTree(t, ".")
	report, err := s.run(t)
	if check(t, err); report.Spider.Failed > s.held || len(report.News) > 0 && !s.steps.Expunge {
		t.Fatalf("the undisturbed run has news: %q", report.News)
	}
	s.after, s.news = readTree(t, "."), report.News
	return s
}

// erasedAlready is in the error of an erase that an earlier one has finished.
const erasedAlready = "has no post or source"

func (s *scenario) run(t tester) (running.Report, error) {
	if s.erase != "" {
		if _, err := retention.Erase(context.Background(), open(t, s.now), s.erase); err != nil && !strings.Contains(err.Error(), erasedAlready) {
			return running.Report{}, err
		}
	}
	return run(s.now, s.steps)
}

func dated(id int, age time.Duration, tags ...string) post {
	return post{id: id, date: start.Add(-age), tags: tags}
}

func writeConfig(t tester, w *web, paths ...string) {
	config := "[Planet]\nname = Planet Test\nlink = https://planet.example.org/\ncache_keep_entries = 1\n" +
		"calendar_days_back = 1\ncalendar_days_ahead = 10\n[" + w.URL + "/list.opml]\ncontent_type = opml\n"
	for _, path := range paths {
		config += "[" + w.URL + path + "]\n"
	}
	tree{"config.ini": config}.write(t, ".")
}

// firstRun starts a planet of three feeds, one of them from a reading list, and a calendar.
func firstRun(t *testing.T) *scenario {
	workIn(t)
	w := newWeb(t)
	w.set("/list.opml", `<opml><body><outline text="Birch" xmlUrl="/b.xml"/></body></opml>`)
	w.set("/a.xml", atomFeed("Alder", post{id: 1}, dated(2, day), dated(3, 2*day), dated(4, 40*day)))
	w.set("/b.xml", atomFeed("Birch", dated(5, 3*day)))
	w.set("/c.xml", atomFeed("Cedar", dated(6, 4*day, "wood"), dated(7, 5*day, "wood"), dated(8, 5*day, "wood")))
	w.set("/d.ics", calendar("Diary", dated(9, -day), dated(10, -3*day)))
	writeConfig(t, w, "/a.xml", "/c.xml", "/d.ics")
	tree{"cache/a,venus,entry": "not Vesper's"}.write(t, ".")
	return newScenario(t, w, start, both)
}

// laterRun follows firstRun. Posts and events are new, edited, deleted and expunged, one source
// is added, one is removed, and one has not changed.
func laterRun(t *testing.T) *scenario {
	w := firstRun(t).web
	edited := dated(2, day)
	edited.revision = 2
	w.set("/a.xml", atomFeed("Alder", dated(11, -time.Hour), post{id: 1}, edited, post{id: 3, deleted: true}))
	w.set("/d.ics", calendar("Diary", dated(9, -2*day), dated(12, -4*day)))
	w.set("/e.xml", atomFeed("Elm", post{id: 13}))
	writeConfig(t, w, "/a.xml", "/d.ics", "/e.xml")
	tree{"output/CNAME": "planet.example.org\n"}.write(t, ".")
	s := newScenario(t, w, start.Add(2*time.Hour), running.Steps{Spider: true, Expunge: true, Splice: true})

	var titles []string
	for name, data := range s.after {
		if _, rest, ok := strings.Cut(data, `<title type="text">`); ok && strings.HasPrefix(name, "cache/entries/") {
			title, _, _ := strings.Cut(rest, "<")
			titles = append(titles, title)
		}
	}
	want := []string{"Meeting 12.0", "Meeting 9.0", "Post 1.0", "Post 11.0", "Post 13.0", "Post 2.1", "Post 5.0"}
	if slices.Sort(titles); !slices.Equal(titles, want) {
		t.Fatalf("the store holds %q, want %q", titles, want)
	}
	return s
}

// returningRun follows laterRun. The removed source is back, an expunged post is listed again,
// and a filter drops another.
func returningRun(t *testing.T) *scenario {
	w := laterRun(t).web
	w.set("/a.xml", atomFeed("Alder", dated(11, -time.Hour), post{id: 1}, dated(4, 40*day)))
	writeConfig(t, w, "/a.xml", "/c.xml", "/d.ics", "/e.xml")
	tree{"config.ini": readTree(t, ".")["config.ini"] + "[" + w.URL + "/a.xml]\nexclude = Post 11\n"}.write(t, ".")
	s := newScenario(t, w, start.Add(4*time.Hour), both)
	entries := s.after.entries()
	if entries.holding("Post 4.0") == "" || entries.holding("Post 6.0") == "" || entries.holding("Post 11.0") != "" {
		t.Fatal("the bin has not been used")
	}
	return s
}

// erasing follows laterRun, and erases a post that the site shows, or the source that is in the bin.
func erasing(t *testing.T, source bool) *scenario {
	s := &scenario{web: laterRun(t).web, now: start.Add(2 * time.Hour), steps: running.Steps{Splice: true}}
	s.erase = dated(11, 0).link()
	gone := "Post 11.0"
	if source {
		s.erase, gone = s.web.URL+"/c.xml", "Post 6.0"
	}
	s.rehearse(t)
	if s.before.holding(gone) == "" || s.after.holding(gone) != "" {
		t.Fatalf("%s was not erased", gone)
	}
	// The config is replaced first, and outside the commits that these tests disturb.
	s.before["config.ini"] = s.after["config.ini"]
	return s
}

// upgrading is the first run on a store that version 0.2 has left with posts in the bin, a deleted and
// an erased one that its feed lists again, a source that was expunged whole, and a held feed. It has
// each of the small records too. That of XMPP is written by hand, in the form that version gave it.
func upgrading(t *testing.T) *scenario {
	workIn(t)
	store, err := fs.Sub(release, "testdata/0.2")
	check(t, cmp.Or(err, os.CopyFS(".", store)))
	// A rebuilt index is not flushed, so these tests could not compare it.
	old, err := atomstore.Open("cache")
	check(t, err)
	w, err := old.Lock()
	check(t, err)
	for _, source := range []string{"ann.xml", "bo.xml", "dee.xml"} {
		_, err := index.Of(w).Rows(atomstore.KeyOfSource(source))
		check(t, err)
	}
	check(t, w.Close())
	s := &scenario{now: time.Date(2025, 6, 15, 12, 0, 0, 0, time.UTC), steps: both, held: 1}
	s.rehearse(t)
	for name, want := range map[string]string{
		"ann.example/Elm": "is on", "ann.example/Ash": "is on", "bo.example/Wren": "is on", "bo.example/Casino": "is held back with its feed",
		"ann.example/Oak": "was expunged, and is in the bin until 2025-07-14", "ann.example/Advert": "was dropped by exclude = Advert, and is in the bin",
		"ann.example/Deleted": "was deleted by its feed", "ann.example/Regret": "it was erased", "cy.example/Flax": "was expunged with its source",
	} {
		if answers, err := reports.Why(t.Context(), open(t, s.now), name); err != nil || len(answers) != 1 || !strings.Contains(answers[0], want) {
			t.Errorf("of %s, why says %q and %v, want %q", name, answers, err, want)
		}
	}
	current := regexp.MustCompile(`^(format|sums|(sources|ledger|site|outbox|upkeep|.*-[0-9a-f]{16})\.json|site-.*\.txt|pictures/.*|bin/([^/]*/(.*\.atom|removed)?)?|)$`)
	for name := range s.after {
		if name, inState := strings.CutPrefix(name, "cache/state/"); inState && !current.MatchString(name) {
			t.Errorf("%s is left of the old format", name)
		}
	}
	checkUpgradedRecords(t, s, old)
	return s
}

// checkUpgradedRecords leaves out the notices: the rehearsal fails if the config's warning is news again.
func checkUpgradedRecords(t *testing.T, s *scenario, store *atomstore.Store) {
	if s.after["output/tags/looms.html"] == "" {
		t.Error("a tag that has had a page has lost it")
	}
	if !strings.Contains(s.after["output/rss20.xml"], ">41</guid>") {
		t.Error("a template's feed has lost its ids")
	}
	if s.after.entries().holding("Stale") != "" {
		t.Error("the Venus cache was imported again")
	}
	dee := atomstore.KeyOfSource("dee.xml")
	pictures, err := copies.NewFinder(store)
	if check(t, err); len(pictures.Copies(copies.IDOf(dee, atomstore.KeyOfEntry("41")))) != 1 {
		t.Error("a post has lost its picture")
	}
	outbox, err := state.OutboxFile.Read(store)
	check(t, err)
	var queue []atomstore.EntryKey
	for _, due := range outbox.Queue {
		queue = append(queue, due.Entry)
	}
	if want := []atomstore.EntryKey{atomstore.KeyOfEntry("42"), atomstore.KeyOfEntry("urn:Elm")}; !slices.Equal(queue, want) {
		t.Errorf("the queue is %v, want the post that was due and the new one, %v", queue, want)
	}
	if feed := outbox.Feeds["https://planet.example.org/atom.xml"]; feed.Changes != 3 {
		t.Errorf("the hub is owed %+v, want two changes and this run's", feed)
	}
	if sent := outbox.Nodes["xmpp:pubsub.example.org?;node=river"].Items; !slices.Equal(sent, []state.Sent{{Key: "dee-warp", Revision: 7}}) {
		t.Errorf("the node has been sent %v", sent)
	}
}

//go:embed testdata/0.2
var release embed.FS

// eachBinScenario runs a test on runs that take from the bin, that erase, and that upgrade the store.
func eachBinScenario(t *testing.T, test func(*testing.T, *scenario)) {
	t.Run("returning from the bin", func(t *testing.T) { test(t, returningRun(t)) })
	t.Run("upgrading", func(t *testing.T) { test(t, upgrading(t)) })
	t.Run("erasing a post", func(t *testing.T) { test(t, erasing(t, false)) })
	t.Run("erasing a source", func(t *testing.T) { test(t, erasing(t, true)) })
}

// largeRun follows firstRun with so many files that the whole file system is flushed at once.
func largeRun(t *testing.T) *scenario {
	w := firstRun(t).web
	var posts []post
	for i := range 66 {
		posts = append(posts, dated(100+i, time.Duration(i)*32*day))
	}
	w.set("/b.xml", atomFeed("Birch", posts...))
	return newScenario(t, w, start.Add(2*time.Hour), both)
}

// eachScenario runs a test on a first run and on a later one.
func eachScenario(t *testing.T, test func(*testing.T, *scenario)) {
	t.Run("first run", func(t *testing.T) { test(t, firstRun(t)) })
	t.Run("later run", func(t *testing.T) { test(t, laterRun(t)) })
}

// halfFile describes a page or an entry that is neither as it was nor as it will be, or returns "".
func (s *scenario) halfFile(files tree) string {
	for name, data := range files.without("output/.vesper-stage/") {
		public := strings.HasPrefix(name, "output/") || strings.HasPrefix(name, "cache/entries/")
		if !public || strings.HasSuffix(name, "/") {
			continue
		}
		if data == "" || data != s.before[name] && data != s.after[name] {
			return fmt.Sprintf("readers see half of %s: %.200q", name, data)
		}
	}
	return ""
}

// recover runs the planet on what a fault has left, and says how the result falls short, or returns "".
func (s *scenario) recover(t tester) string {
	if half := s.halfFile(readTree(t, ".")); half != "" {
		return half
	}
	report, err := s.run(t)
	if err != nil || len(report.News) > 0 && !slices.Equal(report.News, s.news) {
		return fmt.Sprintf("the next run says %q, and %v", report.News, err)
	}
	return readTree(t, ".").diff(s.after)
}

// sample returns the numbers below n: all of them in a thorough test, else a seeded few.
func sample(t testing.TB, n, few int) []int {
	var seed [32]byte
	copy(seed[:], t.Name())
	numbers := rand.New(rand.NewChaCha8(seed)).Perm(n)
	if !*thorough {
		numbers = numbers[:min(n, testenv.Scaled(few))]
	}
	slices.Sort(numbers)
	return numbers
}
