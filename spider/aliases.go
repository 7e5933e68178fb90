package spider

import (
	"cmp"
	"fmt"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// An adoption has taken over what was stored under one of a source's other addresses, before the
// operator said that they are one source.
type adoption struct {
	address string
	removal *atomstore.Change
}

// adoptAliases takes over the posts and records of the source's other addresses.
func (in *ingest) adoptAliases() error {
	for _, alias := range in.source.Aliases {
		key := atomstore.KeyOfSource(alias)
		if !in.store.Has(key) {
			continue
		}
		theirs, err := ledger.Open(in.store.Store, key)
		rows, indexErr := index.Of(in.store.Store).Rows(key)
		if err := cmp.Or(state.Tolerate(err), indexErr); err != nil {
			return storeError{err}
		}
		theirs.Align(rows)
		if err := in.adopt(theirs, rows); err != nil {
			return err
		}
		removal := in.store.Change(key)
		removal.Drop()
		if err := theirs.Delete(removal); err != nil {
			return storeError{err}
		}
		in.adoptions = append(in.adoptions, adoption{alias, removal})
	}
	return nil
}

func (in *ingest) adopt(theirs *ledger.Ledger, rows []index.Row) error {
	posts, keys := theirs.Known(rows)
	own, ownKeys := in.ledger.Known(in.sortedRows())
	entries := make([]match.Entry, len(posts))
	for i, post := range posts {
		entries[i] = match.Entry{Traits: post.Traits, Key: post.IDs[1], Is: match.None}
	}
	var is []int
	if in.kind.LooseIDs {
		is = match.Pair(entries, own, true).Is
	}
	for _, r := range in.ledger.Posts { // theirs is the later listing
		r.Position = 0
	}
	for i, key := range keys {
		r, as := theirs.Posts[key], atomstore.EntryKey(posts[i].IDs[1])
		ownKey, mine := key, in.ledger.Posts[key]
		if is != nil && is[i] != match.None {
			ownKey, mine = ownKeys[is[i]], in.ledger.Posts[ownKeys[is[i]]]
		} else if is != nil {
			mine = nil
		}
		if mine != nil && r.Status.IsStored() && lacksCopy(mine) {
			if err := in.ledger.Discard(in.change, ownKey); err != nil {
				return storeError{err}
			}
			delete(in.ledger.Posts, ownKey)
			mine = nil
		}
		if mine == nil {
			if err := in.adoptPost(theirs, key, as); err != nil {
				return err
			}
			continue
		}
		if isFinal(r) && in.stored[ownKey] == nil && mine.Bin == nil {
			*mine = *r
		}
		if mine.Position, mine.ListedAs = r.Position, as; as == ownKey {
			mine.ListedAs = 0
		}
	}
	return nil
}

// lacksCopy reports whether a post is not stored, though nobody has decided against it.
func lacksCopy(r *ledger.Record) bool {
	return r.Status == ledger.Held || r.Status == ledger.Lost || r.Status == ledger.Unusable
}

// adoptPost copies a post that the source does not have, wherever it is.
func (in *ingest) adoptPost(theirs *ledger.Ledger, key, listedAs atomstore.EntryKey) (err error) {
	r := *theirs.Posts[key]
	var e *atomstore.Entry
	switch {
	case r.Status.IsStored():
		if e, err = in.store.Read(theirs.Source, key); err != nil {
			return fmt.Errorf("%w\nhint: run vesper verify --repair", err)
		}
	case r.Bin != nil:
		e, _ = theirs.ReadBin(key) // a damaged one is not taken over
	}
	if r.Digest = ""; e == nil {
		for ; in.ledger.Posts[key] != nil; key++ { // another post has had the id
			r.ListedAs = listedAs
		}
		r.Bin, in.ledger.Posts[key] = nil, &r
		return nil
	}
	it := &item{Entry: e, listedAs: key}
	if in.giveKey(it, false); it.key != listedAs {
		r.ListedAs = listedAs
	}
	e.Source.Address, in.ledger.Posts[it.key] = in.source.Address, &r
	if r.Status.IsStored() {
		err = in.keep(e, nil)
	} else {
		reason := r.Reason
		_, err = in.ledger.PutInBin(in.change, e, r.Status, *r.Bin)
		r.Reason = reason
	}
	if err != nil {
		return storeError{err}
	}
	return nil
}
