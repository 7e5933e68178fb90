package atomstore

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

const (
	wallLayout = "2006-01-02T15:04:05"

	// A hundred years keep every sum of durations far from overflow.
	maxEventDays    = 36600
	maxEventSeconds = maxEventDays * 24 * 60 * 60
	maxZoneOffset   = 24*60*60 - 1
)

// writeEvent writes a vesper:event element. The prefix must be declared further up.
func writeEvent(w *xmlwrite.Writer, ev *Event) {
	w.Start("vesper:event", "cancelled", eventFlag(ev.Cancelled))
	writePeriod(w, Period{ev.Start, ev.End, ev.Duration})
	w.Optional("vesper:location", ev.Location)
	for _, rule := range ev.Rules {
		w.Element("vesper:rule", rule)
	}
	for _, rule := range ev.ExceptRules {
		w.Element("vesper:except-rule", rule)
	}
	for _, p := range ev.Dates {
		w.Start("vesper:date")
		writePeriod(w, p)
		w.End()
	}
	for _, t := range ev.Exceptions {
		writeEventTime(w, "vesper:except", t)
	}
	for i := range ev.Overrides {
		writeOverride(w, &ev.Overrides[i])
	}
	for _, z := range ev.Zones {
		writeZone(w, z)
	}
	for _, v := range ev.Versions {
		w.Start("vesper:version", "sequence", strconv.Itoa(v.Sequence), "edited", eventFlag(v.Edited))
		writeEventTime(w, "vesper:instance", v.Instance)
		writeEventTime(w, "vesper:seen", EventTime{Wall: v.Seen.UTC(), Zone: "UTC"})
		w.End()
	}
	for _, s := range ev.Former {
		w.Start("vesper:former")
		writeEventTime(w, "vesper:start", s.Start)
		w.Optional("vesper:location", s.Location)
		w.End()
	}
	w.End()
}

func writeOverride(w *xmlwrite.Writer, o *Override) {
	w.Start("vesper:override", "future", eventFlag(o.Future), "cancelled", eventFlag(o.Cancelled))
	writeEventTime(w, "vesper:instance", o.Instance)
	writePeriod(w, Period{o.Start, o.End, o.Duration})
	w.Optional("vesper:title", o.Title.HTML, "xml:lang", o.Title.Lang)
	w.Optional("vesper:content", o.Content.HTML, "xml:lang", o.Content.Lang)
	w.Optional("vesper:link", o.Link)
	w.Optional("vesper:location", o.Location)
	w.End()
}

func writeZone(w *xmlwrite.Writer, z Zone) {
	w.Start("vesper:zone", "name", z.Name)
	for _, c := range z.Changes {
		w.Start("vesper:change", "from", strconv.Itoa(c.From), "to", strconv.Itoa(c.To))
		w.Element("vesper:start", c.Start.Format(wallLayout))
		w.Optional("vesper:rule", c.Rule)
		for _, t := range c.Dates {
			w.Element("vesper:date", t.Format(wallLayout))
		}
		w.End()
	}
	w.End()
}

func writePeriod(w *xmlwrite.Writer, p Period) {
	writeEventTime(w, "vesper:start", p.Start)
	writeEventTime(w, "vesper:end", p.End)
	if d := p.Duration; d != (Duration{}) {
		seconds := strconv.FormatInt(int64(d.Time/time.Second), 10)
		w.Element("vesper:duration", "", "days", strconv.Itoa(d.Days), "seconds", seconds)
	}
}

func writeEventTime(w *xmlwrite.Writer, name string, t EventTime) {
	switch {
	case t.IsZero():
	case t.Date:
		w.Element(name, t.Wall.Format(time.DateOnly))
	default:
		w.Element(name, t.Wall.Format(wallLayout), "zone", t.Zone)
	}
}

func eventFlag(set bool) string {
	if set {
		return "true"
	}
	return ""
}

// readEvent reads a vesper:event element, which may be a stranger's. It checks the form of
// each value, but not that zones exist or that rules make sense, and it sanitizes nothing.
func readEvent(n *xmltree.Node) (*Event, error) {
	var r eventReader
	p := r.period(n)
	ev := &Event{
		Start: p.Start, End: p.End, Duration: p.Duration,
		Location:  n.Child(xmlns.Vesper, "location").Text(),
		Cancelled: r.flag(n, "cancelled"),
	}
	for c := range n.Elements() {
		if c.Space != xmlns.Vesper {
			continue
		}
		switch c.Name {
		case "rule":
			ev.Rules = append(ev.Rules, strings.TrimSpace(c.Text()))
		case "except-rule":
			ev.ExceptRules = append(ev.ExceptRules, strings.TrimSpace(c.Text()))
		case "date":
			r.need(c, "start")
			ev.Dates = append(ev.Dates, r.period(c))
		case "except":
			ev.Exceptions = append(ev.Exceptions, r.time(c))
		case "override":
			ev.Overrides = append(ev.Overrides, r.override(c))
		case "zone":
			ev.Zones = append(ev.Zones, r.zone(c))
		case "former":
			ev.Former = append(ev.Former, Slot{r.time(r.need(c, "start")), c.Child(xmlns.Vesper, "location").Text()})
		case "version":
			ev.Versions = append(ev.Versions, EventVersion{
				Instance: r.time(c.Child(xmlns.Vesper, "instance")), Seen: r.time(c.Child(xmlns.Vesper, "seen")).Wall,
				Sequence: int(r.number(c, "sequence", 0, math.MaxInt32)), Edited: r.flag(c, "edited"),
			})
		}
	}
	if len(ev.Overrides) == 0 || len(ev.Rules)+len(ev.Dates) > 0 {
		r.need(n, "start")
	}
	if r.err != nil {
		return nil, fmt.Errorf("event: %w", r.err)
	}
	return ev, nil
}

// An eventReader keeps the first fault that it meets.
type eventReader struct{ err error }

func (r *eventReader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *eventReader) need(n *xmltree.Node, name string) *xmltree.Node {
	c := n.Child(xmlns.Vesper, name)
	if c == nil {
		r.fail(errors.New("no " + name))
	}
	return c
}

func (r *eventReader) override(n *xmltree.Node) Override {
	text := func(name string) Text {
		c := n.Child(xmlns.Vesper, name)
		return Text{HTML: c.Text(), Lang: c.Attr(xmlns.XML, "lang")}
	}
	r.need(n, "start")
	p := r.period(n)
	return Override{
		Instance: r.time(r.need(n, "instance")),
		Future:   r.flag(n, "future"), Cancelled: r.flag(n, "cancelled"),
		Start: p.Start, End: p.End, Duration: p.Duration,
		Title: text("title"), Content: text("content"),
		Link:     strings.TrimSpace(text("link").HTML),
		Location: text("location").HTML,
	}
}

func (r *eventReader) zone(n *xmltree.Node) Zone {
	z := Zone{Name: n.Attr("", "name")}
	for c := range n.All(xmlns.Vesper, "change") {
		change := ZoneChange{
			From:  int(r.number(c, "from", -maxZoneOffset, maxZoneOffset)),
			To:    int(r.number(c, "to", -maxZoneOffset, maxZoneOffset)),
			Start: r.time(r.need(c, "start")).Wall,
			Rule:  strings.TrimSpace(c.Child(xmlns.Vesper, "rule").Text()),
		}
		for d := range c.All(xmlns.Vesper, "date") {
			change.Dates = append(change.Dates, r.time(d).Wall)
		}
		z.Changes = append(z.Changes, change)
	}
	return z
}

func (r *eventReader) period(n *xmltree.Node) Period {
	p := Period{Start: r.time(n.Child(xmlns.Vesper, "start")), End: r.time(n.Child(xmlns.Vesper, "end"))}
	if d := n.Child(xmlns.Vesper, "duration"); d != nil {
		p.Duration.Days = int(r.number(d, "days", 0, maxEventDays))
		p.Duration.Time = time.Duration(r.number(d, "seconds", 0, maxEventSeconds)) * time.Second
	}
	return p
}

// time returns zero for a missing element.
func (r *eventReader) time(n *xmltree.Node) EventTime {
	if n == nil {
		return EventTime{}
	}
	s := strings.TrimSpace(n.Text())
	t, layout := EventTime{Zone: n.Attr("", "zone")}, wallLayout
	if len(s) == len(time.DateOnly) {
		t, layout = EventTime{Date: true}, time.DateOnly
	}
	wall, err := time.Parse(layout, s)
	if err != nil || len(s) != len(layout) || !wall.After(time.Time{}) {
		r.fail(fmt.Errorf("%s %.40q is not a date or a time", n.Name, s))
	}
	t.Wall = wall
	return t
}

// number returns zero for a missing attribute.
func (r *eventReader) number(n *xmltree.Node, name string, low, high int64) int64 {
	s := n.Attr("", name)
	if s == "" {
		return 0
	}
	v, err := strconv.ParseInt(s, 10, 64)
	if err != nil || v < low || v > high {
		r.fail(fmt.Errorf("%s of %s is %.40q, not a number from %d to %d", name, n.Name, s, low, high))
	}
	return v
}

func (r *eventReader) flag(n *xmltree.Node, name string) bool {
	s := n.Attr("", name)
	if s != "" && s != "true" && s != "false" {
		r.fail(fmt.Errorf("%s is %.40q, not true or false", name, s))
	}
	return s == "true"
}
