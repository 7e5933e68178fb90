package atomstore_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

// The store in testdata/format1 was written by the first release, and its index then deleted.
// Never write it anew: every later version must pass this test on those very bytes.
// Its feed.xml is a stale copy, which still has a post that the feed has since deleted.
func TestFormat1(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	t.Chdir(dir)
	store, err := atomstore.Open("cache")
	must(t, err)
	only := func(source string) *atomstore.Entry {
		t.Helper()
		entries := entriesOf(t, store, atomstore.KeyOfSource(source))
		if len(entries) != 1 {
			t.Fatalf("%s has %d entries, want 1", source, len(entries))
		}
		return entries[0]
	}
	checkEntries := func() {
		t.Helper()
		if e := only("feed.xml"); e.Title.HTML != "Oak &amp; ash" || e.Content.HTML != "<p>Some <em>tools</em>.</p>" ||
			e.Source.Name != "Workbench" || !e.Place.Equal(time.Date(2025, 6, 13, 9, 0, 0, 0, time.UTC)) {
			t.Errorf("the post is %+v", e)
		}
		if e := only("diary.ics"); !e.Marks.Has(atomstore.CalendarOnly) || e.Event.Start.Zone != "Europe/Berlin" || len(e.Event.Rules) != 1 {
			t.Errorf("the event is %+v, %+v", e, e.Event)
		}
		if e := only("records"); !strings.Contains(e.Record, "<identifier>ivo://example.org/nightjar</identifier>") {
			t.Errorf("the record is %+v", e)
		}
	}
	checkEntries()

	p, err := planet.Open(planet.Options{Now: func() time.Time { return time.Date(2025, 6, 15, 0, 0, 0, 0, time.UTC) }})
	must(t, err)
	defer p.Close()
	if found, err := running.Verify(t.Context(), p, false); err != nil || len(found.Faults) > 0 {
		t.Errorf("verify finds %v, and %v", found.Faults, err)
	}
	for _, steps := range []running.Steps{{Splice: true}, {Spider: true, Splice: true}} {
		report, err := running.Run(t.Context(), p, steps)
		if must(t, err); report.Spider.Failed > 0 || len(report.News) > 0 {
			t.Errorf("the run has news: %q", report.News)
		}
		checkEntries()
		page, err := os.ReadFile("output/index.html")
		must(t, err)
		for text, want := range map[string]bool{"Oak &amp; ash": true, "Chess night": true, "Nightjar survey": true, "Withdrawn": false} {
			if strings.Contains(string(page), text) != want {
				t.Errorf("after %+v, whether the front page has %q is not %v", steps, text, want)
			}
		}
	}
}
