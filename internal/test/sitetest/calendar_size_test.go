package sitetest

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
)

func TestHeavyEventsCostOnlyThemselves(t *testing.T) {
	t.Parallel()
	copies := func(n int, lines string) (events []string) {
		for i := range n {
			events = append(events, fmt.Sprintf("UID:%d|SUMMARY:Heavy|%s", i, lines))
		}
		return events
	}
	const hourly = "DTSTART:20250101T000000Z|RRULE:FREQ=HOURLY"
	dates := "DTSTART:20250701|RDATE:20250702"
	for day := range 300 {
		dates += time.Date(2025, 7, 3+day, 0, 0, 0, 0, time.UTC).Format(",20060102")
	}
	for name, events := range map[string][]string{
		"daily and a year long":    copies(10, "DTSTART:20240101|DURATION:P365D|RRULE:FREQ=DAILY"),
		"hourly with much text":    copies(1, hourly+"|DESCRIPTION:"+strings.Repeat("word ", 4800)),
		"hourly with a long place": copies(1, hourly+"|LOCATION:"+strings.Repeat("é ", 1500)),
		"many hourly":              copies(100, hourly),
		"listed dates":             copies(1, dates+"|DURATION:P7D|DESCRIPTION:"+strings.Repeat("word ", 20_000)),
	} {
		s := subscribe(t, "a.ics", "b.ics")
		s.put("a.ics", append(events, "UID:light|SUMMARY:Quiz|DTSTART:20250620T190000Z")...)
		s.put("b.ics", "UID:other|SUMMARY:Fair|DTSTART:20250620T190000Z")
		s.capped = true
		s.vesper()
		if status := s.vesper("status"); !strings.Contains(status, "over the limit on calendar size") {
			t.Errorf("%s: %s", name, status)
		}
		if size := sizeOf(t, s.dir); size >= 100e6 {
			t.Errorf("%s: %d bytes", name, size)
		}
		for _, title := range []string{"Quiz", "Fair"} {
			site{dir: filepath.Join(s.dir, "output")}.find(t, "calendar/events/*.html", title)
		}
	}
}

// The limits rest on an estimate, which must not be below what is written.
func TestSiteIsNoLargerThanItsWeight(t *testing.T) {
	t.Parallel()
	from, to := time.Date(2025, 5, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 7, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		title, text string
		length      time.Duration
	}{
		{"A", "", time.Hour},
		{strings.Repeat("é,&", 60), strings.Repeat("é;&", 300), 6 * 24 * time.Hour},
		{"A", strings.Repeat("word ", 300), 60 * 24 * time.Hour},
	} {
		s := subscribe(t, "a.ics")
		s.put("a.ics")
		s.vesper()
		empty := sizeOf(t, filepath.Join(s.dir, "output"))
		frame := sizeOf(t, filepath.Join(s.dir, "output", "calendar", "2025-07.html"))
		s.put("a.ics", fmt.Sprintf("UID:1|DTSTART:20250501T230000Z|RRULE:FREQ=DAILY;INTERVAL=2|DURATION:PT%.0fH|SUMMARY:%s|LOCATION:%[2]s|DESCRIPTION:%s", c.length.Hours(), c.title, c.text))
		s.vesper("--force")
		files, _ := filepath.Glob(filepath.Join(s.dir, "cache", "entries", "*", "*.atom"))
		data, _ := os.ReadFile(files[0])
		e, err := atomstore.Unmarshal(data)
		if err != nil {
			t.Fatal(err)
		}
		found, _ := ical.Expand(e, from, to, time.UTC)
		// What is coming up is listed once more, which does not grow with the year.
		got := sizeOf(t, filepath.Join(s.dir, "output")) - empty - 2*sizeOf(t, filepath.Join(s.dir, "output", "index.html"))
		// Nor do the frames of the days' pages grow with the events, or what their months show of them.
		days, _ := filepath.Glob(filepath.Join(s.dir, "output", "calendar", "days", "*"))
		got -= int64(len(days)) * frame
		if weight := ical.Weigh(e, found, from, to).Site; got > weight || got < weight/3 {
			t.Errorf("%.10s for %v: %d bytes, estimated as %d", c.title, c.length, got, weight)
		}
	}
}

func sizeOf(t *testing.T, path string) (size int64) {
	err := filepath.WalkDir(path, func(_ string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := d.Info()
		if err == nil && !d.IsDir() {
			size += info.Size()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return size
}
