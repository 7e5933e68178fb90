package planet

import (
	"errors"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/bin"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/trace"
)

// A storeEdit is one commit that changes sources' entries, ledgers, bins and state.
type storeEdit struct {
	w       *atomstore.Writer
	states  *state.Sources
	changes []*atomstore.Change
	// nameless are the posts that are gone, and whose source is not to be named.
	nameless trace.Gone
	// statesChanged says that states must be written.
	statesChanged bool
}

func newStoreEdit(w *atomstore.Writer) (*storeEdit, error) {
	states, err := state.ReadSources(w.Store)
	return &storeEdit{w: w, states: states, nameless: trace.Gone{}}, state.Tolerate(err)
}

// A sourceEdit is the part of a storeEdit that concerns one source. It ends with save or forget.
type sourceEdit struct {
	*atomstore.Change
	all     *storeEdit
	key     atomstore.SourceKey
	address string // "" if it is not known
	bin     *bin.Bin
	gone    trace.Gone

	ledger        *state.Ledger
	ledgerChanged bool
	// ledgerLost says that there is none on disk that can be read. None is made up then, since
	// an empty one would say that the source lists nothing.
	ledgerLost bool
}

func (e *storeEdit) source(key atomstore.SourceKey, address string) (s *sourceEdit, err error) {
	s = &sourceEdit{Change: e.w.Change(key), all: e, key: key, address: address, gone: trace.Gone{}}
	if s.bin, err = bin.Open(e.w.Store, key); err != nil {
		return nil, err
	}
	if address == "" {
		s.address = s.bin.Address
	}
	s.ledger, err = state.ReadLedger(e.w.Store, key)
	s.ledgerLost = err != nil || !hasLedger(e.w.Store, key)
	return s, state.Tolerate(err)
}

func hasLedger(store *atomstore.Store, key atomstore.SourceKey) bool {
	data, err := store.State(state.LedgerFile(key))
	return err == nil && data != nil
}

// reread has the next run look afresh at the stored entries that chosen picks, if they are listed.
func (s *sourceEdit) reread(chosen func(atomstore.EntryKey) bool) {
	for key, listing := range s.ledger.Listed {
		if listing.Digest != "" && chosen(listing.StoredAs(key)) {
			listing.Digest, listing.Held = "", nil
			s.ledger.Listed[key], s.ledgerChanged = listing, true
			s.all.states.Refetch(s.address)
			s.all.statesChanged = true
		}
	}
}

func (s *sourceEdit) save() error {
	store := s.all.w.Store
	if s.ledgerChanged && !s.ledgerLost {
		if err := state.Update(store, s.Change, state.LedgerFile(s.key), s.ledger); err != nil {
			return err
		}
	}
	s.all.changes = append(s.all.changes, s.Change)
	return errors.Join(s.bin.Save(s.Change), s.gone.Save(store, s.Change, s.key), s.Seal())
}

// forget deletes the source for good, with all that the store has of it but hashes of its posts.
func (s *sourceEdit) forget(reason string) error {
	store, gone := s.all.w.Store, s.all.nameless
	posts, err := sightingsIn(store, s.key, s.address)
	if err != nil {
		return err
	}
	for _, post := range posts {
		gone.Add(reason, post.Key, post.Link)
	}
	files, err := store.StateFiles()
	if err != nil {
		return err
	}
	for _, name := range files {
		if strings.HasPrefix(name, string(s.key)+".") { // its ledger, and what others keep beside that
			err = errors.Join(err, s.SetState(name, nil))
		}
	}
	s.Drop()
	delete(s.all.states.ByAddress, s.address)
	s.all.changes, s.all.statesChanged = append(s.all.changes, s.Change), true
	return errors.Join(err, s.bin.Empty(s.Change), gone.Absorb(store, s.Change, s.key, reason),
		discardDamaged(store, s.Change, func(name string) bool { return strings.HasPrefix(name, string(s.key)) }))
}

// stateChange returns a change to the state alone, which is part of the commit.
func (e *storeEdit) stateChange() *atomstore.Change {
	change := e.w.Change("")
	e.changes = append(e.changes, change)
	return change
}

func (e *storeEdit) commit() error {
	change := e.stateChange()
	if e.statesChanged {
		if err := state.Update(e.w.Store, change, state.SourcesFile, e.states); err != nil {
			return err
		}
	}
	if err := e.nameless.Save(e.w.Store, change, trace.NoSource); err != nil {
		return err
	}
	if err := e.w.Commit(e.changes...); err != nil {
		return err
	}
	return copies.Sweep(e.w)
}
