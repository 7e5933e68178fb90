package planet

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/arrival"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/trace"
)

func (p *Planet) erasedInConfig() trace.Erased {
	var marks []trace.Mark
	for _, line := range p.Config.Planet.Hide {
		marks = append(marks, trace.ParseLine(line)...)
	}
	return trace.Erased(nil).With(marks)
}

// applyErasures purges the store if the config or the state has marks that it has not been cleared
// of. So a post stays erased when the store is lost or restored, and under a second config.
func (p *Planet) applyErasures(w *atomstore.Writer, u *upkeep, force bool) error {
	stored, err := trace.ReadErased(w.Store)
	if state.Tolerate(err) != nil {
		return err
	}
	erased := stored.With(p.erasedInConfig())
	if len(erased) == 0 && err == nil {
		return nil
	}
	sum := atomstore.KeyOfEntry(erased.Line()).String()
	if !force && sum == u.Erased && len(erased) == len(stored) && err == nil {
		return nil
	}
	u.Erased = sum
	return purge(w, erased)
}

// purge deletes every word of the erased posts from the store, and saves their marks, in one commit.
func purge(w *atomstore.Writer, erased trace.Erased) error {
	addresses, err := storedSources(w.Store)
	if err != nil {
		return err
	}
	all, err := newStoreEdit(w)
	if err != nil {
		return err
	}
	for key, address := range addresses {
		s, err := all.source(key, address)
		if err == nil {
			err = s.purge(erased)
		}
		if err != nil {
			return err
		}
	}
	change := all.stateChange()
	if err := state.Update(w.Store, change, trace.ErasedFile, &erased); err != nil {
		return err
	}
	if err := purgeBlacklist(w.Store, change, erased); err != nil {
		return err
	}
	// Nobody can tell which titles a damaged state file holds.
	if err := discardDamaged(w.Store, change, func(name string) bool { return len(all.nameless) > 0 && strings.HasSuffix(name, ".json.bad") }); err != nil {
		return err
	}
	return all.commit()
}

func (s *sourceEdit) purge(erased trace.Erased) error {
	keys, known := map[atomstore.EntryKey]bool{}, s.all.states.ByAddress[s.address]
	isErased := func(post trace.Post) bool {
		if post.Source = s.key; !keys[post.Key] && !erased.Has(post) {
			return false
		}
		keys[post.Key] = true
		s.all.nameless.Add(erasedAlone, post.Key, post.Link)
		if known != nil {
			known.Problems = slices.DeleteFunc(known.Problems, post.IsSubjectOf)
		}
		return true
	}
	if err := s.purgeEntries(isErased); err != nil {
		return err
	}
	for key, listing := range s.ledger.Listed {
		if h := listing.Held; keys[listing.StoredAs(key)] || h != nil && isErased(trace.Post{Key: key, Link: h.Link, Title: h.Title}) {
			keys[key], s.ledger.Listed[key], s.ledgerChanged = true, state.Listing{}, true
		}
	}
	for key, stone := range s.ledger.Tombstones {
		if isErased(trace.Post{Key: key, Link: stone.Link, Title: stone.Title}) {
			delete(s.ledger.Tombstones, key)
			s.ledgerChanged = true
		}
	}
	if known != nil && len(keys) > 0 {
		known.Held = slices.DeleteFunc(known.Held, func(h state.Held) bool { return keys[atomstore.KeyOfEntry(h.ID)] })
		if known.Suspect != nil {
			known.Suspect.Sample = nil
		}
		s.all.statesChanged = true
	}
	return errors.Join(discardDamaged(s.all.w.Store, s.Change, func(name string) bool {
		key, ok := keyOfDamaged(s.key, name)
		return ok && isErased(trace.Post{Key: key})
	}), arrival.Forget(s.all.w.Store, s.Change, s.key, keys), s.save())
}

// purgeEntries deletes the erased entries from the store and the bin.
func (s *sourceEdit) purgeEntries(isErased func(trace.Post) bool) error {
	w := s.all.w
	rows, err := w.Store.Index(s.key) // the reader's, which also has the files that the index lacks
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(r atomstore.Row) bool { return !isErased(trace.OfRow(s.key, &r)) })
	if len(rows) > 0 {
		_, err = w.Reindex(s.key)
	}
	for i := 0; i < len(rows) && err == nil; i++ {
		_, err = s.Delete(rows[i].Key)
	}
	for _, key := range slices.Collect(maps.Keys(s.bin.Items)) {
		if isErased(postInBin(s.key, key, s.bin.Items[key])) {
			err = errors.Join(err, s.bin.Discard(s.Change, key))
		}
	}
	return err
}

// purgeBlacklist blanks the erased posts on the blacklist of a Venus cache, which keeps them out still.
func purgeBlacklist(store *atomstore.Store, change *atomstore.Change, erased trace.Erased) error {
	list, err := state.Read[state.Blacklist](store, state.BlacklistFile)
	if err != nil || len(*list) == 0 {
		return state.Tolerate(err)
	}
	for name, stone := range *list {
		if erased.Has(trace.Post{Link: stone.Link, Title: stone.Title}) {
			(*list)[name] = state.Tombstone{}
		}
	}
	return state.Update(store, change, state.BlacklistFile, list)
}
