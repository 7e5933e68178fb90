package sitetest

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// A subscriber follows a planet's calendar.ics from run to run, and fails the test if a calendar
// program would miss a change or be troubled by none.
type subscriber struct {
	t      *testing.T
	dir    string
	clock  time.Time
	events map[string]vevent // by UID
	capped bool              // at 512 MiB
}

type vevent map[string]string

func subscribe(t *testing.T, sources ...string) *subscriber {
	s := &subscriber{t: t, dir: t.TempDir(), clock: time.Date(2025, 6, 15, 10, 0, 0, 0, time.UTC)}
	write(t, filepath.Join(s.dir, "config.ini"), "[Planet]\nname = Town\ntimezone = Europe/London\n["+strings.Join(sources, "]\n[")+"]\n")
	return s
}

func (s *subscriber) vesper(args ...string) string {
	s.t.Helper()
	program, err := command()
	if err != nil {
		s.t.Fatal(err)
	}
	run := exec.Command(program, append(args, "--now", s.clock.Format(time.RFC3339))...)
	if s.capped {
		run = exec.Command(testenv.Need(s.t, "sh"), append([]string{"-c", `ulimit -d 524288 && exec "$0" "$@"`}, run.Args...)...)
	}
	run.Dir = s.dir
	out, err := run.CombinedOutput()
	if err != nil {
		s.t.Fatalf("vesper: %v\n%s", err, out)
	}
	return string(out)
}

// put writes a calendar. Each event is its lines, with | between them.
func (s *subscriber) put(name string, events ...string) {
	doc := "BEGIN:VCALENDAR\n"
	for _, e := range events {
		doc += "BEGIN:VEVENT\n" + strings.ReplaceAll(e, "|", "\n") + "\nEND:VEVENT\n"
	}
	write(s.t, filepath.Join(s.dir, name), doc+"END:VCALENDAR\n")
}

// want runs the planet a minute later, and compares what has changed: "+" for a new UID, "-" for one
// that has gone and "~" for an edit, each with its title and start.
func (s *subscriber) want(changes ...string) {
	s.t.Helper()
	s.clock = s.clock.Add(time.Minute)
	s.vesper("--force")
	data, err := os.ReadFile(filepath.Join(s.dir, "output", "calendar.ics"))
	if err != nil {
		s.t.Fatal(err)
	}
	events := map[string]vevent{}
	var got []string
	note := func(sign string, e vevent) { got = append(got, sign+e["SUMMARY"]+" "+e["DTSTART"][4:13]) }
	for _, text := range strings.Split(string(data), "BEGIN:VEVENT\r\n")[1:] {
		text, _, _ = strings.Cut(text, "END:VEVENT")
		e := vevent{}
		for line := range strings.Lines(text) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ":")
			e[name] = value
		}
		if events[e["UID"]] != nil {
			s.t.Errorf("two events have the UID of %v", e)
		}
		events[e["UID"]] = e
		old := s.events[e["UID"]]
		sequence, _ := strconv.Atoi(e["SEQUENCE"])
		oldSequence, _ := strconv.Atoi(old["SEQUENCE"])
		switch {
		case old == nil:
			note("+", e)
		case maps.Equal(e, old):
		case sequence <= oldSequence || e["DTSTAMP"] <= old["DTSTAMP"] || e["LAST-MODIFIED"] <= old["LAST-MODIFIED"]:
			s.t.Errorf("%v is not marked as later than %v", e, old)
		default:
			note("~", e)
		}
	}
	for uid, old := range s.events {
		if events[uid] == nil {
			note("-", old)
		}
	}
	s.events = events
	slices.Sort(got)
	if slices.Sort(changes); !slices.Equal(got, changes) {
		s.t.Errorf("got %q, want %q", got, changes)
	}
}

func TestChangesToASeriesArrive(t *testing.T) {
	t.Parallel()
	s := subscribe(t, "a.ics")
	const series = "UID:choir|SUMMARY:Choir|DTSTART:20250620T190000Z|RRULE:FREQ=DAILY;COUNT=3"
	const moved = "UID:choir|SUMMARY:Choir|RECURRENCE-ID:20250621T190000Z|DTSTART:20250621T200000Z|LAST-MODIFIED:20250601T000000Z"
	s.put("a.ics", series)
	s.want("+Choir 0620T1900", "+Choir 0621T1900", "+Choir 0622T1900")
	s.put("a.ics", series+"|SEQUENCE:1", moved)
	s.want("~Choir 0621T2000")
	s.put("a.ics", series+"|EXDATE:20250622T190000Z")
	s.clock = s.clock.Add(-time.Hour) // a wrong clock must not make it look old
	s.want("~Choir 0621T1900", "-Choir 0622T1900")
	s.clock = s.clock.Add(2 * time.Hour)
	s.put("a.ics", series+"|LOCATION:Hall")
	s.want("~Choir 0620T1900", "~Choir 0621T1900", "+Choir 0622T1900")
	s.want()
}

func TestChangesToOneOfTwoCopiesArrive(t *testing.T) {
	t.Parallel()
	s := subscribe(t, "a.ics", "b.ics")
	at := func(hour int) string {
		return fmt.Sprintf("UID:fair@example.org|SUMMARY:Fair|DTSTART:20250620T%d0000Z", hour)
	}
	s.put("a.ics", at(10))
	s.put("b.ics")
	s.want("+Fair 0620T1000")
	s.put("b.ics", at(10))
	s.want()
	s.put("b.ics", at(11)) // as Outlook does, with no LAST-MODIFIED
	s.want("~Fair 0620T1100")
	s.put("a.ics", at(12)+"|SEQUENCE:1")
	s.want("~Fair 0620T1200")
}

func TestInventedUIDsDoNotShow(t *testing.T) {
	t.Parallel()
	s := subscribe(t, "a.ics")
	download := func(n int, quiz string) {
		s.put("a.ics", fmt.Sprintf("UID:%d-1@example.org|SUMMARY:Service|DTSTART:20250622T100000Z", n),
			fmt.Sprintf("UID:%d-2@example.org|SUMMARY:Service|DTSTART:20250629T100000Z", n), fmt.Sprintf("UID:%d-3@example.org|%s", n, quiz))
	}
	download(1, "SUMMARY:Quiz|DTSTART:20250620T190000Z")
	s.want("+Service 0622T1000", "+Service 0629T1000", "+Quiz 0620T1900")
	download(2, "SUMMARY:Quiz|DTSTART:20250620T190000Z")
	s.want()
	s.want()
	download(3, "SUMMARY:Quiz|DTSTART:20250621T190000Z")
	s.want("~Quiz 0621T1900")
	download(4, "SUMMARY:Darts|DTSTART:20250623T190000Z")
	s.want("-Quiz 0621T1900", "+Darts 0623T1900")
}

func TestChangesToAPageArrive(t *testing.T) {
	t.Parallel()
	s := subscribe(t, "a.html")
	page := func(title string, events ...string) {
		doc := "<!DOCTYPE html><title>" + title + "</title>"
		for _, e := range events {
			name, start, _ := strings.Cut(e, " ")
			doc += fmt.Sprintf(`<script type="application/ld+json">{"@type": "Event", "name": %q, "startDate": %q}</script>`, name, start)
		}
		write(t, filepath.Join(s.dir, "a.html"), doc)
	}
	page("Hall", "Someday", "Breakfast 2025-06-15T08:00", "Tonight 2025-06-15T20:00", "Gig 2025-06-20T20:00", "Play 2025-06-21T20:00")
	s.want("+Breakfast 0615T0700", "+Tonight 0615T1900", "+Gig 0620T1900", "+Play 0621T1900")
	page("Hall", "Someday", "Gig 2025-06-22T20:00", "Play soon")
	s.want("-Tonight 0615T1900", "~Gig 0622T1900")
	s.want()
	page("Just a moment")
	s.want()
	if status := s.vesper("status"); !strings.Contains(status, "its events are kept") {
		t.Error(status)
	}
	page("Hall")
	s.want("-Gig 0622T1900", "-Play 0621T1900")
}
