package agenda

import (
	"cmp"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// The horizon moves in steps of so many days, so that it is seldom news. What lies beyond
// maxSteps goes together.
const (
	stepDays = 30
	maxSteps = 120
)

// A budget fits the events of all sources into the planet's limit.
type budget struct {
	from, to time.Time
	factor   float64
	// horizons are the midnights at which the span may be cut.
	horizons []time.Time
	loads    []load
	total    ical.Weight
}

// A load is what a source weighs before the first horizon, before each next one, and after the last.
type load struct {
	source *catalog.Source
	steps  []ical.Weight
}

func newBudget(now, from, to time.Time, factor float64) *budget {
	b := &budget{from: from, to: to, factor: factor}
	if from.After(now) {
		now = from.In(now.Location())
	}
	for step := 1; step <= maxSteps && Day(now, 1+step*stepDays).Before(to); step++ {
		b.horizons = append(b.horizons, Day(now, 1+step*stepDays))
	}
	return b
}

func (b *budget) add(s share) {
	l := load{s.source, make([]ical.Weight, len(b.horizons)+1)}
	for _, series := range s.found {
		for i, o := range series {
			w := ical.Weigh(o.Entry, []ical.Occurrence{o.Occurrence}, b.from, b.to)
			if i > 0 {
				w.Own = 0
			}
			step, _ := slices.BinarySearchFunc(b.horizons, o.Start.Add(time.Second), time.Time.Compare)
			l.steps[step], b.total = l.steps[step].Add(w), b.total.Add(w)
		}
	}
	b.loads = append(b.loads, l)
}

func (b *budget) exceeded() bool { return b.total.ExceedsPlanet(b.factor) }

// refusals returns the sources that must give way for the first step to fit, and the farthest
// horizon up to which the others do.
func (b *budget) refusals() (refused []Refusal) {
	loads := slices.Clone(b.loads)
	slices.SortStableFunc(loads, func(x, y load) int { return cmp.Compare(y.steps[0].Excess(), x.steps[0].Excess()) })
	sum := func(step int) (w ical.Weight) {
		for _, l := range loads {
			w = w.Add(l.steps[step])
		}
		return w
	}
	for sum(0).ExceedsPlanet(b.factor) {
		refused, loads = append(refused, Refusal{Source: loads[0].source, Limit: ical.ErrPlanetTooHeavy}), loads[1:]
	}
	total := sum(0)
	for i, horizon := range b.horizons {
		if total = total.Add(sum(i + 1)); total.ExceedsPlanet(b.factor) {
			return append(refused, Refusal{Horizon: horizon, Limit: ical.ErrPlanetTooHeavy, days: (i + 1) * stepDays})
		}
	}
	return refused
}
