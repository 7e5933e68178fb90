package catalog

import (
	"cmp"
	"time"
)

// The values of Settings.PostPages that give pages.
const (
	PagesForGone = "gone"
	PagesForAll  = "all"
)

// deadAfter is how many days a source must have failed to count as dead. An outage, or a
// certificate that ran out during a holiday, is over long before.
const deadAfter = 90

// goneSince returns when the source's site came to be taken as gone, or zero if it is not. The clock
// changes the answer only at midnight in the zone of now, when the site is built in any case.
func (s *Source) goneSince(now time.Time) time.Time {
	year, month, day := now.Date()
	switch since := s.State.FailingSince; {
	case s.State.Gone:
		return cmp.Or(since, now)
	case !since.IsZero() && since.Before(time.Date(year, month, day-deadAfter, 0, 0, 0, 0, now.Location())):
		return since.AddDate(0, 0, deadAfter)
	}
	return time.Time{}
}

// IsStale reports whether an event that starts at some time is left out because its source was gone
// by then: nobody is left to say that it is off. It is shown again once the source answers.
func (s *Source) IsStale(start time.Time) bool {
	return !s.GoneSince.IsZero() && start.After(s.GoneSince)
}
