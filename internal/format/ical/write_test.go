package ical

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

var evening = time.Date(2026, 3, 5, 19, 0, 0, 0, time.FixedZone("", 9*hour))

func TestNoTextAddsALine(t *testing.T) {
	for shift := range 4 {
		text := strings.Repeat("a", shift) + strings.Repeat("🌍", 60) + "\r\nEND:VEVENT\nX:1\rY:2\u2028Z:3\u0085\x00\x7f\xff\x1b"
		doc := Write(text, []Item{{
			UID: text, Start: evening, Title: text, Description: text, Location: text, Link: text, Categories: []string{text, text},
		}})
		var names []string
		for line := range strings.SplitSeq(strings.TrimSuffix(string(doc), "\r\n"), "\r\n") {
			if len(line) > maxLine || !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) || strings.Contains(line, "\u2028") {
				t.Errorf("bad line %q", line)
			}
			if name, _, _ := strings.Cut(line, ":"); line[0] != ' ' {
				names = append(names, name)
			}
		}
		want := "BEGIN VERSION PRODID CALSCALE NAME X-WR-CALNAME REFRESH-INTERVAL;VALUE=DURATION X-PUBLISHED-TTL BEGIN UID DTSTAMP LAST-MODIFIED SEQUENCE DTSTART SUMMARY DESCRIPTION LOCATION URL CATEGORIES END END"
		if got := strings.Join(names, " "); got != want {
			t.Errorf("got lines %s", got)
		}
	}
}

func TestWriteEscapes(t *testing.T) {
	doc := string(Write("", []Item{{Start: evening, Title: "a\\b;c,d\r\ne", Link: "https://example.org/a,b c", Categories: []string{"x,y", "", "z"}}}))
	for _, line := range []string{`SUMMARY:a\\b\;c\,d\ne`, "URL:https://example.org/a,b%20c", `CATEGORIES:x\,y,z`, "DTSTART:20260305T100000Z"} {
		if !strings.Contains(doc, "\r\n"+line+"\r\n") {
			t.Errorf("no %s in\n%s", line, doc)
		}
	}
}

func TestEmptyCalendarHasAComponent(t *testing.T) {
	if doc := Write("Nothing", nil); bytes.Count(doc, []byte("\r\nBEGIN:")) == 0 || bytes.Contains(doc, []byte("VEVENT")) {
		t.Errorf("got %s", doc)
	}
}

func TestPythonReadsWhatIsWritten(t *testing.T) {
	pythons := []string{"/usr/bin/python3", "python3"}
	i := slices.IndexFunc(pythons, func(name string) bool {
		return exec.Command(name, "-c", "import recurring_ical_events").Run() == nil
	})
	if i < 0 {
		testenv.Missing(t, "no Python with recurring_ical_events")
	}
	long := strings.Repeat("Grüße, 世界; ", 20) + "\nend"
	first := time.Date(2026, 4, 1, 0, 0, 0, 0, evening.Location())
	items := []Item{
		{UID: "a", Start: evening, End: evening.Add(time.Hour), Title: long, Location: "Hall, 2"},
		{UID: "b", Start: first, End: first.AddDate(0, 0, 2), AllDay: true, Title: "Fair", Cancelled: true},
		{UID: "c", Start: evening, End: evening, Title: "Deadline"},
	}
	want := [][]string{
		{"a", long, "Hall, 2", "", "2026-03-05T10:00:00+00:00", "2026-03-05T11:00:00+00:00"},
		{"b", "Fair", "", "CANCELLED", "2026-04-01", "2026-04-03"},
		{"c", "Deadline", "", "", "2026-03-05T10:00:00+00:00", "2026-03-05T10:00:00+00:00"},
	}
	for _, n := range []int{0, len(items)} {
		cmd := exec.Command(pythons[i], "testdata/read.py")
		cmd.Stdin = bytes.NewReader(Write("Planet", items[:n]))
		out, err := cmd.CombinedOutput()
		var got [][]string
		if err != nil || json.Unmarshal(out, &got) != nil {
			t.Fatalf("%v: %s", err, out)
		}
		if diff := cmp.Diff(want[:n], got); diff != "" {
			t.Error(diff)
		}
	}
}

func BenchmarkWrite100000(b *testing.B) {
	items := slices.Repeat([]Item{{
		UID: "0123456789abcdef@example.org", Start: evening, End: evening.Add(time.Hour), Title: "Monthly meeting",
		Description: strings.Repeat("Talks, then questions. ", 12), Location: "Room 2", Link: "https://example.org/meeting",
	}}, 100_000)
	for b.Loop() {
		b.SetBytes(int64(len(Write("Planet", items))))
	}
}

func TestNoFoldInsideAnEscape(t *testing.T) {
	for _, tail := range []string{"\nsecond", `\\\,;`, "é\né", strings.Repeat(`\`, 200)} {
		for n := range 160 {
			text := strings.Repeat("a", n) + tail
			doc := string(Write("Town", []Item{{UID: "1", Description: text}}))
			for line := range strings.SplitSeq(doc, "\r\n") {
				if len(line) > maxLine || (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 {
					t.Fatalf("%q is folded as %q", text, line)
				}
			}
			if !strings.Contains(strings.ReplaceAll(doc, "\r\n ", ""), "DESCRIPTION:"+string(appendText(nil, text))+"\r\n") {
				t.Fatalf("%q does not survive folding:\n%s", text, doc)
			}
		}
	}
}
