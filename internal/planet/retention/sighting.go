package retention

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/parallel"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A stock is all that the store has of one source, which need not be in the config.
type stock struct {
	key     atomstore.SourceKey
	address string // "" if it is not known
	rows    []index.Row
	ledger  *ledger.Ledger
	// damage is set if the ledger could not be read.
	damage error
}

func readStock(store *atomstore.Store, indexes index.Reader, key atomstore.SourceKey, address string) (s *stock, err error) {
	s = &stock{key: key, address: address}
	s.ledger, s.damage = ledger.Open(store, key)
	if s.rows, err = indexes.Rows(key); s.address == "" {
		s.address = s.ledger.Address
	}
	if s.address == "" && len(s.rows) > 0 {
		if e, err := store.Read(key, s.rows[0].Key); err == nil {
			s.address = e.Source.Address
		}
	}
	s.ledger.Align(s.rows)
	return s, cmp.Or(err, state.Tolerate(s.damage))
}

// A stockList has every source of the store, in the order of their keys.
type stockList []*stock

// Rows implements index.Reader.
func (l stockList) Rows(key atomstore.SourceKey) ([]index.Row, error) {
	i, found := slices.BinarySearchFunc(l, key, func(s *stock, key atomstore.SourceKey) int { return cmp.Compare(s.key, key) })
	if !found {
		return nil, nil
	}
	return slices.Clone(l[i].rows), nil
}

// readStocks reads every index and ledger, and finds the files in the bin that have lost their records.
func (k *Keeper) readStocks(ctx context.Context, store *atomstore.Store) (stockList, error) {
	states, err := state.ViewSources(store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	addresses, err := knownSources(store, states)
	if err != nil {
		return nil, err
	}
	keys := slices.Sorted(maps.Keys(addresses))
	stocks := make([]*stock, len(keys))
	return stocks, parallel.Each(ctx, len(keys), func(i int) (err error) {
		if stocks[i], err = readStock(store, index.Of(store), keys[i], addresses[keys[i]]); err != nil {
			return err
		}
		return stocks[i].recoverBin(k.now())
	})
}

func (s *stock) recoverBin(now time.Time) error {
	err := s.ledger.RecoverBin(now)
	s.ledger.Align(s.rows)
	return err
}

func (s *stock) shown() string { return cmp.Or(s.address, string(s.key)) }

// A sighting is a post that the store knows. Just one of row and record is set: the first if it is stored.
type sighting struct {
	*stock
	entry  atomstore.EntryKey
	row    *index.Row
	record *ledger.Record
}

// sightings yields the source's posts, the stored ones first.
func (s *stock) sightings(yield func(sighting) bool) {
	for i := range s.rows {
		if !yield(sighting{stock: s, entry: s.rows[i].Key, row: &s.rows[i]}) {
			return
		}
	}
	for _, key := range s.ledger.Keys(func(r *ledger.Record) bool { return !r.Status.IsStored() }) {
		if !yield(sighting{stock: s, entry: key, record: s.ledger.Posts[key]}) {
			return
		}
	}
}

func allSightings(stocks []*stock) iter.Seq[sighting] {
	return func(yield func(sighting) bool) {
		for _, s := range stocks {
			for post := range s.sightings {
				if !yield(post) {
					return
				}
			}
		}
	}
}

// hasEntry reports whether the post's file is there, among the entries or in the bin.
func (s sighting) hasEntry() bool { return s.row != nil || s.record.Bin != nil }

func (s sighting) isErased() bool { return s.row == nil && s.record.Status == ledger.Erased }

func (s sighting) post() ledger.Post {
	if s.row == nil {
		return ledger.Post{Key: s.entry, ListedAs: s.record.ListedAs, Link: s.record.Link, Title: s.record.Title, Traits: s.record.Traits}
	}
	post := ledger.OfRow(s.row)
	post.Traits, post.ListedAs = s.ledger.Traits(s.row), s.ledger.Of(s.entry).ListedAs
	return post
}

func (s sighting) subject() match.Subject {
	if s.row != nil {
		return s.row.Subject()
	}
	return match.Subject{Key: uint64(s.entry), Keys: s.record.Traits.Keys, Page: s.record.Traits.Page}
}

// name returns the post's catalog.Item.Name.
func (s sighting) name() string { return catalog.NameOf(s.key, s.entry) }
