package spider

import (
	"iter"
	"maps"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// applyDeletions removes what the batch says is gone, and records what the source now lists.
func (in *ingest) applyDeletions(b *batch.Batch) error {
	if err := in.withdraw(b.Drafts); err != nil {
		return err
	}
	// A feed that lists nothing is more often broken for a while than emptied.
	if b.Partial || b.CutOff || !b.Snapshot && (!in.kind.LooseIDs || len(in.listed) == 0) {
		in.keepListings(maps.Keys(in.ledger.Listed))
	}
	in.keepListings(keysOf(b.Kept))
	err := in.delete(b)
	in.noteUnlisted()
	in.ledger.Listed = in.listed
	return err
}

// keepListings counts entries as still listed, though the batch does not hold them.
func (in *ingest) keepListings(keys iter.Seq[atomstore.EntryKey]) {
	for key := range keys {
		if _, ok := in.listed[key]; !ok {
			in.listed[key] = in.ledger.Listed[key]
		}
	}
}

func keysOf(ids []string) iter.Seq[atomstore.EntryKey] {
	return func(yield func(atomstore.EntryKey) bool) {
		for _, id := range ids {
			if !yield(atomstore.KeyOfEntry(clean.Line(id))) {
				return
			}
		}
	}
}

// withdraw removes the posts that are drafts again, unless the batch has a published version too.
// They get no tombstone, since they may return with the dates that they had.
func (in *ingest) withdraw(drafts []string) error {
	for listedAs := range keysOf(drafts) {
		if _, published := in.listed[listedAs]; published {
			continue
		}
		if err := in.remove(in.storedAs(listedAs)); err != nil {
			return err
		}
		delete(in.ledger.Listed, listedAs)
	}
	return nil
}

// delete removes what the source has deleted, and what is absent from a snapshot.
func (in *ingest) delete(b *batch.Batch) error {
	for listedAs := range keysOf(b.Deleted) {
		key := in.storedAs(listedAs)
		delete(in.listed, listedAs)
		// A cache may yet serve an old copy of a feed. The other kinds have the last word.
		if row := in.stored[key]; row != nil && in.kind.LooseIDs {
			stone := state.Tombstone{Link: row.Link(), Title: row.Headline(), Updated: row.Place()}
			if old, err := in.store.Read(in.key, key); err == nil {
				stone.Updated = old.Updated
			}
			in.ledger.Bury(listedAs, stone)
		}
		if err := in.remove(key); err != nil {
			return err
		}
	}
	if !b.Snapshot {
		return nil
	}
	listed, undated := state.StoredKeys(in.listed), undatedTitles(b)
	for key, row := range in.stored {
		post := in.kind.EventsOnly && !row.Marks.Has(atomstore.CalendarOnly)
		if listed[key] || post || in.kind.UpcomingOnly && in.outlastsPage(row, undated) {
			continue
		}
		if err := in.remove(key); err != nil {
			return err
		}
	}
	return in.removeUnlistedFromBin(listed)
}

// unstore deletes an entry from the store, and counts that.
func (in *ingest) unstore(key atomstore.EntryKey) error {
	found, err := in.change.Delete(key)
	if found && in.stored[key] != nil {
		in.count(key, &in.report.Deleted)
	} else if found { // added earlier in this batch
		in.count(key, nil)
	}
	return err
}
