package dates

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

func spellings(t testing.TB) map[string]string {
	data, err := os.ReadFile("testdata/dates.txt")
	if err != nil {
		t.Fatal(err)
	}
	table := map[string]string{}
	for line := range strings.Lines(string(data)) {
		if in, want, ok := strings.Cut(line, " = "); ok && line[0] != '#' {
			table[in] = strings.TrimSpace(want)
		}
	}
	return table
}

func TestParse(t *testing.T) {
	for in, want := range spellings(t) {
		got := "no"
		if when, ok := Parse(in); ok {
			got = when.Format(time.DateTime)
		}
		if got != want {
			t.Errorf("Parse(%q) = %s, want %s", in, got, want)
		}
	}
}

func TestStandardLayoutsRoundTrip(t *testing.T) {
	layouts := []string{time.RFC1123Z, time.RFC3339, time.RubyDate, "January 2, 2006 3:04:05 PM -07:00", "20060102T150405Z0700"}
	when := time.Date(1999, 1, 1, 0, 0, 0, 0, time.UTC)
	for i := range 3000 {
		when = when.Add(100*time.Hour + 1237*time.Second)
		for _, layout := range layouts {
			s := when.In(time.FixedZone("", (i%100-48)*900)).Format(layout)
			if got, ok := Parse(s); !ok || !got.Equal(when) {
				t.Fatalf("Parse(%q) = %v, %v", s, got, ok)
			}
		}
	}
}

func TestEveryLanguageHasTwelveMonths(t *testing.T) {
	for _, language := range monthNames {
		names := strings.Fields(language)
		if len(names) != 12 {
			t.Errorf("%d months in %q", len(names), language)
		}
		for i, forms := range names {
			for name := range strings.SplitSeq(forms, "/") {
				if got, ok := Parse("9 " + name + " 2021"); !ok || int(got.Month()) != i+1 {
					t.Errorf("%s gives %v, %v", name, got, ok)
				}
			}
		}
	}
}

func TestEventTime(t *testing.T) {
	day := time.Date(2025, 6, 14, 0, 0, 0, 0, time.UTC)
	nine := day.Add(9 * time.Hour)
	for in, want := range map[string]atomstore.EventTime{
		"2025-06-14":             {Wall: day, Date: true},
		"20250614":               {Wall: day, Date: true},
		"2025-06-14+02:00":       {Wall: day, Date: true},
		"2025-06-14T00:00":       {Wall: day},
		"2025-06-14T09:00":       {Wall: nine},
		"June 14, 2025 9am":      {Wall: nine},
		"2025-06-14T11:00+02:00": {Wall: nine, Zone: "UTC"},
		"20250614T090000Z":       {Wall: nine, Zone: "UTC"},
		"2025-06":                {},
		"2025-06-31":             {},
		"soon":                   {},
	} {
		if got, ok := EventTime(in); got != want || ok == want.IsZero() {
			t.Errorf("EventTime(%q) = %v, %v, want %v", in, got, ok, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for in := range spellings(f) {
		f.Add(in)
	}
	f.Fuzz(func(t *testing.T, s string) {
		got, ok := Parse(s)
		if _, isEvent := EventTime(s); isEvent && !ok && !strings.Contains(s, "9999") {
			t.Fatal("an event's time that is not a date")
		}
		if !ok {
			return
		}
		if again, ok := Parse(got.Format(time.RFC3339Nano)); !ok || !again.Equal(got) || got.Location() != time.UTC {
			t.Fatalf("%v reads back as %v, %v", got, again, ok)
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, s := range []string{"Tue, 09 Mar 2021 18:05:07 GMT", "2021-03-09T18:05:07+01:00"} {
		b.Run(s, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Parse(s)
			}
		})
	}
}
