// Package ical gives events their meaning in time, and writes iCalendar (RFC 5545).
//
// Check says whether an event can be expanded, Expand lists its occurrences, and Write
// publishes them. Events are strangers' input, so all work on them is counted and limited.
//
// Inside the package a time is a count of seconds since 1970: an instant counts on the
// UTC clock, and a wall time on the clock of some zone.
package ical

import (
	"fmt"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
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

// ParseTime reads a DATE or DATE-TIME value, whose Zone is then "UTC" or empty.
// It also accepts ISO 8601's separators, and a time without seconds.
func ParseTime(value string) (atomstore.EventTime, error) {
	s := strings.ToUpper(strings.TrimSpace(value))
	var t atomstore.EventTime
	if rest, ok := strings.CutSuffix(s, "Z"); ok {
		s, t.Zone = rest, "UTC"
	}
	if len(s) >= len(time.DateOnly) && s[4] == '-' {
		s = strings.ReplaceAll(strings.Replace(s, "-", "", 2), ":", "")
	}
	layout := wallLayout
	switch s = strings.TrimSuffix(s, "T"); len(s) {
	case len(dateLayout):
		t, layout = atomstore.EventTime{Date: true}, dateLayout
	case len(wallLayout) - 2:
		s += "00"
	}
	// The end of a day, and a leap second, are each a second past a time that Go can read.
	var extra time.Duration
	if rest, ok := strings.CutSuffix(s, "T240000"); ok {
		s, extra = rest+"T235959", time.Second
	} else if rest, ok := strings.CutSuffix(s, "5960"); ok && !t.Date {
		s, extra = rest+"5959", time.Second
	}
	wall, err := time.Parse(layout, s)
	t.Wall = wall.Add(extra).Truncate(time.Second)
	if err != nil || !t.Wall.After(time.Time{}) || t.Wall.Unix() >= endOfTime {
		return atomstore.EventTime{}, fmt.Errorf("%.40q is not a date or a time", value)
	}
	return t, nil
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
