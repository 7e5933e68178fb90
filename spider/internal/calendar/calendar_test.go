package calendar

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/ical"
)

const origin = "https://example.org/events.ics"

// A fixture is a calendar, a window ("FROM TO ZONE") and the occurrences in it.
type fixture struct{ name, window, doc, want string }

func fixtures(t testing.TB) []fixture {
	names, _ := filepath.Glob("testdata/*.txtar")
	if len(names) == 0 {
		t.Fatal("no fixtures")
	}
	var all []fixture
	for _, name := range names {
		a, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, fixture{filepath.Base(name), string(a.Files[0].Data), string(a.Files[1].Data), string(a.Files[2].Data)})
	}
	return all
}

func parse(t testing.TB, doc string) batch.Batch {
	t.Helper()
	b, err := Parse(charset.Document(JoinCutCharacters([]byte(doc)), ""), origin)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

var sameMessage = cmp.Comparer(func(a, b error) bool { return a.Error() == b.Error() })

func describe(o ical.Occurrence) string {
	s := o.Start.Format("01-02 15:04") + " to " + o.End.Format("01-02 15:04")
	if o.AllDay {
		s = strings.ReplaceAll(strings.Replace(s, "to", "until", 1), " 00:00", "")
	}
	s += " " + o.Title.HTML + strings.TrimSuffix(" #"+o.Instance, " #")
	if o.Location != "" {
		s += " @ " + o.Location
	}
	if o.Cancelled {
		s += " cancelled"
	}
	return s + "\n"
}

func TestOccurrences(t *testing.T) {
	for _, f := range fixtures(t) {
		t.Run(f.name, func(t *testing.T) {
			window := strings.Fields(f.window)
			zone, _ := time.LoadLocation(window[2])
			from, _ := time.ParseInLocation(time.DateOnly, window[0], zone)
			to, _ := time.ParseInLocation(time.DateOnly, window[1], zone)
			b := parse(t, f.doc)
			var all []ical.Occurrence
			for _, e := range b.Entries {
				found, err := ical.Expand(e, from, to, zone)
				if err != nil {
					t.Fatal(err)
				}
				all = append(all, found...)
			}
			slices.SortStableFunc(all, func(a, b ical.Occurrence) int { return a.Start.Compare(b.Start) })
			got := ""
			for _, o := range all {
				got += describe(o)
			}
			for _, problem := range b.Problems {
				got += problem.Error() + "\n"
			}
			if b.Kept != nil {
				got += "kept " + strings.Join(b.Kept, " ") + "\n"
			}
			if got != f.want || !b.Snapshot {
				t.Errorf("snapshot %v, got\n%swant\n%s", b.Snapshot, got, f.want)
			}
		})
	}
}

func TestEachDownloadGivesTheSameEntries(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	events := regexp.MustCompile(`(?s)BEGIN:VEVENT\n.*?END:VEVENT\n`)
	for _, f := range fixtures(t) {
		for range 5 {
			var doc string
			for calendar := range strings.SplitAfterSeq(f.doc, "END:VCALENDAR\n") {
				left := events.FindAllString(calendar, -1)
				r.Shuffle(len(left), func(i, j int) { left[i], left[j] = left[j], left[i] })
				doc += events.ReplaceAllStringFunc(calendar, func(string) string {
					lines := slices.Collect(strings.Lines(left[0]))
					left = left[1:]
					inner := lines[1 : len(lines)-1]
					r.Shuffle(len(inner), func(i, j int) { inner[i], inner[j] = inner[j], inner[i] })
					stamp := fmt.Sprintf("DTSTAMP:%d0101T000000Z\n", 2000+r.IntN(99))
					return strings.Join(slices.Insert(lines, 1, stamp), "")
				})
			}
			if diff := cmp.Diff(parse(t, f.doc), parse(t, doc), sameMessage); diff != "" {
				t.Fatalf("%s: %s", f.name, diff)
			}
		}
	}
}

func textCalendar(t testing.TB) string {
	data, err := os.ReadFile("testdata/text.ics")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func TestEntries(t *testing.T) {
	at := func(y, m, d, h int) time.Time { return time.Date(y, time.Month(m), d, h, 0, 0, 0, time.UTC) }
	text := func(html string) atomstore.Text { return atomstore.Text{HTML: html, Base: origin} }
	source := atomstore.Source{Feed: atomstore.Feed{Title: text("Tea &amp; code")}}
	want := batch.Batch{Feed: source.Feed, Snapshot: true, Entries: []*atomstore.Entry{{
		ID:         "talk",
		Title:      atomstore.Text{HTML: "Café, &lt;b&gt; and more; really", Lang: "fr", Base: origin},
		Content:    text("First line<br>\nSecond<br>\nnot folded: at all"),
		Links:      []atomstore.Link{{Rel: "alternate", Href: "https://example.org/talk"}},
		Authors:    []atomstore.Person{{Name: "Tea: the club"}},
		Categories: []atomstore.Category{{Term: "food, drink"}, {Term: "talks"}},
		Published:  at(2025, 11, 1, 0), Updated: at(2025, 12, 2, 0), Source: source, Marks: atomstore.CalendarOnly,
		Event: &atomstore.Event{Start: atomstore.EventTime{Wall: at(2026, 1, 5, 18), Zone: "UTC"}, Location: "Hall, High Street, 1"},
	}, {
		ID: "word", Title: text("Thé"), Content: text("<p>rich</p>"), Source: source, Marks: atomstore.CalendarOnly,
		Event: &atomstore.Event{Start: atomstore.EventTime{Wall: at(2026, 1, 6, 0), Date: true}},
	}}}
	doc := textCalendar(t)
	for name, saved := range map[string]string{
		"LF":                   doc,
		"BOM and CRLF":         "\ufeff\r\n" + strings.ReplaceAll(doc, "\n", "\r\n"),
		"CR":                   strings.ReplaceAll(doc, "\n", "\r"),
		"CR CR LF":             strings.ReplaceAll(doc, "\n", "\r\r\n"),
		"Latin-1":              strings.ReplaceAll(doc, "é", "\xe9"),
		"fold in a character":  strings.ReplaceAll(doc, "é", "\xc3\r\n \xa9"),
		"lower case":           regexp.MustCompile(`(?m)^(BEGIN.*|END.*|[A-Z-]+[:;])`).ReplaceAllStringFunc(doc, strings.ToLower),
		"comment from a cache": strings.TrimSpace(doc) + "<!-- cached -->\n<!-- 0.2 s -->",
		"twice":                doc + doc,
	} {
		if diff := cmp.Diff(want, parse(t, saved), sameMessage); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestPartOfAFileIsNoSnapshot(t *testing.T) {
	doc := textCalendar(t)
	for n := range len(doc) - 1 {
		if _, err := Parse(doc[:n], origin); err == nil {
			t.Fatalf("accepted the first %d bytes", n)
		}
		if _, err := Parse(doc+doc[:n+1], origin); err == nil && n < len(doc)-2 {
			t.Fatalf("accepted %d bytes of a second calendar", n+1)
		}
	}
	if b := parse(t, strings.Replace(doc, "BEGIN:VEVENT", "BEGIN VEVENT", 1)); b.Snapshot || len(b.Problems) != 1 {
		t.Errorf("with a lost BEGIN: snapshot %v, problems %q", b.Snapshot, b.Problems)
	}
	if b := parse(t, "BEGIN:VCALENDAR\nEND:VCALENDAR"); !b.Snapshot || b.Problems != nil {
		t.Errorf("with no events: snapshot %v, problems %q", b.Snapshot, b.Problems)
	}
}

func TestAllPrivateIsReported(t *testing.T) {
	b := parse(t, strings.ReplaceAll(textCalendar(t), "BEGIN:VEVENT\n", "BEGIN:VEVENT\nCLASS:PRIVATE\n"))
	if len(b.Entries)+len(b.Kept) > 0 || len(b.Problems) != 1 {
		t.Errorf("got %+v", b)
	}
}

func TestEventLimit(t *testing.T) {
	_, err := Parse("BEGIN:VCALENDAR\n"+strings.Repeat("BEGIN:VEVENT\nEND:VEVENT\n", maxEvents+1)+"END:VCALENDAR", origin)
	if err == nil || !strings.Contains(err.Error(), "more than 50000 events") {
		t.Errorf("got %v", err)
	}
}

func TestDescription(t *testing.T) {
	const link = `<a href="https://example.org/a_(b)?c&amp;d">https://example.org/a_(b)?c&amp;d</a>`
	for text, want := range map[string]string{
		"1 < 2 & <ann@example.org>\n<script>":                 "1 &lt; 2 &amp; &lt;ann@example.org&gt;<br>\n&lt;script&gt;",
		"(See https://example.org/a_(b)?c&d.) http://":        "(See " + link + ".) http://",
		"Join<https://example.org/a_(b)?c&d>":                 "Join&lt;" + link + "&gt;",
		"<b>A &amp; B</b>\nhttps://example.org/a_(b)?c&amp;d": "<b>A &amp; B</b><br>\n" + link,
		"<p>One</p>\n<p>" + link + "</p>\n":                   "<p>One</p><p>" + link + "</p>",
		"Ilse&#8217;s &amp;amp; R&D &notit;":                  "Ilse’s &amp; R&amp;D &amp;notit;",
		"&lt;p&gt;Escaped&lt;/p&gt;":                          "<p>Escaped</p>",
		"**Bring** a [pen](https://example.org/)\nor two":     "<p><strong>Bring</strong> a <a href=\"https://example.org/\">pen</a><br>\nor two</p>",
		"*** 2 ** 3 ***\n# 1":                                 "*** 2 ** 3 ***<br>\n# 1",
	} {
		if got := Description(text); got != want {
			t.Errorf("Description(%q)\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestRichText(t *testing.T) {
	for lines, want := range map[string]string{
		`DESCRIPTION;ALTREP="data:text/html,%3Cb%3ECaf%C3%A9%3C%2Fb%3E%20a+b":Café`: "<b>Café</b> a+b",
		`DESCRIPTION;ALTREP="data:text/html;base64,PGk+eDwvaT4=":x`:                 "<i>x</i>",
		`DESCRIPTION;ALTREP="data:text/html,100%":All`:                              "All",
		`DESCRIPTION;ALTREP="https://example.org/":Text`:                            "Text",
		"DESCRIPTION:x\nSTYLED-DESCRIPTION;VALUE=TEXT;FMTTYPE=text/html:<u>x</u>":   "<u>x</u>",
		"DESCRIPTION:x\nSTYLED-DESCRIPTION;VALUE=URI:https://example.org/":          "x",
		"DESCRIPTION:x\nX-ALT-DESC:<u>x</u>":                                        "<u>x</u>",
		`X-ALT-DESC:<HTML>\\n<HEAD>\\n</HEAD>\\n<BODY>C:\\new</BODY>`:               `<HTML><HEAD></HEAD><BODY>C:\new</BODY>`,
		"UID:event_1@meetup.com\nDESCRIPTION:## Plan\\n* 6\\\\-7 *talk*":            "<h2>Plan</h2><ul><li>6-7 <em>talk</em></li></ul>",
	} {
		b := parse(t, "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20260101\n"+lines+"\nEND:VEVENT\nEND:VCALENDAR")
		if got := b.Entries[0].Content.HTML; got != want {
			t.Errorf("%s\n got %q\nwant %q", lines, got, want)
		}
	}
}

func TestDuration(t *testing.T) {
	for text, want := range map[string]string{
		"P1W2DT3H4M5S": "9 3h4m5s", "PT3600S": "0 1h0m0s", "PT5M": "0 5m0s", "PT1D": "1 0s", "P1H": "0 1h0m0s", "P90M": "0 1h30m0s",
		"pt1,5h": "0 1h30m0s", "PT1H30": "0 1h30m0s", "2H": "0 2h0m0s", "01:30": "0 1h30m0s", "1:30:10": "0 1h30m10s",
		"P0.5D": "0 12h0m0s", "P": "0 0s", "P1DT": "1 0s", "P0Y0M0DT2H0M0S": "0 2h0m0s",
		"2 hours": "0 2h0m0s", "1 hr 30 mins": "0 1h30m0s", "10 min": "0 10m0s", "PT2H;": "0 2h0m0s", "PT1H30M00": "0 1h30m0s", "3 days": "3 0s",
		"1 month": "", "P1M": "", "90": "", "PT90": "", "long": "", "P99999D": "",
	} {
		got := ""
		if d, _, err := parseDuration(text); err == nil {
			got = fmt.Sprint(d.Days, d.Time)
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestCutCancelled(t *testing.T) {
	for _, title := range []string{
		"Canceled: Quiz", "CANCELLED - Quiz", "Annulé\u00a0: Quiz", "[Abgesagt] Quiz", "**CANCELLED** Quiz", "Quiz (cancelled)", "Quiz – fällt aus!", "【中止】Quiz",
		"CANCELLED Quiz", "Cancelled | Quiz", "Quiz: cancelled", "Quiz ABGESAGT",
	} {
		if rest, ok := CutCancelled(title); !ok || rest != "Quiz" {
			t.Errorf("%s: got %q, %v", title, rest, ok)
		}
	}
	for _, title := range []string{"Cancelled stamps fair", "Not cancelled: Quiz", "Quiz (cancelled if wet)", "Why it was cancelled", "Cancelled-cheque art", "CANCELLED STAMPS FAIR", "Quiz NOT CANCELLED"} {
		if rest, ok := CutCancelled(title); ok || rest != title {
			t.Errorf("%s: got %q, %v", title, rest, ok)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(textCalendar(f))
	for _, fx := range fixtures(f) {
		f.Add(fx.doc)
	}
	from := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	to := from.AddDate(0, 6, 0)
	f.Fuzz(func(t *testing.T, doc string) {
		b, _ := Parse(doc, origin)
		ids := map[string]bool{"": true}
		for _, e := range b.Entries {
			if ids[e.ID] {
				t.Fatalf("id %q is empty or repeated", e.ID)
			}
			ids[e.ID] = true
			found, _ := ical.Expand(e, from, to, time.UTC)
			for _, o := range found {
				if o.End.Before(o.Start) || o.End.Before(from) || !o.Start.Before(to) {
					t.Fatalf("occurrence from %v to %v", o.Start, o.End)
				}
			}
		}
	})
}

// BenchmarkParse20000 reads a calendar in which every tenth event recurs.
func BenchmarkParse20000(b *testing.B) {
	var doc strings.Builder
	doc.WriteString("BEGIN:VCALENDAR\r\n")
	for i := range 20_000 {
		date := time.Date(2020, 1, 1+i%2500, 0, 0, 0, 0, time.UTC).Format("20060102")
		fmt.Fprintf(&doc, "BEGIN:VEVENT\r\nUID:%d@example.org\r\nDTSTAMP:20260101T000000Z\r\nLAST-MODIFIED:20250101T000000Z\r\n"+
			"DTSTART;TZID=Europe/Berlin:%sT190000\r\nDTEND;TZID=Europe/Berlin:%[2]sT210000\r\nSUMMARY:Meeting %[1]d\r\n"+
			"LOCATION:Hall\\, High Street\r\nURL:https://example.org/%[1]d\r\nDESCRIPTION:%[3]shttps://example.org/more\r\n",
			i, date, strings.Repeat("Two talks\\, questions and a break.\\nBring a friend and a laptop. \r\n ", 5))
		if i%10 == 0 {
			doc.WriteString("RRULE:FREQ=WEEKLY\r\n")
		}
		doc.WriteString("END:VEVENT\r\n")
	}
	doc.WriteString("END:VCALENDAR\r\n")
	b.SetBytes(int64(doc.Len()))
	for b.Loop() {
		if got, err := Parse(doc.String(), origin); err != nil || len(got.Entries) != 20_000 {
			b.Fatal(len(got.Entries), err)
		}
	}
}
