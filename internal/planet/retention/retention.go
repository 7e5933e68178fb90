// Package retention decides what becomes of a post after it is stored: the bin, expunging, erasing,
// and checking the store. Start with [Keeper]. Its methods that take a Writer need the store's lock.
package retention

import (
	"cmp"
	"context"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider"
)

// A Keeper looks after a planet's store, for the length of one run or command.
type Keeper struct {
	*planet.Planet

	// reviewed says that Tend has gone through the bin, and EmptyBin has yet to.
	reviewed bool
}

// NewKeeper returns the keeper of a planet's store.
func NewKeeper(p *planet.Planet) *Keeper { return &Keeper{Planet: p} }

// unsubscribe ends the XMPP subscriptions of all sources but those that stay, as a run does that polls nothing.
func (k *Keeper) unsubscribe(ctx context.Context, w *atomstore.Writer, stay []config.Source) error {
	_, err := k.Spider.Run(ctx, w, k.SpiderSources(stay), spider.Pass{Only: func(string) bool { return false }})
	return err
}

const day = 24 * time.Hour

func (k *Keeper) now() time.Time { return k.Now().UTC().Truncate(time.Second) }

func (k *Keeper) zone() *time.Location { return cmp.Or(k.Config.Planet.Timezone, time.UTC) }

// cameAfterRetirement reports whether a source's post with this place is hidden for being too late.
// Such posts do not count among its newest, or spam would push the real ones into the bin.
func (k *Keeper) cameAfterRetirement(s *config.Source, place time.Time) bool {
	end := s.Retired.End(k.zone())
	return !end.IsZero() && place.Unix() > end.Unix() || k.InLapse(s, place)
}

// byKey returns the sources by every key under which they may be stored.
func byKey(sources []config.Source) map[atomstore.SourceKey]*config.Source {
	keys := make(map[atomstore.SourceKey]*config.Source, len(sources))
	for i, s := range sources {
		for _, address := range append(s.Addresses(), s.Address) {
			keys[atomstore.KeyOfSource(address)] = &sources[i]
		}
	}
	return keys
}

// knownSources returns the address of every source that the store has entries, state or a bin of.
// It is "" where the state is lost.
func knownSources(store *atomstore.Store, states *state.Sources) (map[atomstore.SourceKey]string, error) {
	keys, err := store.Sources()
	binned, binErr := ledger.InBin(store)
	addresses := make(map[atomstore.SourceKey]string, len(keys))
	for _, key := range append(keys, binned...) {
		addresses[key] = ""
	}
	for address := range states.ByAddress {
		addresses[atomstore.KeyOfSource(address)] = address
	}
	return addresses, cmp.Or(err, binErr)
}
