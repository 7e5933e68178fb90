package spider

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// A source is tried on every run until it has failed this often in a row. The wait then
	// starts at firstBackoff and doubles.
	patience     = 3
	firstBackoff = 30 * time.Minute
	maxBackoff   = 24 * time.Hour
	// maxRetryAfter keeps one mistyped header from silencing a source for years.
	maxRetryAfter = 7 * 24 * time.Hour
	// fullFetchEvery guards against servers whose validators do not change with the feed.
	fullFetchEvery = 7 * 24 * time.Hour
	// cronJitter lets an hourly run fetch a feed that asked for an hour's peace an hour ago.
	cronJitter = 5 * time.Second

	maxProblems = 10
)

// errGone is the error of a source that says it will not come back.
var errGone = errors.New("gone")

// A partialError is a failure after which asking again is no burden on a server that is down:
// a broken filter, or some documents of a registry.
type partialError struct{ error }

// due reports whether the source's waits have run out.
func (p *poll) due() bool {
	s, now := &p.state, p.clock.now
	switch {
	case p.force, now.Before(s.LastAttempt): // waits set by another clock mean nothing
		return true
	case now.Before(s.RetryAfter):
		return false
	default:
		return !now.Before(s.WaitUntil) || s.Error == "" && p.stale()
	}
}

// stale reports whether the source must be read in full, whatever its validators say.
func (p *poll) stale() bool {
	s := &p.state
	return p.force || s.Settings != p.settings || !p.clock.now.Before(s.FullFetchBy) ||
		p.clock.now.Before(s.LastAttempt) || s.Stored && !p.store.Has(p.key)
}

// wait puts off the next poll.
func (p *poll) wait(d time.Duration) {
	if d > time.Minute {
		d -= cronJitter
	}
	p.state.WaitUntil = time.Time{}
	if d > 0 {
		p.state.WaitUntil = p.clock.now.Add(d)
	}
}

// judge records how the reading went, and reports what has changed for the worse.
func (p *poll) judge(before state.Source, err error) {
	s := &p.state
	s.LastAttempt, s.RetryAfter = p.clock.now, time.Time{}
	if err == nil {
		p.succeed()
	} else {
		p.fail(err)
	}
	if s.Error != "" && (before.Error == "" || s.Gone && !before.Gone) {
		p.news(s.Error)
	}
	if s.Was != nil && s.Was != before.Was {
		p.news(s.Was.Notice())
	}
	// A feed that is always a little broken would otherwise write to its operator on every change.
	if len(before.Problems) == 0 {
		for _, problem := range s.Problems {
			p.news(problem)
		}
	}
	p.options.Logger.Debug("read", "source", p.source.Address,
		"added", p.report.Added, "edited", p.report.Edited, "deleted", p.report.Deleted, "error", s.Error)
}

// news tells the operator of a change for the worse.
func (p *poll) news(line string) { p.report.News = append(p.report.News, p.source.Address+": "+line) }

func (p *poll) succeed() {
	s := &p.state
	s.Error, s.FailingSince, s.Failures, s.Gone = "", time.Time{}, 0, false
	if s.LastSuccess = p.clock.now; s.FirstSuccess.IsZero() {
		s.FirstSuccess = p.clock.now
	}
	if p.report.Added+p.report.Edited+p.report.Deleted > 0 {
		p.report.Changed++
	} else {
		p.report.Unchanged++
	}
}

func (p *poll) fail(err error) {
	s := &p.state
	if s.Error == "" {
		s.FailingSince = p.clock.now
	}
	s.Error, s.Gone = clean.Line(p.mask.text(err.Error())), errors.Is(err, errGone)
	s.Failures++
	p.report.Failed++
	if status, ok := errors.AsType[*fetch.StatusError](err); ok {
		s.Gone = status.Code == http.StatusGone
		if status.RetryAfter > 0 {
			s.RetryAfter = p.clock.now.Add(min(status.RetryAfter, maxRetryAfter))
		}
	}
	_, partial := errors.AsType[partialError](err)
	switch {
	case partial || !address.IsWeb(p.source.url()) || s.Kind == state.Pubsub:
		p.wait(0)
	case s.Gone:
		p.wait(maxBackoff)
	case s.Failures >= patience:
		p.wait(min(firstBackoff<<min(s.Failures-patience, 10), maxBackoff))
	default:
		p.wait(0)
	}
}

// noteProblems records what the last reading could not use.
func (p *poll) noteProblems(problems []string) {
	problems = slices.Compact(slices.Sorted(slices.Values(problems)))
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("and %d more", more))
	}
	for i := range problems {
		problems[i] = clean.Line(p.mask.text(problems[i]))
	}
	p.state.Problems = problems
}
