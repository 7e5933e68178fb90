package catalog

import "time"

// The values of Settings.PostPages that give pages.
const (
	PagesForGone = "gone"
	PagesForAll  = "all"
)

// deadAfter is how many days a source must have failed to count as dead. An outage, or a
// certificate that ran out during a holiday, is over long before.
const deadAfter = 90

// isDead reports whether the source's site is taken to be gone, or to be a stranger's. The clock
// changes the answer only at midnight in the zone of now, when the site is built in any case.
func (s *Source) isDead(now time.Time) bool {
	year, month, day := now.Date()
	limit := time.Date(year, month, day-deadAfter, 0, 0, 0, 0, now.Location())
	return s.Disowned() || s.State.Gone || !s.State.FailingSince.IsZero() && s.State.FailingSince.Before(limit)
}
