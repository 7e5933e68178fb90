package spider

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/sanitize"
)

const (
	// A source is tried on every run until it has failed this often in a row. The wait then
	// starts at firstBackoff and doubles.
	failuresBeforeBackoff = 3
	firstBackoff          = 30 * time.Minute
	maxBackoff            = 24 * time.Hour
	// maxRetryAfter keeps one mistyped header from silencing a source for years.
	maxRetryAfter = 7 * 24 * time.Hour
	// fullFetchEvery guards against servers whose validators do not change with the feed.
	fullFetchEvery = 7 * 24 * time.Hour
)

// errGone is the error of a source that says it will not come back.
var errGone = problem.Errorf("gone", "gone")

// A partialError is a failure after which asking again is no burden on a server that is down:
// a broken filter, or some documents of a registry.
type partialError struct{ error }

func (e partialError) Problem() problem.Problem { return problem.Of(e.error) }

// judge records how a reading went. It reports what has changed for the worse, but for failures:
// those are told together, by reportFailures.
func (st *staged) judge(r *Reading, before state.Source, now time.Time, err error) {
	s := &st.state
	defer s.PruneCodes()
	s.Postponed, s.Left = "", false
	for _, t := range [...]*time.Time{&s.FirstSuccess, &s.LastSuccess, &s.FailingSince, &s.Told, &s.LastFailure, &s.LastProblem, &s.FirstAttempt, &s.Dated} {
		*t = earlier(*t, now) // a clock that was ahead may have set it
	}
	if pause, ok := errors.AsType[*fetch.Pause](err); ok {
		s.Contact, s.Postponed, st.failure = before.Contact, s.Say(pause.Problem()), &failure{st.address, pause.Host, true}
		st.report.Waiting++
		return
	}
	if err != nil && s.Current != before.Current { // the new address has yet to be read
		s.Settings = ""
	}
	s.LastAttempt, s.RetryAfter = now, time.Time{}
	if err == nil {
		st.succeed(r, now)
	} else {
		st.fail(r, now, err)
	}
	if s.Gone && !before.Gone {
		s.Told = time.Time{}
	}
	if s.Was != nil && s.Was != before.Was {
		st.report.news(s.Shown(st.address), s.Was.Notice().Error())
	}
	// A feed that is always a little broken would otherwise write to its operator on every change.
	if len(before.Problems) == 0 && s.LastProblem.IsZero() {
		for _, message := range s.Problems {
			st.report.news(s.Shown(st.address), message)
		}
	}
	if len(s.Problems) > 0 {
		s.LastProblem = now
	} else if now.Sub(s.LastProblem) > quietPeriod {
		s.LastProblem = time.Time{}
	}
}

func (st *staged) succeed(r *Reading, now time.Time) {
	s := &st.state
	s.Error, s.FailingSince, s.Failures, s.Gone = "", time.Time{}, 0, false
	if now.Sub(s.LastFailure) > quietPeriod {
		s.Told, s.LastFailure = time.Time{}, time.Time{}
	}
	if !s.FirstAttempt.IsZero() && now.Sub(s.FirstAttempt) >= lapsePeriod && s.Suspect == nil {
		st.report.news(s.Shown(st.address), fmt.Sprintf("works for the first time, after failing since %s, and calls itself %.80q\nhint: if that is not the blog that was meant, run vesper remove %s",
			s.FirstAttempt.Format(time.DateOnly), sanitize.Text(s.Feed.Title.HTML), address.ForShell(s.Shown(st.address))))
	}
	if s.LastSuccess, s.FirstAttempt = now, (time.Time{}); s.FirstSuccess.IsZero() {
		s.FirstSuccess, s.FoundMoved = now, s.Moved
	}
	if st.parked {
		noteLapse(s, now)
	} else if s.Suspect == nil && !r.pushed { // a push lists too little to show whose the feed is
		s.Lapse = nil
	}
	switch {
	case s.Suspect != nil:
		st.report.Failed++
	case st.report.Added+st.report.Edited+st.report.Deleted > 0:
		st.report.Changed++
	default:
		st.report.Unchanged++
	}
}

func (st *staged) fail(r *Reading, now time.Time, err error) {
	s := &st.state
	if s.Error == "" {
		s.FailingSince = now
	}
	s.Error, s.Gone = s.Say(r.storable(problem.Of(err))), errors.Is(err, errGone)
	s.Failures, s.LastFailure = s.Failures+1, now
	if s.FirstSuccess.IsZero() {
		s.FirstAttempt = cmp.Or(s.FirstAttempt, now)
	}
	if isLapse(err) {
		noteLapse(s, now)
	}
	st.report.Failed++
	st.failure = &failure{address: st.address, host: fetch.Overloaded(err, r.host)}
	if status, ok := errors.AsType[*fetch.StatusError](err); ok {
		s.Gone = status.Code == http.StatusGone
		if status.RetryAfter > 0 {
			s.RetryAfter = now.Add(min(status.RetryAfter, maxRetryAfter))
		}
	}
	var wait time.Duration
	switch _, partial := errors.AsType[partialError](err); {
	case partial || !address.IsWeb(r.source.url()) || s.Kind.Traits().NoBackoff:
	case s.Gone:
		wait = maxBackoff
	case s.Failures >= failuresBeforeBackoff:
		wait = min(firstBackoff<<min(s.Failures-failuresBeforeBackoff, 10), maxBackoff)
	}
	s.WaitUntil = waitUntil(now, wait)
}
