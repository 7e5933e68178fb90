package catalog

import (
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Digest sums up what Load would find of sources in the store, without reading an index.
// It leaves out what changes with every fetch.
func Digest(w *atomstore.Writer, sources []Settings) (digest.Sum, error) {
	if err := w.Commit(); err != nil { // the sums of any index that was rebuilt
		return 0, err
	}
	sum, err := state.Digest(w.Store, state.SumsFile)
	if err != nil {
		return 0, err
	}
	folders, err := w.Sources()
	if err != nil {
		return 0, err
	}
	states, err := state.ViewSources(w.Store)
	if state.Tolerate(err) != nil {
		return 0, err
	}
	for _, s := range sources {
		sum = sum.Add(uint64(digest.Fields(new(states.Of(s.Address).Lasting())))).Text(s.Timezone.String())
	}
	return sum.Add(uint64(digest.Fields(&folders))).Add(uint64(digest.Of(sources))), nil
}

// HoldsUntil returns limit, or the earlier moment at which the clock alone changes a source's health.
func (c *Catalog) HoldsUntil(now, limit time.Time) time.Time {
	for _, s := range c.Sources {
		for _, change := range s.State.HealthChanges(s.LastPost, s.ActivityThreshold) {
			if !change.Before(now) && change.Before(limit) {
				limit = change
			}
		}
	}
	return limit
}
