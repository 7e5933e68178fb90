package calendar

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
)

// maxInherited limits the text that is copied from a master into each of its bare overrides.
const maxInherited = 8 << 10

// lead returns the event that speaks for a series: its master, or else a public override.
// It returns nil if the series is private.
func (s series) lead() *event {
	candidates := s.overrides
	if s.master != nil {
		candidates = []*event{s.master}
	}
	for _, e := range candidates {
		if !e.private() {
			return e
		}
	}
	return nil
}

func (s series) entry(r *timeReader, lead *event, base string) *atomstore.Entry {
	texts := lead.texts(base)
	e := &atomstore.Entry{
		ID: s.id, Title: texts.Title, Content: texts.Content, Categories: lead.categories(),
		Published: lead.stamp("CREATED"), Updated: lead.modified,
		Event: &atomstore.Event{Location: texts.Location}, Marks: atomstore.CalendarOnly,
	}
	if texts.Link != "" {
		e.Links = []atomstore.Link{{Rel: "alternate", Href: texts.Link}}
	}
	// Google puts the address where there is no name, and an address is not for publishing.
	if name := Line(unescape(lead.get("ORGANIZER").param("CN")), " "); name != "" && !strings.Contains(name, "@") {
		e.Authors = []atomstore.Person{{Name: name}}
	}
	if s.master != nil {
		r.master(e.Event, s.master)
		e.Event.Cancelled = texts.Cancelled
		s.master.addVersion(e.Event, atomstore.EventTime{})
	}
	seen := map[atomstore.EventTime]bool{}
	for _, v := range s.overrides {
		instance := r.single(v, "RECURRENCE-ID", "")
		if seen[instance] || s.leftOver(v, instance, e.Event) {
			continue
		}
		seen[instance] = true
		if v.private() {
			e.Event.Exceptions = append(e.Event.Exceptions, instance)
			continue
		}
		if v.modified.After(e.Updated) {
			e.Updated = v.modified
		}
		o := r.override(v, instance, e.Event, texts, base)
		o.Cancelled = o.Cancelled || e.Event.Cancelled && !v.outlives(s.master)
		e.Event.Overrides = append(e.Event.Overrides, o)
		v.addVersion(e.Event, instance)
	}
	if s.master != nil {
		keepLocalHour(e.Event, s.master)
	}
	slices.SortFunc(e.Event.Exceptions, compareTimes)
	e.Event.Exceptions = slices.Compact(e.Event.Exceptions)
	for _, name := range slices.Sorted(maps.Keys(r.used)) {
		e.Event.Zones = append(e.Event.Zones, r.used[name])
	}
	return e
}

func (e *event) addVersion(ev *atomstore.Event, instance atomstore.EventTime) {
	if e.sequence > 0 {
		ev.Versions = append(ev.Versions, atomstore.EventVersion{Instance: instance, Sequence: min(e.sequence, math.MaxInt32)})
	}
}

func (r *timeReader) master(ev *atomstore.Event, e *event) {
	p := r.period(e)
	ev.Start, ev.End, ev.Duration = p.Start, p.End, p.Duration
	ev.Rules, ev.ExceptRules = e.rules("RRULE"), e.rules("EXRULE")
	ev.Dates = r.list(e, "RDATE")
	slices.SortFunc(ev.Dates, comparePeriods)
	ev.Dates = slices.Compact(ev.Dates)
	for _, p := range r.list(e, "EXDATE") {
		ev.Exceptions = append(ev.Exceptions, p.Start)
	}
}

// override fills in from the series what a bare override leaves out: a cancellation often
// has nothing but its RECURRENCE-ID.
func (r *timeReader) override(e *event, instance atomstore.EventTime, ev *atomstore.Event, series atomstore.Override, base string) atomstore.Override {
	o := e.texts(base)
	size := len(series.Title.HTML) + len(series.Content.HTML) + len(series.Link) + len(series.Location)
	if o.Title.HTML == "" && size <= maxInherited {
		o.Title, o.Content = series.Title, cmp.Or(o.Content, series.Content)
		o.Link, o.Location = cmp.Or(o.Link, series.Link), cmp.Or(o.Location, series.Location)
	}
	o.Instance = instance
	o.Future = strings.EqualFold(e.get("RECURRENCE-ID").param("RANGE"), "THISANDFUTURE")
	if e.get("DTSTART").name != "" {
		p := r.period(e)
		o.Start, o.End, o.Duration = p.Start, p.End, p.Duration
		return o
	}
	o.Start, o.Duration = instance, ev.Duration
	if ev.Start.Date {
		o.Start = atomstore.EventTime{Wall: instance.Wall.Truncate(day), Date: true}
	}
	if length := ev.End.Wall.Sub(ev.Start.Wall); length > 0 && length < 366*day && ev.End.Zone == ev.Start.Zone {
		o.Duration = atomstore.Duration{Time: length}
	}
	return o
}

func (e *event) rules(name string) []string {
	var rules []string
	for _, p := range e.component {
		if p.name != name {
			continue
		}
		if rule := ical.CleanRule(p.value); rule != "" {
			rules = append(rules, rule)
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}

func (e *event) categories() []atomstore.Category {
	var list []atomstore.Category
	for _, p := range e.component {
		if p.name != "CATEGORIES" {
			continue
		}
		for _, term := range p.list() {
			if term = Line(term, " "); term != "" {
				list = append(list, atomstore.Category{Term: term})
			}
		}
	}
	slices.SortFunc(list, func(a, b atomstore.Category) int { return cmp.Compare(a.Term, b.Term) })
	return slices.Compact(list)
}
