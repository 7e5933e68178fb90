package ical

import (
	_ "embed"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // for hosts and containers that have no zone files
)

// maxZoneName is above the longest of Outlook's lists of cities.
const maxZoneName = 200

//go:embed windows-zones.txt
var windowsZones string

// aliases returns the IANA name for each other name that programs give a zone, in lower case.
var aliases = sync.OnceValue(func() map[string]string {
	names := map[string]string{"coordinated universal time": "UTC", "tzone://microsoft/utc": "UTC", "z": "UTC", "utc": "UTC"}
	for line := range strings.Lines(windowsZones) {
		if iana, windows, _ := strings.Cut(strings.TrimSpace(line), " "); iana != "#" {
			names[strings.ToLower(windows)] = iana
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
	if iana, ok := aliases()[strings.ToLower(name)]; ok {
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
