package spider

import (
	"cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/store/ledger"
)

// applyDeletions removes what the batch says is gone, and records what the source now lists.
func (in *ingest) applyDeletions(b *batch.Batch) error {
	if in.aliased = nil; in.kind.LooseIDs && len(b.Entries) == 0 && in.hasLapsed() {
		return nil // the feed has yet to show that it is the same blog
	}
	// A feed that lists nothing is more often broken for a while than emptied.
	listsAll := !b.Partial && !b.CutOff && (b.Snapshot || in.kind.LooseIDs && len(in.listed) > 0)
	for _, id := range b.Drafts { // a draft may return with the dates that it had
		if key, ok := in.meant(id); ok && !in.listed[key] {
			if err := in.remove(key, false); err != nil {
				return err
			}
		}
	}
	for _, id := range b.Kept {
		for _, key := range in.keysOf(keyOfID(id)) {
			if r := in.ledger.Posts[key]; r != nil {
				in.listed[key], r.Position = true, max(r.Position, 1)
			}
		}
	}
	for _, id := range b.Deleted {
		if key, ok := in.meant(id); ok {
			// A cache may yet serve an old copy of a feed. The other kinds have the last word.
			if err := in.remove(key, in.kind.LooseIDs); err != nil {
				return err
			}
		}
	}
	undated := undatedTitles(b)
	for key, r := range in.ledger.Posts {
		if in.listed[key] || !listsAll && !b.Snapshot {
			continue
		}
		if listsAll {
			r.Position = 0
		}
		if b.Snapshot && (in.stored[key] != nil || r.Status == ledger.Dropped && r.Bin != nil) && !in.outlastsSnapshot(key, undated) {
			if err := in.remove(key, false); err != nil {
				return err
			}
		}
	}
	in.ledger.Read = in.ledger.Read || !b.Partial
	return nil
}

func keyOfID(id string) atomstore.EntryKey { return atomstore.KeyOfEntry(clean.Line(id)) }

// meant returns the post that the source means by an id, if there is just one.
func (in *ingest) meant(id string) (key atomstore.EntryKey, ok bool) {
	keys := in.keysOf(keyOfID(id))
	return keys[0], len(keys) == 1 && in.ledger.Posts[keys[0]] != nil
}

// remove deletes for good what the source itself has deleted, from the store or from the bin.
// If it is to stay deleted, it returns only with a later date.
func (in *ingest) remove(key atomstore.EntryKey, stayDeleted bool) error {
	r := in.ledger.Of(key)
	r.Position, in.listed[key] = 0, false
	if isFinal(r) {
		return nil
	}
	traits, updated := r.Traits, r.Date
	if row := in.stored[key]; row != nil {
		traits, updated = in.ledger.Traits(row), max(updated, row.Place().Unix())
	}
	if r.Set(ledger.Deleted, in.toRemember(traits)); stayDeleted {
		if old := in.read(key); old != nil {
			updated = max(updated, old.Updated.Unix())
		}
		r.Updated = updated
	}
	return cmp.Or(in.ledger.Discard(in.change, key), in.unstore(key))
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
