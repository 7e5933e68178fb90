package ical

import (
	"errors"
	"fmt"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

const (
	maxPerYear       = 10_000    // occurrences of a series: every hour is allowed
	maxSourcePerYear = 1_000_000 // occurrences of all rules of a source
	maxOccurrences   = 100_000   // returned by one call of Expand

	maxCheckSteps    = 1_000_000
	maxExpandSteps   = 4 * maxCheckSteps
	stepsPerInstance = 8 // to place an instance in its zone and record it

	// When a source has used maxSourceSteps, each further series gets only fewSteps,
	// which is enough for an ordinary one.
	maxSourceSteps = 20 * maxCheckSteps
	fewSteps       = 2000

	// The rarest day that a rule can name, a 29 February on a given weekday, comes within 40 years.
	searchYears = 41
	// A counted rule is walked from its start each time, so it must be able to get this far.
	lastCountedYear = 2100
)

var errTooSlow = errors.New("the recurrence rule takes too many steps to work out")

// A Checker checks the events of one source, and also limits what they cost together.
// The zero value is ready to use.
type Checker struct {
	steps, perYear int
}

// Check returns an error if an event cannot be expanded, or would flood a calendar:
// it has an unknown zone, or a rule that is wrong, never matches or matches too often.
func (c *Checker) Check(ev *atomstore.Event) error {
	steps := maxCheckSteps
	if c.steps > maxSourceSteps && len(ev.Rules)+len(ev.ExceptRules) > 0 {
		steps = fewSteps
	}
	s := newSeries(ev, time.UTC, steps)
	longest := s.checkTimes()
	perYear := 0
	for _, r := range s.steppers(ev.Rules) {
		if perYear += s.checkRule(r, longest); perYear > maxPerYear {
			s.fail(fmt.Errorf("the recurrence rule gives more than %d occurrences a year", maxPerYear))
			break
		}
	}
	s.steppers(ev.ExceptRules)
	c.steps += steps - int(s.work)
	if err := s.fault(); err != nil {
		return err
	}
	if c.perYear+perYear > maxSourcePerYear {
		return fmt.Errorf("the source's rules give more than %d occurrences a year", maxSourcePerYear)
	}
	c.perYear += perYear
	return nil
}

// checkTimes looks up every zone, and returns the greatest length that a rule's instance can have.
func (s *series) checkTimes() int64 {
	longest := s.shapeOf(s.Start, s.End, s.Duration).length()
	for _, p := range s.Dates {
		s.shapeOf(p.Start, p.End, p.Duration)
	}
	for _, t := range s.Exceptions {
		s.instanceOf(t)
	}
	for i := range s.Overrides {
		o := &s.Overrides[i]
		s.instanceOf(o.Instance)
		if sh := s.shapeOf(o.Start, o.End, o.Duration); o.Future {
			longest = max(longest, sh.length())
		}
	}
	return longest
}

// checkRule returns how many of a rule's first instances can overlap one year.
// It stops counting just past the limit.
func (s *series) checkRule(r *stepper, length int64) int {
	horizon := r.start + searchYears*year
	n, first := 0, int64(0)
	for wall := range r.between(r.start, horizon) {
		if n == 0 {
			first = wall
		}
		if wall >= first+year+length || n > maxPerYear {
			break
		}
		n++
	}
	if n == 0 && r.last > horizon && horizon < endOfTime && s.work >= 0 {
		s.fail(errors.New("the recurrence rule never matches"))
	}
	if r.count > n && n <= maxPerYear {
		for range r.between(firstOf(lastCountedYear, 1), firstOf(lastCountedYear, 1)) {
			break
		}
	}
	return n
}
