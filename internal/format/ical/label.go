package ical

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	offsetName = regexp.MustCompile(`(?i)^[(\[]?(?:UTC|GMT)? ?([-+−–]) ?(\d\d?)(?:[:.]?([0-5]\d))?[)\]]?$`)
	// statedOffset finds the offset in "(UTC+01:00) Berlin", "GMT+0100 (CET)" and "(GMT) London".
	statedOffset = regexp.MustCompile(`(?i)\b(?:UTC|GMT)\b(?: ?[-+−–] ?\d\d?(?:[:.]?[0-5]\d)?)?`)
	// season finds what follows the area in "Eastern Daylight Time" and "Pacific Time".
	season  = regexp.MustCompile(`(?i)(?: standard| daylight(?: savings?)?| summer)? time$`)
	regions = []string{"Europe", "America", "Asia", "Australia", "Africa", "Pacific", "Atlantic", "US"}
)

// spokenZones are the names that people use for a zone, where they mean only one.
var spokenZones = map[string]string{
	"cet": "Europe/Berlin", "cest": "Europe/Berlin", "mez": "Europe/Berlin", "mesz": "Europe/Berlin",
	"mitteleuropäische zeit": "Europe/Berlin", "mitteleuropäische sommerzeit": "Europe/Berlin",
	"bst": "Europe/London", "british": "Europe/London", "eest": "Europe/Athens", "eastern european": "Europe/Athens",
	"et": "America/New_York", "edt": "America/New_York", "ct": "America/Chicago", "cdt": "America/Chicago",
	"mt": "America/Denver", "mdt": "America/Denver",
	"pt": "America/Los_Angeles", "pst": "America/Los_Angeles", "pdt": "America/Los_Angeles",
	"aedt": "Australia/Sydney", "nzst": "Pacific/Auckland", "nzdt": "Pacific/Auckland", "jst": "Asia/Tokyo",

	// Outlook's labels name these places, and IANA's do not.
	"beijing": "Asia/Shanghai", "new delhi": "Asia/Kolkata", "abu dhabi": "Asia/Dubai", "wellington": "Pacific/Auckland",
	"pretoria": "Africa/Johannesburg", "brasilia": "America/Sao_Paulo", "west central africa": "Africa/Lagos",
	"coordinated universal": "UTC", "edinburgh": "Europe/London", "bern": "Europe/Zurich",
	"canberra": "Australia/Sydney", "mumbai": "Asia/Kolkata", "osaka": "Asia/Tokyo", "hanoi": "Asia/Bangkok",
	"central america": "America/Guatemala", "saskatchewan": "America/Regina",
	"wien": "Europe/Vienna", "brüssel": "Europe/Brussels", "bruxelles": "Europe/Brussels", "warschau": "Europe/Warsaw",
	"prag": "Europe/Prague", "athen": "Europe/Athens", "londres": "Europe/London", "moskau": "Europe/Moscow", "москва": "Europe/Moscow",
}

// ZoneOffset returns the offset in seconds that a name such as UTC+2, (GMT -03:30) or +0100 states.
func ZoneOffset(name string) (int, bool) {
	m := offsetName.FindStringSubmatch(name)
	if m == nil {
		return 0, false
	}
	hours, _ := strconv.Atoi(m[2])
	minutes, _ := strconv.Atoi(m[3])
	offset := hours*hour + minutes*minute
	if m[1] != "+" {
		offset = -offset
	}
	return offset, hours < 24
}

// ZoneByLabel returns the IANA name for a label that is meant for people, such as
// "(UTC+01:00) Amsterdam, Berlin", "Paris, Vienna" or "Eastern Time (US & Canada)". If the label
// states an offset, a place in it must have that. If not, all its places must keep the same time.
func ZoneByLabel(label string) (string, bool) {
	if len(label) > maxZoneName {
		return "", false
	}
	stated := statedOffset.FindString(label)
	var zones []locationClock
	for place := range strings.FieldsFuncSeq(strings.Replace(label, stated, "", 1), func(r rune) bool { return strings.ContainsRune(",;:/()[]", r) }) {
		if name := zoneOfPlace(strings.TrimSpace(place)); name != "" {
			zones = append(zones, locationClock{location(name)})
		}
	}
	if stated != "" {
		offset, _ := ZoneOffset(stated)
		for season := range 2 { // some programs state the offset of the day
			if i := slices.IndexFunc(zones, func(z locationClock) bool { return offsets(z)[season] == int64(offset) }); i >= 0 {
				return zones[i].String(), true
			}
		}
		return "", false
	}
	if len(zones) == 0 || slices.ContainsFunc(zones, func(z locationClock) bool { return offsets(z) != offsets(zones[0]) }) {
		return "", false
	}
	return zones[0].String(), true
}

// zoneOfPlace returns the IANA name for a city or an area, or "".
func zoneOfPlace(place string) string {
	if place == "" {
		return ""
	}
	area := season.ReplaceAllString(place, "")
	candidates := []string{spokenZones[strings.ToLower(area)], area + " Standard Time"}
	if i := strings.IndexAny(place, "-_ "); i > 0 { // Europe-Berlin, US_Eastern
		candidates = append(candidates, place[:i]+"/"+place[i+1:])
	}
	for _, region := range regions {
		candidates = append(candidates, region+"/"+area)
	}
	for _, candidate := range candidates {
		if name, ok := ZoneName(candidate); ok {
			return name
		}
	}
	return ""
}

// offsets returns a zone's offsets in winter and in summer, in either hemisphere.
func offsets(c clock) [2]int64 {
	january, july := c.offset(firstOf(2025, 1)), c.offset(firstOf(2025, 7))
	return [...]int64{min(january, july), max(january, july)}
}
