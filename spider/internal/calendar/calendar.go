// Package calendar reads iCalendar files (RFC 5545) into entries, one for each series.
//
// It reads them as programs really write them, and a broken event costs only itself.
// An event that has not changed gives the same entry, whatever else has.
package calendar

import (
	"errors"
	"fmt"
	"html"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/sanitize"
)

const (
	beginning = "BEGIN:VCALENDAR"
	padding   = "\ufeff \t\r\n"

	// The calendar's name and link, and the definitions of zones, are copied into each entry.
	// These limits keep a small file from filling the store.
	maxName        = 200
	maxLink        = 2000
	maxZoneChanges = 1_000_000
)

// Is reports whether a document is iCalendar.
func Is(doc string) bool {
	doc = strings.TrimLeft(doc, padding)
	return len(doc) >= len(beginning) && strings.EqualFold(doc[:len(beginning)], beginning)
}

// Parse reads the calendar that was found at address. It fails if the document is empty,
// cut off or over the limit, since such a one says nothing of which events are gone.
// Private and confidential events are left out. Whatever is left out is among the problems.
func Parse(doc, address string) (batch.Batch, error) {
	if !Is(doc) {
		return batch.Batch{}, problem.New("not_calendar", "not a calendar").Because(problem.New("start", "it does not start with %s", beginning))
	}
	f, err := split(strings.TrimLeft(doc, padding))
	if err != nil {
		return batch.Batch{}, err
	}
	b := batch.Batch{Feed: f.feed(address), Snapshot: f.strays == 0}
	if f.strays > 0 {
		b.Problems = append(b.Problems, errors.New("an event has no BEGIN:VEVENT"))
	}
	var limits limits
	private := 0
	for _, s := range group(f.events) {
		lead := s.lead()
		if private += s.countPrivate(); lead == nil {
			continue
		}
		report := func(fault error) {
			name := fmt.Sprintf("%.80q (%.80q)", lead.get("SUMMARY").text(), s.id)
			b.Problems = append(b.Problems, problem.Errorf("event", "event %s: %w", name, fault))
		}
		var r timeReader
		e := s.entry(&r, lead, address)
		err := r.err
		if err == nil {
			err = limits.check(e.Event)
		}
		if err != nil {
			b.Kept = append(b.Kept, s.id)
			report(err)
			continue
		}
		if r.endErr != nil {
			report(fmt.Errorf("%w, so it is shown without an end", r.endErr))
		}
		if old := s.replaced; old != nil && !old.private() {
			report(fmt.Errorf("%.80q at %.30s has the same UID, and is left out as an older version", old.get("SUMMARY").text(), old.start()))
		}
		e.Source.Feed = b.Feed
		b.Entries = append(b.Entries, e)
	}
	if private > 0 {
		b.Problems = append(b.Problems, problem.New("private_events", "events that are marked private or confidential are not shown").
			Because(problem.Plain(strconv.Itoa(private))))
	}
	return b, nil
}

func (f *file) feed(address string) atomstore.Feed {
	var feed atomstore.Feed
	if f.name != "" {
		name := fmt.Sprintf("%.*s", maxName, Line(f.name, " "))
		feed.Title = atomstore.Text{HTML: html.EscapeString(name), Base: address}
	}
	if link := sanitize.URL(f.link, address); link != "" && len(link) <= maxLink {
		feed.Links = []atomstore.Link{{Rel: "alternate", Href: link}}
	}
	return feed
}

// limits counts what the events of a file cost together.
type limits struct {
	rules       ical.Checker
	zoneChanges int
}

func (l *limits) check(ev *atomstore.Event) error {
	for _, z := range ev.Zones {
		for _, c := range z.Changes {
			const ruleSize = 64 // a longer rule counts as more than one change
			if l.zoneChanges += 1 + len(c.Dates) + (len(c.Rule)+len(z.Name))/ruleSize; l.zoneChanges > maxZoneChanges {
				return fmt.Errorf("the events' own time zones add up to more than %d changes", maxZoneChanges)
			}
		}
	}
	return l.rules.Check(ev)
}
