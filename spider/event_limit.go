package spider

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/ical"
)

// limitEvents leaves out a source's heaviest events until the rest are within the limits, in the
// months that a calendar shows by default. A post loses only its event.
func (in *ingest) limitEvents(entries []*atomstore.Entry) []*atomstore.Entry {
	from, to := in.now.AddDate(0, -2, 0), in.now.AddDate(0, 13, 0)
	var events []*atomstore.Entry
	var total ical.Weight
	weights := map[*atomstore.Entry]ical.Weight{}
	var checker ical.Checker // bounds the work; admit reports its faults
	for _, e := range entries {
		if e.Event == nil || !e.Marks.Has(atomstore.CalendarOnly) && checker.Check(e.Event) != nil {
			continue
		}
		found, _ := ical.Expand(e, from, to, time.UTC)
		weights[e] = ical.Weigh(e, found, from, to)
		events, total = append(events, e), total.Add(weights[e])
	}
	if !total.Exceeds(1) {
		return entries
	}
	slices.SortStableFunc(events, func(a, b *atomstore.Entry) int { return cmp.Compare(weights[a].Site, weights[b].Site) })
	total = ical.Weight{}
	fit := 0
	for i, e := range events {
		if total = total.Add(weights[e]); !total.Exceeds(1) {
			fit = i + 1
		}
	}
	refused := events[fit:]
	for _, e := range refused {
		e.Event = nil
	}
	in.problems = append(in.problems, fmt.Errorf("%w: %d of %d events are left out, such as %.80q",
		ical.ErrTooHeavy, len(refused), len(events), refused[len(refused)-1].Headline()))
	return slices.DeleteFunc(slices.Clone(entries), func(e *atomstore.Entry) bool { return e.Event == nil && e.Marks.Has(atomstore.CalendarOnly) })
}
