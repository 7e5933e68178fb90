package faulttest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/planet"
)

// A scenario is one run of a planet: the files before it, and after it if nothing goes wrong.
type scenario struct {
	web           *web
	now           time.Time
	steps         planet.Steps
	before, after tree
}

func newScenario(t *testing.T, w *web, now time.Time, steps planet.Steps) *scenario {
	s := &scenario{web: w, now: now, steps: steps, before: readTree(t, ".")}
	report, err := run(now, steps)
	if check(t, err); report.Spider.Failed > 0 || len(report.News) > 0 {
		t.Fatalf("the undisturbed run has news: %q", report.News)
	}
	s.after = readTree(t, ".")
	return s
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
	s := newScenario(t, w, start.Add(2*time.Hour), planet.Steps{Spider: true, Expunge: true, Splice: true})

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
	report, err := run(s.now, s.steps)
	if err != nil || len(report.News) > 0 {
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
		numbers = numbers[:min(n, scaled(few))]
	}
	slices.Sort(numbers)
	return numbers
}
