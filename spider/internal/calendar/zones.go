package calendar

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/problem"
)

// zones resolves the TZIDs of one calendar.
type zones struct {
	floating string // X-WR-TIMEZONE
	defined  map[string][]component
	resolved map[string]zone
}

// A zone is a name for an EventTime, and a definition unless the name is IANA's.
type zone struct {
	atomstore.Zone
	err error
}

func newZones() *zones {
	return &zones{defined: map[string][]component{}, resolved: map[string]zone{}}
}

func (z *zones) get(tzid string) zone {
	found, ok := z.resolved[tzid]
	if !ok {
		found.Zone, found.err = z.resolve(tzid)
		z.resolved[tzid] = found
	}
	return found
}

// resolve prefers a known name to the file's definition, which is often out of date.
func (z *zones) resolve(tzid string) (atomstore.Zone, error) {
	parts := z.defined[tzid]
	// IANA's EST, MST and GMT have no summer time. A file that gives them one means another zone.
	abbreviation := len(tzid) == 3 && tzid != "UTC" && len(parts) > 1
	if name, ok := ical.ZoneName(tzid); ok && !abbreviation {
		return atomstore.Zone{Name: name}, nil
	}
	if len(parts) > 0 {
		return define(tzid, parts)
	}
	if name, ok := ical.ZoneByLabel(tzid); ok {
		return atomstore.Zone{Name: name}, nil
	}
	if offset, ok := ical.ZoneOffset(tzid); ok {
		fixed := atomstore.ZoneChange{From: offset, To: offset, Start: time.Unix(0, 0).UTC()}
		return atomstore.Zone{Name: tzid, Changes: []atomstore.ZoneChange{fixed}}, nil
	}
	return atomstore.Zone{}, problem.Errorf("zone", "unknown time zone %.80q", tzid)
}

func define(tzid string, parts []component) (atomstore.Zone, error) {
	z := atomstore.Zone{Name: tzid}
	for _, part := range parts {
		c, err := readChange(part)
		if err != nil {
			return z, fmt.Errorf("time zone %.80q: %w", tzid, err)
		}
		z.Changes = append(z.Changes, c)
	}
	slices.SortFunc(z.Changes, func(a, b atomstore.ZoneChange) int {
		return cmp.Or(a.Start.Compare(b.Start), cmp.Compare(a.To, b.To), cmp.Compare(a.Rule, b.Rule))
	})
	return z, nil
}

func readChange(part component) (c atomstore.ZoneChange, err error) {
	to := part.get("TZOFFSETTO").word()
	if c.To, err = parseOffset(to); err != nil {
		return c, err
	}
	if c.From, err = parseOffset(cmp.Or(part.get("TZOFFSETFROM").word(), to)); err != nil {
		return c, err
	}
	wall := func(value string) time.Time {
		t, fault := ical.ParseTime(value)
		err = cmp.Or(err, fault)
		if t.Zone == "UTC" {
			return t.Wall.Add(time.Duration(c.From) * time.Second)
		}
		return t.Wall
	}
	c.Start = wall(cmp.Or(part.get("DTSTART").value, "19700101"))
	c.Rule = ical.CleanRule(part.get("RRULE").value)
	for _, p := range part {
		if p.name == "RDATE" {
			for value := range strings.FieldsFuncSeq(p.value, isSeparator) {
				c.Dates = append(c.Dates, wall(value))
			}
		}
	}
	slices.SortFunc(c.Dates, time.Time.Compare)
	return c, err
}

var offsetPattern = regexp.MustCompile(`^([+-]?)([01]\d|2[0-3]):?([0-5]\d)?:?([0-5]\d)?$`)

func parseOffset(s string) (int, error) {
	m := offsetPattern.FindStringSubmatch(s)
	if m == nil {
		return 0, fmt.Errorf("%.40q is not an offset from UTC", s)
	}
	offset := 0
	for _, digits := range m[2:] {
		n, _ := strconv.Atoi(m[1] + digits)
		offset = offset*60 + n
	}
	return offset, nil
}
