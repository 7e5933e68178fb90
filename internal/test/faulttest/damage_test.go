package faulttest

import (
	"maps"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

// edit returns a copy of the tree in which change has been applied to each file that matches the pattern.
func (files tree) edit(t tester, pattern string, change func(name, data string) string) tree {
	edited := maps.Clone(files)
	for name, data := range files {
		if match, _ := path.Match(pattern, name); match && !strings.HasSuffix(name, "/") {
			edited[name] = change(name, data)
		}
	}
	if edited.equal(files) {
		t.Fatalf("nothing matches %s", pattern)
	}
	return edited
}

func halve(_, data string) string { return data[:len(data)/2] }
func zero(_, data string) string  { return strings.Repeat("\x00", len(data)) }

func flipBit(_, data string) string {
	b := []byte(data)
	b[len(b)/2] ^= 1
	return string(b)
}

func TestCopyWithoutFileTimes(t *testing.T) {
	s := laterRun(t)
	for _, stamp := range []time.Time{time.Unix(0, 0), time.Now().AddDate(10, 0, 0)} {
		t.Chdir(t.TempDir())
		s.before.write(t, ".")
		for name := range s.before {
			check(t, os.Chtimes(name, stamp, stamp))
		}
		if fault := s.recover(t); fault != "" {
			t.Errorf("with all files dated %v:\n%s", stamp, fault)
		}
	}
}

// Nothing is new in the run after the loss, so every server answers 304.
func TestDerivedFilesAreRebuilt(t *testing.T) {
	s := laterRun(t)
	earlier := func(name, data string) string {
		if old, ok := s.before[name]; ok {
			return old
		}
		return data
	}
	for name, files := range map[string]tree{
		"index deleted":     s.after.without("cache/index/"),
		"index cut off":     s.after.edit(t, "cache/index/*", halve),
		"index bit flipped": s.after.edit(t, "cache/index/*", flipBit),
		"index stale":       s.after.edit(t, "cache/index/*", earlier),
		"sums deleted":      s.after.without("cache/state/sums"),
		"sums zeroed":       s.after.edit(t, "cache/state/sums", zero),
		"manifest cut off":  s.after.edit(t, "cache/state/site-*", halve),
		"format deleted":    s.after.without("cache/state/format"),
		"site deleted":      s.after.without("output/index.html", "output/assets/"),
	} {
		files.restore(t)
		if fault := s.recover(t); fault != "" {
			t.Errorf("%s:\n%s", name, fault)
		}
	}
}

// keptDespite runs the scenario on damaged files, and checks the entries and the site.
func (s *scenario) keptDespite(t *testing.T, files tree, except ...string) running.Report {
	t.Helper()
	files.restore(t)
	report, err := run(s.now, both)
	check(t, err)
	if diff := readTree(t, ".").without(except...).diff(s.after.without(except...)); diff != "" {
		t.Error(diff)
	}
	return report
}

func TestDamagedState(t *testing.T) {
	s := firstRun(t)
	t.Run("sources", func(t *testing.T) {
		report := s.keptDespite(t, s.after.edit(t, "cache/state/sources.json", halve))
		if len(report.News) != 1 || !strings.Contains(report.News[0], "state/sources.json is damaged") {
			t.Errorf("the news is %q", report.News)
		}
	})
	t.Run("ledgers", func(t *testing.T) {
		s.keptDespite(t, s.after.edit(t, "cache/state/127-*.json", zero), "cache/state/127-")
	})
	t.Run("all of it deleted", func(t *testing.T) { s.keptDespite(t, s.after.without("cache/state/"), "cache/state/127-") })
	t.Run("a source's entries deleted", func(t *testing.T) {
		s.keptDespite(t, s.after.without("cache/entries/"+string(atomstore.KeyOfSource(s.web.URL+"/a.xml"))))
	})
	// Without a ledger nobody knows what a source still lists, and what is expunged never returns.
	t.Run("expunge without ledgers", func(t *testing.T) {
		s.after.without("cache/state/127-").restore(t)
		_, err := run(s.now, running.Steps{Expunge: true})
		check(t, err)
		if diff := readTree(t, ".").without("cache/state/").diff(s.after.without("cache/state/")); diff != "" {
			t.Error(diff)
		}
	})
}

func TestDamagedEntryIsFetchedAgain(t *testing.T) {
	s := firstRun(t)
	files := s.after.edit(t, "cache/entries/*/"+atomstore.KeyOfEntry(dated(2, 0).link()).String()+".atom", halve)
	files.without("output/").restore(t)
	report, err := run(s.now, both)
	if check(t, err); len(report.News) == 0 || !strings.Contains(strings.Join(report.News, "\n"), "left out until it is fetched again") {
		t.Errorf("the news is %q", report.News)
	}
	s.keptDespite(t, readTree(t, "."), "cache/state/upkeep.json", "cache/state/damaged/")
}

func TestClockStepsBack(t *testing.T) {
	for name, behind := range map[string]time.Duration{"an hour": time.Hour, "three weeks": 21 * day} {
		t.Run(name, func(t *testing.T) {
			first := firstRun(t)
			first.web.set("/a.xml", atomFeed("Alder", dated(20, -time.Hour), post{id: 1}, dated(2, day)))
			s := newScenario(t, first.web, start.Add(2*time.Hour), both)

			s.before.restore(t)
			for i := range time.Duration(3) {
				_, err := run(start.Add(i*time.Minute-behind), both)
				check(t, err)
			}
			_, err := run(s.now, both)
			check(t, err)
			ranks := regexp.MustCompile(`\.0\d+Z<`) // among posts that the wrong clock had put in one second
			unranked := func(files tree) tree {
				return files.entries().edit(t, "cache/entries/*/*", func(_, data string) string { return ranks.ReplaceAllString(data, "Z<") })
			}
			if diff := unranked(readTree(t, ".")).diff(unranked(s.after)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestClockThatCannotBeRightTouchesNothing(t *testing.T) {
	s := firstRun(t)
	for _, clock := range []time.Time{time.Unix(3600, 0), start.AddDate(-1, 0, 0)} {
		if _, err := run(clock, both); err == nil || !strings.Contains(err.Error(), "the clock says") {
			t.Errorf("a run at %v gives %v", clock, err)
		}
		if diff := readTree(t, ".").diff(s.after); diff != "" {
			t.Error(diff)
		}
	}
}
