package ical

import (
	_ "embed"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for hosts and containers that have no zone files
)

// maxZoneName is above the longest of Outlook's lists of cities.
const maxZoneName = 200

//go:embed windows-zones.txt
var windowsZones string

// aliases returns the IANA name for each other name that programs give a zone.
var aliases = sync.OnceValue(func() map[string]string {
	names := map[string]string{"Coordinated Universal Time": "UTC", "tzone://Microsoft/Utc": "UTC", "Z": "UTC", "utc": "UTC"}
	for line := range strings.Lines(windowsZones) {
		if iana, windows, _ := strings.Cut(strings.TrimSpace(line), " "); iana != "#" {
			names[windows] = iana
		}
	}
	return names
})

var locations memo[*time.Location]

// ZoneName returns the IANA name for an IANA name, a Windows name, or a path that ends in an
// IANA name, such as /mozilla.org/20050126_1/Europe/Berlin.
func ZoneName(name string) (string, bool) {
	if loc := location(name); loc != nil {
		return loc.String(), true
	}
	return "", false
}

func location(name string) *time.Location {
	if len(name) > maxZoneName {
		return nil
	}
	loc, ok := locations.get(name)
	if !ok {
		loc = findLocation(name)
		locations.put(strings.Clone(name), loc)
	}
	return loc
}

func findLocation(name string) *time.Location {
	if iana, ok := aliases()[name]; ok {
		name = iana
	}
	if loc := load(name); loc != nil {
		return loc
	}
	parts := strings.Split(name, "/")
	for n := min(len(parts), 3); n >= 2; n-- {
		tail := strings.ReplaceAll(strings.Join(parts[len(parts)-n:], "/"), " ", "_")
		for _, spelling := range []string{tail, titleCase(tail)} {
			if loc := load(spelling); loc != nil {
				return loc
			}
		}
	}
	return nil
}

// load refuses the names that mean the host's own zone: "", "Local" and the file "localtime".
func load(name string) *time.Location {
	if name == "" || name == "Local" || name[0] < 'A' || name[0] > 'Z' || strings.EqualFold(name, "localtime") {
		return nil
	}
	loc, err := time.LoadLocation(strings.Clone(name))
	if err != nil {
		return nil
	}
	return loc
}

func titleCase(name string) string {
	b := []byte(strings.ToLower(name))
	for i, c := range b {
		if c >= 'a' && c <= 'z' && (i == 0 || b[i-1] == '/' || b[i-1] == '_') {
			b[i] -= 'a' - 'A'
		}
	}
	return string(b)
}

var (
	offsetName  = regexp.MustCompile(`^(?:UTC|GMT)? ?([+-])(\d\d?)(?:[:.]?([0-5]\d))?$`)
	displayName = regexp.MustCompile(`^\(((?:UTC|GMT)[^)]*)\) *(.+)$`)
	regions     = []string{"Europe", "America", "Asia", "Australia", "Africa", "Pacific", "Atlantic"}
)

// ZoneOffset returns the offset in seconds that a name such as UTC+2, GMT-0330 or +01:00 states.
func ZoneOffset(name string) (int, bool) {
	m := offsetName.FindStringSubmatch(name)
	if m == nil {
		return 0, false
	}
	hours, _ := strconv.Atoi(m[2])
	minutes, _ := strconv.Atoi(m[3])
	offset := hours*hour + minutes*minute
	if m[1] == "-" {
		offset = -offset
	}
	return offset, hours < 24
}

// ZoneByDisplayName returns the IANA name for one of Outlook's, such as
// "(UTC+01:00) Amsterdam, Berlin", if it names a place that has the offset that it states.
func ZoneByDisplayName(name string) (string, bool) {
	m := displayName.FindStringSubmatch(name)
	if m == nil || len(name) > maxZoneName {
		return "", false
	}
	offset, _ := ZoneOffset(m[1])
	var candidates []string
	if area, _, ok := strings.Cut(m[2], " Time"); ok {
		candidates = append(candidates, area+" Standard Time")
	}
	for city := range strings.FieldsFuncSeq(m[2], func(r rune) bool { return strings.ContainsRune(",;:/", r) }) {
		for _, region := range regions {
			candidates = append(candidates, region+"/"+strings.TrimSpace(city))
		}
	}
	for _, candidate := range candidates {
		if loc := location(candidate); loc != nil && standardOffset(locationClock{loc}) == int64(offset) {
			return loc.String(), true
		}
	}
	return "", false
}

// standardOffset is a zone's offset in winter, in either hemisphere.
func standardOffset(c clock) int64 {
	return min(c.offset(firstOf(2025, 1)), c.offset(firstOf(2025, 7)))
}
