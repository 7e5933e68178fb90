package spider

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/sanitize"
)

// buried reports whether an entry was deleted, expunged or erased, and has no right to return.
func (in *ingest) buried(it *item) bool {
	if in.isErased(it) {
		return true
	}
	if in.blacklisted != nil && in.stored[it.key] == nil && in.blacklisted(it.ID, sanitize.URL(it.Link(), ""), it.Headline()) {
		return true
	}
	if len(in.ledger.Tombstones) == 0 || in.stored[it.key] != nil {
		return false
	}
	if _, binned := in.binned(it); binned {
		return false
	}
	stone, ok := in.ledger.Tombstones[it.listedAs]
	if !ok {
		return in.wasExpunged(it)
	}
	if stone.Expunged || !it.Updated.After(stone.Updated) && !it.Published.After(stone.Updated) {
		return true
	}
	delete(in.ledger.Tombstones, it.listedAs)
	return false
}

// wasExpunged recognizes an expunged entry that has a new id.
func (in *ingest) wasExpunged(it *item) bool {
	if in.expunged == nil {
		in.expunged = map[atomstore.Likeness]bool{}
		for _, stone := range in.ledger.Tombstones {
			if stone.Expunged && stone.Link != "" {
				in.expunged[atomstore.LikenessOf("", stone.Link, stone.Title)] = true
			}
		}
	}
	return in.expunged[atomstore.LikenessOf("", sanitize.URL(it.Link(), ""), it.Headline())]
}
