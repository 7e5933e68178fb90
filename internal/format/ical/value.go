// Package ical gives events their meaning in time, and writes iCalendar (RFC 5545).
//
// A Checker says whether an event can be expanded, Expand lists its occurrences, and Write
// publishes them. Events are strangers' input, so all work on them is counted and limited.
//
// Inside the package a time is a count of seconds since 1970: an instant counts on the
// UTC clock, and a wall time on the clock of some zone.
package ical

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/problem"
)

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	year   = 366 * day // the longest

	// endOfTime is the start of the year 10000, which iCalendar cannot write.
	endOfTime = 253402300800

	dateLayout = "20060102"
	wallLayout = "20060102T150405"
	utcLayout  = "20060102T150405Z"
)

// looseTime matches the spellings of a time whose meaning is plain: with ISO 8601's separators or
// a space, without seconds or minutes or the hour's first zero, with a fraction, with an offset.
var looseTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)[T ]*` +
		`(?:(\d\d?)(?::?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)?)?)? ?(Z+|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$`)
})

// ParseTime reads a DATE or DATE-TIME value, whose Zone is then "UTC" or empty.
// It also accepts what looseTime describes.
func ParseTime(value string) (atomstore.EventTime, error) {
	s := strings.ToUpper(strings.TrimSpace(value))
	t, ok := parseExactTime(s)
	if !ok {
		t, ok = parseLooseTime(s)
	}
	if !ok || !t.Wall.After(time.Time{}) || t.Wall.Unix() >= endOfTime {
		return atomstore.EventTime{}, problem.Errorf("no_date", "%.40q is not a date or a time", value)
	}
	return t, nil
}

func parseExactTime(s string) (t atomstore.EventTime, ok bool) {
	layout := wallLayout
	switch len(s) {
	case len(dateLayout):
		t.Date, layout = true, dateLayout
	case len(utcLayout):
		t.Zone, layout = "UTC", utcLayout
	case len(wallLayout):
	default:
		return t, false
	}
	wall, err := time.Parse(layout, s)
	t.Wall = wall
	return t, err == nil
}

func parseLooseTime(s string) (t atomstore.EventTime, ok bool) {
	m := looseTime().FindStringSubmatch(s)
	if m == nil {
		return t, false
	}
	if t, ok = parseExactTime(m[1] + m[2] + m[3]); !ok || m[4] == "" {
		return t, ok
	}
	h, _ := strconv.Atoi(m[4])
	mins, _ := strconv.Atoi(m[5])
	secs, _ := strconv.Atoi(m[6])
	clock := h*hour + mins*minute + secs // 24:00 and a leap second run on into what follows
	offset, _ := ZoneOffset(m[7])
	t = atomstore.EventTime{Wall: t.Wall.Add(time.Duration(clock-offset) * time.Second)}
	if m[7] != "" {
		t.Zone = "UTC"
	}
	return t, clock <= day && mins < 60 && secs <= 60
}

func utc(seconds int64) time.Time { return time.Unix(seconds, 0).UTC() }

// floorDiv divides and rounds down, also before 1970.
func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// midnight returns the start of a wall time's day.
func midnight(wall int64) int64 { return floorDiv(wall, day) * day }

// firstOf returns the wall time at which a month starts. Months past 12 run on into later years.
func firstOf(year, month int) int64 {
	return time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC).Unix()
}
