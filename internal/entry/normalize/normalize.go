// Package normalize is the step that every entry takes after its filters, whether spider is about
// to store it, splice has read it from a foreign folder, or it comes from Venus's cache. Start with [Entry].
package normalize

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/sanitize"
)

// A Source is where entries come from, as the operator configured it.
type Source struct {
	Address, Name string
	EmbedHosts    []string
	// Events limits what the source's events cost together. It is needed only for an entry that has one.
	Events *ical.Checker
	// Head, if set, spares sanitizing what the feed says of itself for each entry.
	Head *clean.Head
}

// Entry gives e its identity, whatever a filter has made of it, checks its event, and sanitizes it.
// It reports whether e may be shown. A problem can come with either answer: a post outlives an
// event that cannot be used.
func Entry(e *atomstore.Entry, id string, s Source) (usable bool, problem error) {
	e.ID, e.Source.Address, e.Source.Name = id, s.Address, s.Name
	if e.Event != nil {
		if problem = s.Events.Check(e.Event); problem != nil {
			if e.Marks.Has(atomstore.CalendarOnly) {
				return false, problem
			}
			e.Event = nil
		}
	}
	if err := clean.Entry(e, s.EmbedHosts, s.Head); err != nil {
		return false, err
	}
	if e.Source.Name == "" {
		e.Source.Name = clean.Line(sanitize.Text(e.Source.Title.HTML))
	}
	return true, problem
}
