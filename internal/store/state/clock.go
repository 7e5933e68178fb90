package state

import (
	"cmp"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// After a step back of less than smallStep, it does less harm to wait for the clock than to move posts.
const smallStep = 24 * time.Hour

// IsBehind reports whether a reading of the machine's clock is not to be believed. Two runs outvote
// one, so it must be earlier than both of the last two, or only a little earlier than the last.
func (s *Sources) IsBehind(now time.Time) bool {
	return now.Before(cmp.Or(s.Floor, s.Clock)) || now.Before(s.Clock) && s.Clock.Sub(now) < smallStep
}

// Believed returns now, or if that is behind, the time of the last run.
func Believed(store *atomstore.Store, now time.Time) (time.Time, error) {
	s, err := ViewSources(store)
	if s.IsBehind(now) {
		now = s.Clock
	}
	return now, Tolerate(err)
}
