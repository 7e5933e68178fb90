package ical

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/teambition/rrule-go"
)

var utcClock = locationClock{time.UTC}

func stepAll(t *testing.T, text string, start, lo, hi int64) []int64 {
	t.Helper()
	r, err := parseRule(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	work := budget(maxExpandSteps)
	return slices.Collect(newStepper(r, start, utcClock, false, &work).between(lo, hi))
}

// randomRule also returns a span in which the rule has a handy number of instances.
func randomRule(r *rand.Rand) (text string, span int64) {
	freq := frequency(1 + r.IntN(int(yearly)))
	parts := []string{"FREQ=" + frequencies[freq], fmt.Sprint("INTERVAL=", 1+r.IntN(3)*r.IntN(4)), "WKST=" + weekdays[r.IntN(7)]}
	maybe := func(allowed bool, name string, values ...string) {
		if allowed && r.IntN(3) == 0 {
			parts = append(parts, name+"="+values[r.IntN(len(values))])
		}
	}
	maybe(true, "COUNT", "1", "7", "40")
	maybe(freq >= hourly, "BYMONTH", "2", "1,6,12", "3,4,5,9,10")
	maybe(freq >= hourly, "BYMONTHDAY", "31", "-1", "1,2,3,4,5,6,7", "13,-10,29")
	if freq >= monthly && r.IntN(2) == 0 {
		maybe(true, "BYDAY", "1MO", "-1FR", "2TU,4TU", "5SU,-2WE")
	} else {
		maybe(freq >= minutely, "BYDAY", "MO", "SA,SU", "MO,TU,WE,TH,FR")
	}
	maybe(freq == yearly, "BYYEARDAY", "1,60,-1", "366,100")
	maybe(freq == yearly, "BYWEEKNO", "1", "20,-2", "9,10,11")
	maybe(freq >= minutely, "BYHOUR", "9", "0,12,23")
	maybe(true, "BYMINUTE", "0,30", "1,2,3,59")
	maybe(true, "BYSECOND", "0,45")
	// rrule-go starts a first week on the day of the start, which moves its positions.
	maybe(freq >= hourly && freq != weekly, "BYSETPOS", "1", "-1", "1,3")
	return strings.Join(parts, ";"), []int64{0, 2 * hour, 2 * day, 90 * day, 2 * year, 3 * year, 6 * year, 30 * year}[freq]
}

func TestStepperAgreesWithRRuleGo(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5545))
	compared := 0
	for range 1500 {
		text, span := randomRule(r)
		start := firstOf(1960, 1) + r.Int64N(80*year)
		all := stepAll(t, text, start, start, start+span)
		if len(all) == 0 {
			continue // rrule-go might never return
		}
		option, err := rrule.StrToROption(text)
		if err != nil {
			t.Fatal(err)
		}
		option.Dtstart = utc(start)
		oracle, err := rrule.NewRRule(*option)
		if err != nil {
			t.Fatal(err)
		}
		next := oracle.Iterator()
		for i, wall := range all {
			if want, _ := next(); !want.Equal(utc(wall)) {
				t.Fatalf("%s from %v: instance %d is %v, want %v", text, utc(start), i, utc(wall), want)
			}
		}
		lo := start + r.Int64N(span)
		i, _ := slices.BinarySearch(all, lo)
		if got := stepAll(t, text, start, lo, start+span); !slices.Equal(got, all[i:]) {
			t.Fatalf("%s from %v: skipping to %v changes the instances", text, utc(start), utc(lo))
		}
		compared++
	}
	if compared < 1000 {
		t.Errorf("only %d rules had instances", compared)
	}
}

func TestStepper(t *testing.T) {
	for _, c := range []struct{ rule, start, want string }{
		{"FREQ=WEEKLY;BYDAY=MO,WE,FR;BYSETPOS=2;COUNT=2", "20260107", "20260107 20260114"},
		{"FREQ=MONTHLY;BYDAY=1MO,SU;COUNT=3", "20260101", "20260104 20260105 20260111"},
		{"FREQ=YEARLY;BYWEEKNO=53;BYDAY=FR;COUNT=2", "20200101", "20210101 20270101"},
		{"FREQ=YEARLY", "99980301", "99980301 99990301"},
	} {
		start, _ := ParseTime(c.start)
		var got []string
		for _, wall := range stepAll(t, c.rule, start.Wall.Unix(), 0, 2*endOfTime) {
			got = append(got, utc(wall).Format(dateLayout))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v, want %s", c.rule, got, c.want)
		}
	}
}

func TestCleanRule(t *testing.T) {
	for text, want := range map[string]string{
		" ; ":                                 "",
		"byday=mo, tu; freq=weekly;":          "FREQ=WEEKLY;BYDAY=MO,TU",
		"FREQ=DAILY;X-EVOLUTION-END=1;UNTIL=": "FREQ=DAILY",
		`RRULE:FREQ=DAILY\;COUNT=2\;COUNT=2`:  "FREQ=DAILY;COUNT=2",
	} {
		if got := CleanRule(text); got != want {
			t.Errorf("CleanRule(%q) = %q, want %q", text, got, want)
		}
	}
}
