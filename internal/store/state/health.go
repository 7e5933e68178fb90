package state

import (
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/problem"
)

// Health is a source's state in a word.
type Health string

// The values of Health.
const (
	OK        Health = "ok"
	Failing   Health = "failing"
	Gone      Health = "gone"
	Moved     Health = "moved"
	Inactive  Health = "inactive"
	New       Health = "new"
	Suspected Health = "suspect"
	Retired   Health = "retired"
)

// A change of identity is flagged for this long: enough for an operator who looks once a season.
const flagIdentityFor = 90 * 24 * time.Hour

// Health returns the source's state, and what there is to say of it. A source is inactive when
// lastPost is more than inactiveDays ago; zero days means never.
func (s *Source) Health(now, lastPost time.Time, inactiveDays int) (Health, problem.Problem) {
	limit := s.inactiveAfter(lastPost, inactiveDays)
	inactive := s.Kind.Traits().Posts && inactiveDays > 0 && !limit.IsZero() && now.After(limit)

	health, notes := OK, problem.Problem(nil)
	switch {
	case s.Suspect != nil:
		return Suspected, heldBack.Because(s.Coded(s.Suspect.Reason))
	case s.Gone:
		health, notes = Gone, s.Coded(s.Error)
	case s.Error != "":
		health, notes = Failing, s.Coded(s.Error)
	case s.LastSuccess.IsZero():
		return New, s.Coded(s.Postponed)
	case s.Moved:
		health, notes = Moved, problem.New("moved", "moved to %s", s.Location)
	case inactive:
		health = Inactive
	}
	if s.Error == "" || !strings.HasSuffix(s.Postponed, s.Error) {
		notes = notes.And(s.Coded(s.Postponed))
	}
	if inactive && s.Error == "" {
		notes = notes.And(problem.New("inactive", "no activity in %d days", inactiveDays))
	}
	if s.Was != nil && now.Sub(s.Was.Until) < flagIdentityFor {
		notes = notes.And(s.Was.Notice())
	}
	for _, message := range s.Problems {
		notes = notes.And(s.Coded(message))
	}
	return health, notes
}

// inactiveAfter returns zero if the source has neither a post nor been read.
func (s *Source) inactiveAfter(lastPost time.Time, days int) time.Time {
	if lastPost.IsZero() {
		lastPost = s.FirstSuccess
	}
	if lastPost.IsZero() {
		return lastPost
	}
	return lastPost.UTC().AddDate(0, 0, days)
}

// Notice says that the feed is no longer what it was.
func (id *Identity) Notice() problem.Problem {
	return problem.New("changed", "title and site both changed, as when a domain lapses: it was %q at %s", id.Title, id.Link)
}
