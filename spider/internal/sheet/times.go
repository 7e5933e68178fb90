package sheet

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/dates"
)

const (
	clock   = `(\d\d?)([:.h]\d\d|h)? ?([ap]\.?m\b\.?|Uhr)?`
	through = `\s*(?:[-–—]|to|until|till|bis)\s*`
	dayOf   = `(\d\d?)(?:\.|st|nd|rd|th)?`
)

var (
	// hours finds "14:00-16:00" and "2 to 4pm". After a T or seconds, such a hyphen starts an offset.
	hours = regexp.MustCompile(`(?i)^(.*\s)` + clock + through + clock + `$`)
	// days finds "20-21 March 2027" and "March 20-21, 2027".
	days     = regexp.MustCompile(`(?i)^(\pL+\.? )?` + dayOf + through + dayOf + `((?: \pL+\.?)?,? \d{4})$`)
	noon     = regexp.MustCompile(`(?i)\b(?:12(?:[:.]00)? ?)?(?:noon|midday)\b`)
	midnight = regexp.MustCompile(`(?i)(^|[-–—] ?|to |until |till )(?:12 ?)?midnight$`)
	wholeDay = regexp.MustCompile(`(?i)^(?:|[-–—]|all[ -]?day|ganztägig|ganztags|toute la journée|todo el día)$`)
)

// times returns a row's start and end as texts that each hold one time, from whichever cells have their parts.
// The hour is the cell that should give the start's.
func (r *record) times() (from, to, hour string) {
	date, hour := r[day], cmp.Or(r[startTime], r[start])
	if _, dated := dates.EventTime(r[start]); dated || date == "" {
		date, hour = r[start], r[startTime]
	}
	last, until := r[end], r[endTime]
	if m := days.FindStringSubmatch(date); m != nil && last == "" {
		date, last = m[1]+m[2]+m[4], m[1]+m[3]+m[4]
	}
	from = noon.ReplaceAllString(strings.TrimSpace(date+" "+hour), "12:00pm")
	// At a start, midnight may be either end of the day.
	from = midnight.ReplaceAllString(from, "${1}12:00am")
	if first, second, ok := cutHours(from); ok {
		from, until = first, cmp.Or(until, second)
	}
	to = midnight.ReplaceAllString(noon.ReplaceAllString(strings.TrimSpace(last+" "+until), "12:00pm"), "${1}12:00am")
	if to == "" { // some programs give every date a time
		from = strings.TrimSuffix(from, " 00:00:00")
	}
	return from, to, hour
}

// cutHours cuts the end off a date with two times of day. What follows the second counts for both, as in "7-9pm".
func cutHours(text string) (from, until string, ok bool) {
	m := hours.FindStringSubmatch(text)
	if m == nil || m[4]+m[7] == "" && (m[3] == "" || m[6] == "") {
		return "", "", false
	}
	if _, dated := dates.EventTime(m[1]); !dated {
		return "", "", false
	}
	first, _ := strconv.Atoi(m[2])
	second, _ := strconv.Atoi(m[5])
	// Without a word of its own, a time is in the other's half of the day, unless it would then be on the wrong side of it.
	suffix := func(own, other string, hour int) string {
		switch half := strings.ToLower(other); {
		case own != "":
			return own
		case half == "" || half == "uhr" || hour > 12:
			return "Uhr"
		case (half[0] == 'p') == (first%12 <= second%12):
			return "pm"
		}
		return "am"
	}
	return m[1] + m[2] + m[3] + " " + suffix(m[4], m[7], first), m[5] + m[6] + " " + suffix(m[7], m[4], second), true
}
