package spider

import (
	"errors"
	"net/http"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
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
var errGone = errors.New("gone")

// A partialError is a failure after which asking again is no burden on a server that is down:
// a broken filter, or some documents of a registry.
type partialError struct{ error }

// judge records how a reading went, and reports what has changed for the worse.
func (st *staged) judge(r *Reading, before state.Source, now time.Time, err error) {
	s := &st.state
	s.LastAttempt, s.RetryAfter = now, time.Time{}
	if err == nil {
		st.succeed(now)
	} else {
		st.fail(r, now, err)
	}
	if s.Error != "" && (before.Error == "" || s.Gone && !before.Gone) {
		st.report.news(st.address, s.Error)
	}
	if s.Was != nil && s.Was != before.Was {
		st.report.news(st.address, s.Was.Notice())
	}
	// A feed that is always a little broken would otherwise write to its operator on every change.
	if len(before.Problems) == 0 {
		for _, problem := range s.Problems {
			st.report.news(st.address, problem)
		}
	}
}

func (st *staged) succeed(now time.Time) {
	s := &st.state
	s.Error, s.FailingSince, s.Failures, s.Gone = "", time.Time{}, 0, false
	if s.LastSuccess = now; s.FirstSuccess.IsZero() {
		s.FirstSuccess = now
	}
	if st.report.Added+st.report.Edited+st.report.Deleted > 0 {
		st.report.Changed++
	} else {
		st.report.Unchanged++
	}
}

func (st *staged) fail(r *Reading, now time.Time, err error) {
	s := &st.state
	if s.Error == "" {
		s.FailingSince = now
	}
	s.Error, s.Gone = clean.Line(r.mask.text(err.Error())), errors.Is(err, errGone)
	s.Failures++
	st.report.Failed++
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
