package ical

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/problem"
)

type frequency int

const (
	secondly frequency = iota + 1
	minutely
	hourly
	daily
	weekly
	monthly
	yearly
)

var (
	frequencies = []string{"", "SECONDLY", "MINUTELY", "HOURLY", "DAILY", "WEEKLY", "MONTHLY", "YEARLY"}
	weekdays    = []string{"SU", "MO", "TU", "WE", "TH", "FR", "SA"}
)

// A rule is a recurrence rule. Its lists are sorted, and an empty one says nothing.
type rule struct {
	freq      frequency
	interval  int
	count     int // 0 if uncounted
	until     atomstore.EventTime
	weekStart int

	months, weeks, yearDays, monthDays []int
	// days holds, for each weekday from Sunday, which of them are meant: 2 is the second,
	// -1 the last, 0 all.
	days                    [7][]int
	byDay                   bool
	hours, minutes, seconds []int
	positions               []int
}

// ruleSlips mends a comma between the parts of a rule, and weekdays that are written out.
var ruleSlips = strings.NewReplacer(
	",BY", ";BY", ",UNTIL=", ";UNTIL=", ",COUNT=", ";COUNT=", ",INTERVAL=", ";INTERVAL=", ",WKST=", ";WKST=", ",FREQ=", ";FREQ=",
	"MONTH", "MONTH", // or it would be taken for a Monday
	"MONDAY", "MO", "TUESDAY", "TU", "WEDNESDAY", "WE", "THURSDAY", "TH", "FRIDAY", "FR", "SATURDAY", "SA", "SUNDAY", "SU",
	"MON", "MO", "TUE", "TU", "WED", "WE", "THU", "TH", "FRI", "FR", "SAT", "SA", "SUN", "SU",
)

// emptyParts are what programs write for a field of their form that was left blank.
var emptyParts = []string{"NULL", "NONE", "INTERVAL=0", "UNTIL=0", "UNTIL=NULL", "UNTIL=00000000", "UNTIL=00000000T000000", "UNTIL=00000000T000000Z"}

// CleanRule returns a rule in one spelling, whichever it came in: upper case, FREQ first and the
// other parts sorted, with no slips, spaces, or empty, repeated or X- parts. The result may be empty.
func CleanRule(text string) string {
	text = strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(text, `\`, "")), ""))
	var freq, rest []string
	for part := range strings.SplitSeq(ruleSlips.Replace(strings.TrimPrefix(text, "RRULE:")), ";") {
		switch {
		case part == "" || strings.HasSuffix(part, "=") || strings.HasPrefix(part, "X-") || slices.Contains(emptyParts, part):
		case part == "FREQ=NONE" || part == "FREQ=ONCE":
			return ""
		case strings.HasPrefix(part, "FREQ="):
			freq = append(freq, part)
		default:
			rest = append(rest, part)
		}
	}
	slices.Sort(rest)
	return strings.Join(slices.Compact(append(freq, rest...)), ";")
}

// parseRule returns nil for an empty rule.
func parseRule(text string) (*rule, error) {
	if text = CleanRule(text); text == "" {
		return nil, nil
	}
	r := &rule{interval: 1, weekStart: 1}
	for part := range strings.SplitSeq(text, ";") {
		name, value, _ := strings.Cut(part, "=")
		if !r.set(name, value) {
			return nil, problem.Errorf("rule", "the recurrence rule has %.40q, which is not understood", part)
		}
	}
	if r.freq == 0 {
		return nil, errors.New("the recurrence rule has no FREQ")
	}
	return r, nil
}

func (r *rule) set(name, value string) bool {
	var err error
	switch name {
	case "FREQ":
		r.freq = frequency(slices.Index(frequencies, value))
		return r.freq > 0
	case "INTERVAL":
		r.interval, err = strconv.Atoi(value)
		return err == nil && r.interval >= 1 && r.interval <= 1_000_000
	case "COUNT":
		// Some programs write 0 or -1 for "no count".
		r.count, err = strconv.Atoi(value)
		r.count = max(r.count, 0)
		return err == nil
	case "UNTIL":
		r.until, err = ParseTime(value)
		return err == nil
	case "WKST":
		r.weekStart = slices.Index(weekdays, value)
		return r.weekStart >= 0
	case "BYDAY":
		return r.setDays(value)
	case "BYMONTH":
		return setNumbers(&r.months, value, 1, 12)
	case "BYWEEKNO":
		return setNumbers(&r.weeks, value, -53, 53)
	case "BYYEARDAY":
		return setNumbers(&r.yearDays, value, -366, 366)
	case "BYMONTHDAY":
		return setNumbers(&r.monthDays, value, -31, 31)
	case "BYHOUR":
		return setNumbers(&r.hours, value, 0, 23)
	case "BYMINUTE":
		return setNumbers(&r.minutes, value, 0, 59)
	case "BYSECOND":
		return setNumbers(&r.seconds, value, 0, 59)
	case "BYSETPOS":
		return setNumbers(&r.positions, value, -366, 366)
	case "RSCALE": // RFC 7529, where it changes nothing
		return value == "GREGORIAN"
	case "SKIP":
		return value == "OMIT"
	}
	return false
}

func (r *rule) setDays(value string) bool {
	for item := range strings.FieldsFuncSeq(value, isComma) {
		split := max(len(item)-2, 0)
		weekday := slices.Index(weekdays, item[split:])
		if weekday < 0 || !setNumbers(&r.days[weekday], item[:split], -53, 53) {
			return false
		}
		if split == 0 {
			insert(&r.days[weekday], 0)
		}
		r.byDay = true
	}
	return true
}

// setNumbers adds to a list. Where it can count from the end, there is no number 0.
func setNumbers(list *[]int, value string, low, high int) bool {
	for item := range strings.FieldsFuncSeq(value, isComma) {
		n, err := strconv.Atoi(item)
		if err != nil || n < low || n > high || n == 0 && low < 0 {
			return false
		}
		insert(list, n)
	}
	return true
}

func insert(list *[]int, n int) {
	if i, found := slices.BinarySearch(*list, n); !found {
		*list = slices.Insert(*list, i, n)
	}
}

func isComma(r rune) bool { return r == ',' }

// lastWall returns the latest wall time that UNTIL allows, in a series of dates or on a clock.
func (r *rule) lastWall(c clock, dates bool) int64 {
	until := r.until.Wall.Unix()
	switch {
	case r.until.IsZero():
		return endOfTime - 1
	case r.until.Date:
		return until + day - 1
	case r.until.Zone == "":
		return until
	case !dates:
		return wallOf(c, until)
	}
	// For dates, programs write the first or last second of the last local day, in UTC.
	// The zone is lost, but the nearest midnight is right from UTC-10 to UTC+13.
	const east, quarter = 13 * hour, 15 * minute
	switch {
	case until%quarter == 0:
		return midnight(until+east) + day - 1
	case (until+1)%quarter == 0:
		return midnight(until+1+east) - 1
	}
	return midnight(until) + day - 1
}
