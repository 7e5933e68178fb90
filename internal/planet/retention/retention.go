// Package retention decides what becomes of a post after it is stored: the bin, expunging, erasing,
// and checking the store. Start with [Keeper]. Its methods that take a Writer need the store's lock.
package retention

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A Keeper looks after one store, as one reading of a config has it.
type Keeper struct {
	Store  *atomstore.Store
	Config *config.Config
	// Files are the config's. A line of erasure goes to the first.
	Files  []string
	Now    func() time.Time
	Logger *slog.Logger

	// Sources returns those of the config and its reading lists, and Catalog what the planet shows.
	Sources func() ([]config.Source, error)
	Catalog func(context.Context) (*catalog.Catalog, error)
	// Filters returns the fingerprint of a source's filters, and a function that applies them.
	Filters func(config.Source) (string, Filter)
	// InLapse reports whether a place lies in a time in which the source was a stranger's.
	InLapse func(*config.Source, time.Time) bool
	// Unsubscribe, unless nil, ends the XMPP subscriptions of all sources but those that stay.
	Unsubscribe func(ctx context.Context, w *atomstore.Writer, stay []config.Source) error

	// reviewed says that Tend has gone through the bin, and EmptyBin has yet to.
	reviewed bool
}

// A Filter returns the entry to keep, or nil to drop it.
type Filter = func(context.Context, *atomstore.Entry) (*atomstore.Entry, error)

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
