package ical

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

func recurring(rule string) *atomstore.Event {
	start := atomstore.EventTime{Wall: time.Date(2020, 1, 6, 9, 0, 0, 0, time.UTC), Zone: "Europe/Berlin"}
	return &atomstore.Event{Start: start, Duration: atomstore.Duration{Time: time.Hour}, Rules: []string{rule}}
}

func wantError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("%s: got %v, want %q", what, err, want)
	}
}

func TestCheckRules(t *testing.T) {
	for rule, want := range map[string]string{
		"":                                  "",
		"FREQ=HOURLY":                       "",
		"FREQ=MINUTELY;INTERVAL=15;COUNT=8": "",
		"FREQ=DAILY;COUNT=999999999":        "",
		"FREQ=DAILY;UNTIL=20190101":         "",
		"FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29;BYDAY=FR": "",

		"FREQ=SECONDLY":                                "more than 10000 occurrences a year",
		"FREQ=MINUTELY;BYMONTH=12":                     "more than 10000 occurrences a year",
		"FREQ=HOURLY;INTERVAL=2;BYHOUR=10":             "never matches",
		"FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30":          "never matches",
		"FREQ=MINUTELY;BYSETPOS=2":                     "too many steps",
		"FREQ=SECONDLY;BYHOUR=1;BYMINUTE=1;BYSECOND=1": "too many steps",
		"FREQ=DAILY;INTERVAL=-1":                       `"INTERVAL=-1"`,
		"FREQ=OFTEN":                                   `"FREQ=OFTEN"`,
		"FREQ=YEARLY;RSCALE=HEBREW":                    `"RSCALE=HEBREW"`,
		"COUNT=3":                                      "no FREQ",
	} {
		wantError(t, rule, new(Checker).Check(recurring(rule)), want)
	}
}

func TestCheckFindsEveryZone(t *testing.T) {
	bad := atomstore.EventTime{Wall: time.Unix(0, 0).UTC(), Zone: "Mars/Olympus"}
	for name, change := range map[string]func(*atomstore.Event){
		"start":     func(ev *atomstore.Event) { ev.Start = bad },
		"end":       func(ev *atomstore.Event) { ev.End = bad },
		"date":      func(ev *atomstore.Event) { ev.Dates = []atomstore.Period{{Start: bad}} },
		"exception": func(ev *atomstore.Event) { ev.Exceptions = []atomstore.EventTime{bad} },
		"instance":  func(ev *atomstore.Event) { ev.Overrides = []atomstore.Override{{Instance: bad, Start: ev.Start}} },
		"override":  func(ev *atomstore.Event) { ev.Overrides = []atomstore.Override{{Instance: ev.Start, Start: bad}} },
		"empty":     func(ev *atomstore.Event) { ev.Start, ev.Zones = bad, []atomstore.Zone{{Name: bad.Zone}} },
		"runaway": func(ev *atomstore.Event) {
			ev.Start = bad
			ev.Zones = []atomstore.Zone{{Name: bad.Zone, Changes: []atomstore.ZoneChange{{Start: bad.Wall, Rule: "FREQ=SECONDLY"}}}}
		},
	} {
		ev := recurring("FREQ=DAILY")
		change(ev)
		wantError(t, name, new(Checker).Check(ev), `time zone "Mars/Olympus"`)
	}
}

func TestCheckerLimitsASource(t *testing.T) {
	var c Checker
	for range 25 {
		wantError(t, "runaway", c.Check(recurring("FREQ=MINUTELY;BYSETPOS=2")), "too many steps")
	}
	if c.steps > maxSourceSteps+maxCheckSteps {
		t.Errorf("runaway rules took %d steps", c.steps)
	}
	wantError(t, "an ordinary rule after runaway ones", c.Check(recurring("FREQ=DAILY")), "")

	c = Checker{}
	for range maxSourcePerYear / (366 * 24) {
		wantError(t, "hourly", c.Check(recurring("FREQ=HOURLY")), "")
	}
	wantError(t, "one more", c.Check(recurring("FREQ=HOURLY")), "the source's rules")
	wantError(t, "a single event", c.Check(recurring("")), "")
}

func TestExpandIsBoundedWithoutCheck(t *testing.T) {
	from := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for rule, want := range map[string]string{
		"FREQ=MINUTELY":                  "more than 100000 occurrences",
		"FREQ=SECONDLY;BYSETPOS=2":       "too many steps",
		"FREQ=SECONDLY;COUNT=2000000000": "too many steps",
	} {
		_, err := Expand(&atomstore.Entry{Event: recurring(rule)}, from, from.AddDate(1, 0, 0), time.UTC)
		wantError(t, rule, err, want)
	}
}

func BenchmarkExpandWeekly(b *testing.B) {
	e := &atomstore.Entry{Event: recurring("FREQ=WEEKLY;BYDAY=MO")}
	from := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for b.Loop() {
		if found, err := Expand(e, from, from.AddDate(1, 0, 0), time.UTC); err != nil || len(found) != 52 {
			b.Fatal(len(found), err)
		}
	}
}

func BenchmarkCheckRunaway(b *testing.B) {
	for b.Loop() {
		if new(Checker).Check(recurring("FREQ=MINUTELY;BYSETPOS=2")) == nil {
			b.Fatal("accepted")
		}
	}
}
