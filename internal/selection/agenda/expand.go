package agenda

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// Spider refuses events that are over the limits. Those that get here all the same are in a folder
// or an older store, or lay further ahead when they were read. The margin is for what sanitizing adds.
const margin = 1.15

// limitedSpan is what the limits are meant for: a year, and whole months around it.
const limitedSpan = 16 * 31 * 24 * time.Hour

// A Refusal says which events are left out, and the limit that they are over: those of Source,
// or if that is nil, all that start at Horizon or later.
type Refusal struct {
	Source  *catalog.Source
	Horizon time.Time
	Limit   error

	days int // from today to Horizon
}

// Horizon returns the midnight from which on all events are left out, or zero.
func Horizon(refused []Refusal) time.Time {
	for _, r := range refused {
		if r.Source == nil {
			return r.Horizon
		}
	}
	return time.Time{}
}

func (r Refusal) String() string {
	if r.Source == nil {
		return fmt.Sprintf("the calendar shows only the next %d days: %v", r.days, r.Limit)
	}
	return fmt.Sprintf("%s: its events are left out: %v", r.Source.Address, r.Limit)
}

// A share is one source's occurrences.
type share struct {
	source *catalog.Source
	found  [][]*Occurrence // of each entry
	weight ical.Weight
}

// Expand returns every source's occurrences that overlap [from, to), by start, cancelled ones
// included. An event that cannot be expanded yields what it can: spider has reported it.
// If all sources together are over the limit, the span is cut short for all. Only if its first
// month is too much do the heaviest give way.
func Expand(c *catalog.Catalog, from, to time.Time, zone *time.Location) (all []*Occurrence, refused []Refusal) {
	factor := margin * max(1, float64(to.Sub(from))/float64(limitedSpan))
	each := func(until time.Time, use func(share)) {
		for _, source := range c.Sources {
			if len(source.Events) > 0 && !slices.ContainsFunc(refused, func(r Refusal) bool { return r.Source == source }) {
				use(expandSource(c, source.Events, from, until, zone, int64(factor*ical.MaxBytes)))
			}
		}
	}
	// Past the limit only the weights are kept, so that memory stays bounded.
	budget := newBudget(c.Now.In(zone), from, to, factor)
	each(to, func(s share) {
		if s.weight.Exceeds(factor) {
			refused = append(refused, Refusal{Source: s.source, Limit: ical.ErrTooHeavy})
		} else if budget.add(s); budget.exceeded() {
			all = nil
		} else {
			all = append(all, slices.Concat(s.found...)...)
		}
	})
	if budget.exceeded() {
		refused, all = append(refused, budget.refusals()...), nil
		each(cmp.Or(Horizon(refused), to), func(s share) { all = append(all, slices.Concat(s.found...)...) })
	}
	slices.SortFunc(all, byStart)
	return all, refused
}

// expandSource gives up once the items weigh more than most.
func expandSource(c *catalog.Catalog, items []*catalog.Item, from, to time.Time, zone *time.Location, most int64) share {
	found := make([][]*Occurrence, len(items))
	var next, site, own atomic.Int64
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		wg.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(items) && site.Load() <= most; i = int(next.Add(1)) - 1 {
				if it := items[i]; it.MayOccur(from, to) {
					var w ical.Weight
					found[i], w = weighed(c, it, c.ReadShown(it), from, to, zone)
					site.Add(w.Site)
					own.Add(w.Own)
				}
			}
		})
	}
	wg.Wait()
	return share{items[0].Source, found, ical.Weight{Site: site.Load(), Own: own.Load()}}
}

func byStart(a, b *Occurrence) int {
	if order := a.Start.Compare(b.Start); order != 0 {
		return order
	}
	if a.AllDay != b.AllDay { // whole days stand above midnight's events
		if a.AllDay {
			return -1
		}
		return 1
	}
	return cmp.Or(a.End.Compare(b.End), strings.Compare(a.Name, b.Name), strings.Compare(a.Item.Source.Address, b.Item.Source.Address),
		strings.Compare(a.UID, b.UID), strings.Compare(a.Instance, b.Instance))
}
