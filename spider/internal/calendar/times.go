package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
)

const day = 24 * time.Hour

// A timeReader reads the times of one series. It keeps the first fault that it meets,
// and the definitions of the zones that were used.
type timeReader struct {
	used map[string]atomstore.Zone
	err  error
	// endErr is a fault in an end or a duration, which costs only that.
	endErr error
}

func (r *timeReader) fail(err error) { r.err = cmp.Or(r.err, err) }

// spacedTime finds the space in "2025-06-20 19:00", which parts no two values.
var spacedTime = regexp.MustCompile(`(\d) (\d\d?:\d\d|\d{6}\b)`)

func isSeparator(c rune) bool { return c == ',' || c == ' ' || c == '\t' }

// zoned returns a property's TZID and value. Some programs do not quote a TZID with a colon in
// it, such as "(UTC+01:00) Berlin", which leaves the rest of it in the value.
func zoned(p property) (tzid, value string) {
	if before, after, _ := strings.Cut(p.value, ":"); strings.HasPrefix(before, "TZID=") || strings.HasPrefix(before, "VALUE=") {
		p.params, p.value = p.params+";"+before, after // a colon stands where the semicolon should
	}
	tzid, value = unescape(p.param("TZID")), strings.TrimSpace(p.value)
	startsWithYear := len(value) >= 4 && strings.Trim(value[:4], "0123456789") == ""
	if colon := strings.LastIndexByte(value, ':'); tzid != "" && colon >= 0 && !startsWithYear {
		p.params, value = p.params+":"+value[:colon], value[colon+1:]
		tzid = unescape(p.param("TZID"))
	}
	return tzid, value
}

func (r *timeReader) parse(e *event, name, tzid, value string) atomstore.EventTime {
	t, err := ical.ParseTime(value)
	if err != nil {
		r.fail(fmt.Errorf("%s %w", name, err))
	}
	if err != nil || t.Date || t.Zone != "" || tzid == "" {
		return t
	}
	z := e.zones.get(tzid)
	r.fail(z.err)
	if z.Changes != nil {
		if r.used == nil {
			r.used = map[string]atomstore.Zone{}
		}
		r.used[z.Name] = z.Zone
	}
	t.Zone = z.Name
	return t
}

// single returns zero if the property is missing.
func (r *timeReader) single(e *event, name, floating string) atomstore.EventTime {
	p := e.get(name)
	if p.name == "" {
		return atomstore.EventTime{}
	}
	tzid, value := zoned(p)
	t := r.parse(e, name, cmp.Or(tzid, floating), value)
	if strings.EqualFold(p.param("VALUE"), "DATE") && isMidnight(t) {
		return atomstore.EventTime{Wall: t.Wall, Date: true}
	}
	return t
}

// list reads every RDATE or EXDATE.
func (r *timeReader) list(e *event, name string) []atomstore.Period {
	var list []atomstore.Period
	for _, p := range e.component {
		if p.name != name {
			continue
		}
		tzid, values := zoned(p)
		for value := range strings.FieldsFuncSeq(spacedTime.ReplaceAllString(values, "${1}T$2"), isSeparator) {
			start, end, _ := strings.Cut(value, "/")
			period := atomstore.Period{Start: r.parse(e, name, tzid, start)}
			if strings.ContainsAny(end, "Pp") {
				var err error
				period.Duration, _, err = parseDuration(end)
				r.endErr = cmp.Or(r.endErr, err)
			} else if end != "" {
				period.End = r.parse(e, name, tzid, end)
			}
			list = append(list, period)
		}
	}
	return list
}

// period reads DTSTART, and DTEND or else DURATION.
func (r *timeReader) period(e *event) atomstore.Period {
	p := atomstore.Period{Start: r.single(e, "DTSTART", e.zones.floating)}
	if p.Start.IsZero() {
		r.fail(errors.New("no DTSTART"))
	}
	before := r.err
	if end := r.single(e, "DTEND", ""); before == nil && r.err != nil {
		r.err, r.endErr = nil, r.err
	} else if !end.IsZero() && end.Wall.Before(p.Start.Wall.AddDate(-1, 0, 1)) { // a missing end is often written as 1970
		r.endErr = cmp.Or(r.endErr, fmt.Errorf("DTEND is in %d, long before the start", end.Wall.Year()))
	} else {
		p.End = end
	}
	if text := e.get("DURATION").value; text != "" && p.End.IsZero() {
		d, negative, err := parseDuration(text)
		r.endErr = cmp.Or(r.endErr, err)
		if earlier := p.Start.Wall.AddDate(0, 0, -d.Days).Add(-d.Time); !negative {
			p.Duration = d
		} else if earlier.After(time.Time{}) && !p.Start.Date {
			p.Start.Wall, p.Duration = earlier, d
		}
	}
	if p = reconcileEnd(p); !p.Start.Date && e.flaggedAllDay() {
		return asWholeDays(p, e.recurs())
	}
	return p
}

func (e *event) flaggedAllDay() bool {
	flag := cmp.Or(e.get("X-MICROSOFT-CDO-ALLDAYEVENT").word(), e.get("X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT").word(), e.get("X-FUNAMBOL-ALLDAY").word())
	return flag == "TRUE" || flag == "1"
}

// asWholeDays returns the dates of an event that is said to last all day, but is written with times.
func asWholeDays(p atomstore.Period, recurs bool) atomstore.Period {
	length := time.Duration(p.Duration.Days)*day + p.Duration.Time
	if !p.End.IsZero() {
		length = p.End.Wall.Sub(p.Start.Wall)
	}
	// An hour more or less is a change of the clocks.
	days := max(int((length+day-time.Hour-time.Second)/day), 1)
	whole := atomstore.Period{Start: p.Start, Duration: atomstore.Duration{Days: days}}
	inUTC := p.Start.Zone == "UTC"
	if recurs && inUTC != isMidnight(p.Start) {
		// Its exceptions may be on other clocks, so it keeps its own. Expand sees that these are days.
		return whole
	}
	first := p.Start.Wall
	if inUTC && (length == 0 || length >= day-2*time.Hour) {
		// This is midnight in a zone that is lost. The nearest one is right from UTC-10 to UTC+13.
		first = first.Add(13 * time.Hour)
	}
	whole.Start = atomstore.EventTime{Wall: first.Truncate(day), Date: true}
	return whole
}

// reconcileEnd makes sense of an end that does not go with its start.
func reconcileEnd(p atomstore.Period) atomstore.Period {
	if p.Start.Date {
		// A date that ends at a time of day was meant as midnight.
		const lastMinute = day - time.Minute
		clock := p.End.Wall.Sub(p.End.Wall.Truncate(day)) + p.Duration.Time%day
		if clock > 0 && clock < lastMinute {
			p.Start.Date, p.Start.Zone = false, p.End.Zone
		}
	}
	sameClock := p.Start.Date == p.End.Date && (p.End.Zone == p.Start.Zone || p.End.Zone == "")
	if p.End.IsZero() || !sameClock || !p.End.Wall.Before(p.Start.Wall) {
		return p
	}
	if early := p.Start.Wall.Sub(p.End.Wall); early > day/2 && !p.End.Wall.Before(p.Start.Wall.Truncate(day)) {
		// From 22:00 to 01:00, both written with the evening's date.
		p.End, p.Duration = atomstore.EventTime{}, atomstore.Duration{Time: day - early}
	} else {
		p.Start.Wall, p.End.Wall = p.End.Wall, p.Start.Wall
	}
	return p
}

func isMidnight(t atomstore.EventTime) bool { return t.Wall.Equal(t.Wall.Truncate(day)) }

func compareTimes(a, b atomstore.EventTime) int {
	if c := cmp.Or(a.Wall.Compare(b.Wall), cmp.Compare(a.Zone, b.Zone)); c != 0 || a.Date == b.Date {
		return c
	}
	if a.Date {
		return -1
	}
	return 1
}

func comparePeriods(a, b atomstore.Period) int {
	// The longer comes first, so that it is the one that counts.
	return cmp.Or(compareTimes(a.Start, b.Start), compareTimes(b.End, a.End),
		cmp.Compare(b.Duration.Days, a.Duration.Days), cmp.Compare(b.Duration.Time, a.Duration.Time))
}
