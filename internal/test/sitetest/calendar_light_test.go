package sitetest

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPagesAreLightAndStay(t *testing.T) {
	t.Parallel()
	s := subscribe(t, "a.ics")
	out := site{dir: filepath.Join(s.dir, "output")}
	read := func(name string) string {
		t.Helper()
		data, err := os.ReadFile(filepath.Join(out.dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	// The tours are too much for a day's page, and the talks for a week's.
	s.put("a.ics",
		"UID:1|SUMMARY:Tour|DTSTART:20250621T000000|RRULE:FREQ=HOURLY;COUNT=24|DESCRIPTION:"+strings.Repeat("word ", 4000),
		"UID:2|SUMMARY:"+strings.Repeat("Talk ", 40)+"|DTSTART:20250623T000000|RRULE:FREQ=HOURLY;BYMINUTE=0,10,20,30,40,50;COUNT=1000",
		"UID:3|SUMMARY:Dance|DTSTART:20250617T220000|DTEND:20250618T020000")
	s.vesper()
	tours := 0
	for name := range crawlSite(t, out).ids {
		if page := read(name); strings.HasSuffix(name, ".html") && len(page) > 400e3 {
			t.Errorf("%s has %d bytes", name, len(page))
		} else if strings.HasPrefix(name, "calendar/days/") {
			tours += strings.Count(page, `<summary><bdi class="v-what">Tour`)
		}
	}
	if tours != 24 {
		t.Errorf("the days' pages have %d tours", tours)
	}
	for _, page := range []string{"index.html", "calendar/weeks/2025-06-23.html"} {
		if !strings.Contains(read(page), `class="v-button v-rest"`) {
			t.Errorf("%s does not lead to the events that it has no room for", page)
		}
	}
	if n := strings.Count(read("calendar/weeks/2025-06-16.html"), ">Dance<"); n != 1 {
		t.Errorf("the week has the dance %d times", n)
	}

	published, _ := fs.Glob(os.DirFS(out.dir), "calendar/days/2025-06-21*")
	if len(published) < 2 {
		t.Fatalf("the day's pages are %q", published)
	}
	s.put("a.ics", "UID:4|SUMMARY:Quiz|DTSTART:20250621T190000")
	s.vesper("--force")
	// Nor does a clock that is years ahead take them away.
	right := s.clock
	s.clock = right.AddDate(5, 0, 0)
	s.vesper()
	s.clock = right
	s.vesper()
	for _, name := range published {
		if !strings.Contains(read(name), "Quiz") {
			t.Errorf("%s lacks the day's one event", name)
		}
	}
}
