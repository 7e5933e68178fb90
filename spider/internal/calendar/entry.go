package calendar

import (
	"cmp"
	"html"
	"maps"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/sanitize"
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

func (s series) entry(lead *event, base string) (*atomstore.Entry, error) {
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
	if name := unescape(lead.get("ORGANIZER").param("CN")); name != "" && !strings.Contains(name, "@") {
		e.Authors = []atomstore.Person{{Name: name}}
	}
	var r timeReader
	if s.master != nil {
		r.master(e.Event, s.master)
		e.Event.Cancelled = texts.Cancelled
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
		e.Event.Overrides = append(e.Event.Overrides, r.override(v, instance, e.Event, texts, base))
	}
	if s.master != nil {
		keepLocalHour(e.Event, s.master)
	}
	slices.SortFunc(e.Event.Exceptions, compareTimes)
	e.Event.Exceptions = slices.Compact(e.Event.Exceptions)
	for _, name := range slices.Sorted(maps.Keys(r.used)) {
		e.Event.Zones = append(e.Event.Zones, r.used[name])
	}
	return e, r.err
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

// texts returns all that an event says apart from its times.
func (e *event) texts(base string) atomstore.Override {
	o := atomstore.Override{
		Location:  oneLine(e.get("LOCATION").text(), ", "),
		Link:      sanitize.URL(e.get("URL").text(), base),
		Cancelled: strings.HasPrefix(e.get("STATUS").word(), "CANCEL"),
	}
	text := func(p property, markup string) atomstore.Text {
		if markup == "" {
			return atomstore.Text{}
		}
		return atomstore.Text{HTML: markup, Lang: p.param("LANGUAGE"), Base: base}
	}
	p := e.get("SUMMARY")
	o.Title = text(p, html.EscapeString(oneLine(p.text(), " ")))
	// Outlook writes a whole page of HTML even when there is nothing on it.
	p = e.get("X-ALT-DESC")
	if rich := p.text(); strings.EqualFold(p.param("FMTTYPE"), "text/html") && sanitize.Text(rich) != "" {
		o.Content = text(p, rich)
	} else {
		p = e.get("DESCRIPTION")
		o.Content = text(p, Description(p.text()))
	}
	return o
}

func oneLine(s, separator string) string {
	if !strings.Contains(s, "\n") {
		return s
	}
	var parts []string
	for line := range strings.Lines(s) {
		if line = strings.Trim(line, "\n"+separator); line != "" {
			parts = append(parts, line)
		}
	}
	return strings.Join(parts, separator)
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
			if term = strings.TrimSpace(oneLine(term, " ")); term != "" {
				list = append(list, atomstore.Category{Term: term})
			}
		}
	}
	slices.SortFunc(list, func(a, b atomstore.Category) int { return cmp.Compare(a.Term, b.Term) })
	return slices.Compact(list)
}
