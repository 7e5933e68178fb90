package retention

import (
	"cmp"
	"errors"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A storeEdit is one commit that changes sources' entries, ledgers and state.
type storeEdit struct {
	w       *atomstore.Writer
	states  *state.Sources
	planet  *ledger.Planet
	changes []*atomstore.Change
	// These say what must be written.
	statesChanged, planetChanged bool
}

func newStoreEdit(w *atomstore.Writer) (*storeEdit, error) {
	states, statesErr := state.ReadSources(w.Store)
	planet, planetErr := ledger.OpenPlanet(w.Store)
	return &storeEdit{w: w, states: states, planet: planet}, cmp.Or(state.Tolerate(statesErr), state.Tolerate(planetErr))
}

// A sourceEdit is the part of a storeEdit that concerns one source. It ends with save or forget.
type sourceEdit struct {
	*stock
	change *atomstore.Change
	all    *storeEdit
}

func (e *storeEdit) source(key atomstore.SourceKey, address string) (*sourceEdit, error) {
	s, err := readStock(e.w.Store, index.Of(e.w), key, address)
	return e.edit(s), err
}

func (e *storeEdit) edit(s *stock) *sourceEdit {
	return &sourceEdit{stock: s, change: e.w.Change(s.key), all: e}
}

// reread has the next run look afresh at a post, if it is listed.
func (s *sourceEdit) reread(r *ledger.Record) {
	if r.Digest = ""; r.Position > 0 {
		s.refetch()
	}
}

func (s *sourceEdit) refetch() {
	s.all.states.Refetch(s.address)
	s.all.statesChanged = true
}

func (s *sourceEdit) save() error {
	s.all.changes = append(s.all.changes, s.change)
	return cmp.Or(s.ledger.Save(s.change), index.Seal(s.change))
}

// forget deletes the source for good, with all that the store has of it but hashes of its posts.
func (s *sourceEdit) forget(fate string) error {
	for i := range s.rows {
		s.all.planet.AddFate(fate, s.rows[i].Key, s.rows[i].Link())
	}
	for key, r := range s.ledger.Posts {
		s.all.planet.AddFate(fate, key, r.Link)
	}
	s.change.Drop()
	delete(s.all.states.ByAddress, s.address)
	s.all.changes, s.all.statesChanged, s.all.planetChanged = append(s.all.changes, s.change), true, true
	return errors.Join(s.ledger.Delete(s.change),
		discardDamaged(s.all.w.Store, s.change, func(name string) bool { return strings.HasPrefix(name, string(s.key)) }))
}

// stateChange returns a change to the state alone, which is part of the commit.
func (e *storeEdit) stateChange() *atomstore.Change {
	change := e.w.Change("")
	e.changes = append(e.changes, change)
	return change
}

func (e *storeEdit) commit() (err error) {
	change := e.stateChange()
	if e.statesChanged {
		err = state.Update(e.w.Store, change, state.SourcesFile, e.states)
	}
	if e.planetChanged && err == nil {
		err = e.planet.Save(e.w.Store, change)
	}
	if err != nil {
		return err
	}
	if err := e.w.Commit(e.changes...); err != nil {
		return err
	}
	return copies.Sweep(e.w)
}
