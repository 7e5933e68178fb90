package running

import (
	"fmt"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// clockSlack allows for feeds whose dates run ahead.
const clockSlack = 30 * 24 * time.Hour

// checkClock refuses a time that cannot be right. With force the stored posts are no witnesses.
func checkClock(p *planet.Planet, force bool) error {
	now := p.Now()
	// A clock that has lost its battery starts in 1970, 1980, 2000 or the year in which its board was made.
	if now.Year() <= 2000 || p.MachineClock && now.Year() < 2025 {
		return fmt.Errorf("the clock says %s, which cannot be right, so nothing is done\nhint: set the clock", now.Format(time.DateOnly))
	}
	states, err := state.ViewSources(p.Store)
	if err != nil || force {
		return state.Tolerate(err)
	}
	var dates []time.Time
	for _, s := range states.ByAddress {
		if !s.Dated.IsZero() && !s.Left {
			dates = append(dates, s.Dated)
		}
	}
	if slices.SortFunc(dates, time.Time.Compare); len(dates) == 0 || dates[(len(dates)-1)/2].Sub(now) < clockSlack {
		return nil
	}
	return fmt.Errorf("the clock says %s, but the feeds have long had posts of %s and later, so nothing is done\nhint: set the clock, or if it is right, run once with --force",
		now.Format(time.DateOnly), dates[(len(dates)-1)/2].Format(time.DateOnly))
}
