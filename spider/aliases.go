package spider

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/store/bin"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// An adoption takes over what was stored under one of a source's other addresses, before the
// operator said that they are one source.
type adoption struct {
	address string
	key     atomstore.SourceKey
	// entries are those that the source does not list.
	entries []*atomstore.Entry
	// removal is set once nothing under the address is needed any more.
	removal *atomstore.Change
}

// adoptAliases starts the adoptions, and returns the entries to add to those that the source lists.
func (in *ingest) adoptAliases(listed []*atomstore.Entry) (adopted []*atomstore.Entry, err error) {
	for _, alias := range in.source.Aliases {
		a := &adoption{address: alias, key: atomstore.KeyOfSource(alias)}
		if !in.store.Has(a.key) {
			continue
		}
		for e, err := range in.store.Entries(a.key) {
			if err != nil {
				return nil, fmt.Errorf("%w\nhint: run vesper verify --repair", err)
			}
			same := func(other *atomstore.Entry) bool {
				return clean.Line(other.ID) == e.ID || other.ID == "" && other.Link() == e.Link() && other.Headline() == e.Headline()
			}
			if !slices.ContainsFunc(listed, same) {
				a.entries = append(a.entries, e)
			}
		}
		ledger, err := state.ReadLedger(in.store.Store, a.key)
		if state.Tolerate(err) != nil {
			return nil, storeError{err}
		}
		for key, stone := range ledger.Tombstones {
			in.ledger.Bury(key, stone)
		}
		in.adoptions, adopted = append(in.adoptions, a), append(adopted, a.entries...)
	}
	return adopted, nil
}

// adopted returns the entry that an item is made from, if that was stored under an alias.
func (in *ingest) adopted(it *item) *atomstore.Entry {
	for _, a := range in.adoptions {
		if i := slices.IndexFunc(a.entries, func(e *atomstore.Entry) bool { return e.ID == it.ID }); i >= 0 {
			return a.entries[i]
		}
	}
	return nil
}

// endAdoptions moves the aliases' bins into the source's, and stages the removal of the rest.
// After a filter has crashed some entries have not been taken over, so the next run starts again.
func (in *ingest) endAdoptions() error {
	if in.crashes > 0 {
		return nil
	}
	own := in.departures.bin
	for _, a := range in.adoptions {
		theirs, err := bin.Open(in.store.Store, a.key)
		if err != nil {
			return err
		}
		for key, item := range theirs.Items {
			_, binned := own.Items[key]
			if e, err := theirs.Read(key); err == nil && !binned && in.stored[key] == nil && !in.touched(key) {
				e.Source.Address, own.Address = in.source.Address, in.source.Address
				if err := own.Add(in.change, e, item); err != nil {
					return err
				}
			}
		}
		a.removal = in.store.Change(a.key)
		a.removal.Drop()
		if err := errors.Join(theirs.Empty(a.removal), a.removal.SetState(state.LedgerFile(a.key), nil)); err != nil {
			return err
		}
	}
	return nil
}
