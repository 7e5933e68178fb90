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
	return fmt.Sprintf("%s: its events are left out: %v", r.Source.Address, r.Limit)
}

// A share is one source's occurrences.
type share struct {
	source *catalog.Source
	found  []*Occurrence
	weight ical.Weight
}

// Expand returns every source's occurrences that overlap [from, to), by start, cancelled ones
// included. An event that cannot be expanded yields what it can: spider has reported it.
// If all sources together are over the limit, the heaviest give way.
func Expand(c *catalog.Catalog, from, to time.Time, zone *time.Location) (all []*Occurrence, refused []Refusal) {
	factor := margin * max(1, float64(to.Sub(from))/float64(limitedSpan))
	most := int64(factor * ical.MaxBytes)
	var shares []share
	var total ical.Weight
	for rest := c.Events; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].Source == rest[0].Source {
			n++
		}
		s := expandSource(c, rest[:n], from, to, zone, most)
		if rest = rest[n:]; s.weight.Exceeds(factor) {
			refused = append(refused, Refusal{Source: s.source, Limit: ical.ErrTooHeavy})
			continue
		}
		shares, total = append(shares, s), total.Add(s.weight)
		for total.ExceedsPlanet(factor) {
			slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.weight.Excess(), a.weight.Excess()) })
			refused = append(refused, Refusal{Source: shares[0].source, Limit: ical.ErrPlanetTooHeavy})
			total.Site, total.Own = total.Site-shares[0].weight.Site, total.Own-shares[0].weight.Own
			shares = slices.Delete(shares, 0, 1)
		}
	}
	for _, s := range shares {
		all = append(all, s.found...)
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
	return share{items[0].Source, slices.Concat(found...), ical.Weight{Site: site.Load(), Own: own.Load()}}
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
