package calendar

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

var until = regexp.MustCompile(`UNTIL=(\d{8})`)

// leftOver reports whether an override belongs to a version of its series that has since been cut
// short. Confluence keeps such overrides, which are known by the copy of the old rule in them.
func (s series) leftOver(override *event, instance atomstore.EventTime, ev *atomstore.Event) bool {
	if s.master == nil || override.sequence >= s.master.sequence || override.get("RRULE").name == "" || len(ev.Dates) > 0 {
		return false
	}
	dayBefore := instance.Wall.AddDate(0, 0, -1).Format("20060102") // UNTIL may be on another clock
	return len(ev.Rules) > 0 && !slices.ContainsFunc(ev.Rules, func(rule string) bool {
		last := until.FindStringSubmatch(rule)
		return last == nil || last[1] >= dayBefore
	})
}

// keepLocalHour puts a series that is written in UTC on the clock that its calendar names, since
// a club that meets at seven meets at seven all year. It leaves a series that shows signs of
// being meant in UTC.
func keepLocalHour(ev *atomstore.Event, master *event) {
	if len(ev.Rules) == 0 || ev.Start.Zone != "UTC" || master.zones.floating == "" || master.get("DTSTART").param("TZID") != "" {
		return
	}
	z := master.zones.get(master.zones.floating)
	if z.err != nil || z.Changes != nil {
		return
	}
	zone, err := time.LoadLocation(z.Name)
	if err != nil || rulesFitUTC(ev, zone) || instancesFitUTC(ev, zone) {
		return
	}
	for _, t := range []*atomstore.EventTime{&ev.Start, &ev.End} {
		if t.Zone == "UTC" {
			_, offset := t.Wall.In(zone).Zone()
			t.Wall, t.Zone = t.Wall.Add(time.Duration(offset)*time.Second), z.Name
		}
	}
}

// rulesFitUTC reports whether the rules name an hour, or a day that the start has only in UTC.
func rulesFitUTC(ev *atomstore.Event, zone *time.Location) bool {
	utc, local := ev.Start.Wall, ev.Start.Wall.In(zone)
	for part := range strings.SplitSeq(strings.Join(ev.Rules, ";"), ";") {
		switch name, values, _ := strings.Cut(part, "="); {
		case name == "BYHOUR", values == "HOURLY":
			return true
		case utc.Day() == local.Day():
		case name == "BYDAY" && !strings.Contains(values, strings.ToUpper(local.Weekday().String()[:2])),
			name == "BYMONTHDAY" && !slices.Contains(strings.Split(values, ","), local.Format("2")):
			return true
		}
	}
	return false
}

// instancesFitUTC reports whether the series names an instance that has kept the start's hour in
// UTC across a change of the clocks.
func instancesFitUTC(ev *atomstore.Event, zone *time.Location) bool {
	start := ev.Start.Wall
	fits := func(t atomstore.EventTime) bool {
		return t.Zone == "UTC" && t.Wall.Hour() == start.Hour() && t.Wall.In(zone).Hour() != start.In(zone).Hour()
	}
	return slices.ContainsFunc(ev.Exceptions, fits) ||
		slices.ContainsFunc(ev.Overrides, func(o atomstore.Override) bool { return fits(o.Instance) })
}
