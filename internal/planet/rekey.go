package planet

import (
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A rekeying is a source that the store does not know, with the addresses of those that it may be.
type rekeying struct {
	index      int
	candidates []string
	// settled says that the source has been read, and is the one candidate.
	settled bool
}

// findRekeyings pairs the new sources that have a key with the stored ones that nothing else lays claim to.
func (p *Planet) findRekeyings(sources []config.Source) (found []rekeying, err error) {
	for i := range sources {
		if s := &sources[i]; address.IsPrivate(s.Address) && !p.Knows(atomstore.KeyOfSource(s.Address)) {
			found = append(found, rekeying{index: i})
		}
	}
	if found == nil {
		return nil, nil
	}
	unclaimed, err := p.unclaimed(sources)
	if err != nil {
		return nil, err
	}
	planet, err := ledger.OpenPlanet(p.Store)
	for i := range found {
		r, given := &found[i], sources[found[i].index].Address
		verdict, judged := planet.Rekeyed[atomstore.KeyOfSource(given)]
		for _, stored := range unclaimed {
			// The second is an address as a log has it, pasted into formerly.
			if atomstore.KeyOfSource(stored) == verdict || address.WithoutKeys(stored) == given {
				r.candidates, r.settled = []string{stored}, true
				break
			}
			if !judged && address.Shape(stored) == address.Shape(given) {
				r.candidates = append(r.candidates, stored)
			}
		}
	}
	return slices.DeleteFunc(found, func(r rekeying) bool { return r.candidates == nil }), state.Tolerate(err)
}

// unclaimed returns the addresses of the stored sources that are none of the given ones.
func (p *Planet) unclaimed(sources []config.Source) (addresses []string, _ error) {
	claimed := map[atomstore.SourceKey]bool{}
	for i := range sources {
		for _, a := range sources[i].Addresses() {
			claimed[atomstore.KeyOfSource(a)] = true
		}
	}
	keys, err := p.Store.Sources()
	for _, key := range slices.DeleteFunc(keys, func(k atomstore.SourceKey) bool { return claimed[k] }) {
		for e, err := range p.Store.Entries(key) {
			if err == nil {
				addresses = append(addresses, e.Source.Address)
				break
			}
		}
	}
	return addresses, err
}

// withRekeyed gives each source whose key has been changed the history of its former address, as
// formerly would. One that has not been read yet is taken for the only source that it may be,
// unless that had been removed before, so that a slip in the new key takes no post off the site.
func (p *Planet) withRekeyed(sources []config.Source) ([]config.Source, error) {
	found, err := p.findRekeyings(sources)
	if err != nil || len(found) == 0 {
		return sources, err
	}
	states := &state.Sources{}
	if slices.ContainsFunc(found, func(r rekeying) bool { return !r.settled }) {
		if states, err = state.ReadSources(p.Store); state.Tolerate(err) != nil {
			return nil, err
		}
	}
	sources = slices.Clone(sources)
	taken := map[string]bool{}
	for _, settled := range []bool{true, false} {
		for _, r := range found {
			stored := r.candidates[0]
			if r.settled == settled && !taken[stored] && (settled || len(r.candidates) == 1 && !states.Of(stored).Left) {
				s := &sources[r.index]
				s.Address, s.Formerly, taken[stored] = stored, append([]string{stored}, s.Formerly...), true
			}
		}
	}
	return sources, nil
}

// An Unsettled source may be a stored one whose key has been changed.
type Unsettled struct {
	Source config.Source
	// Candidates are the stored sources that it may be.
	Candidates []config.Source
}

// UnsettledSources returns those that are fetched, and that have yet to be read and settled.
func (p *Planet) UnsettledSources() (all []Unsettled, err error) {
	sources, err := p.listedSources()
	if err != nil {
		return nil, err
	}
	found, err := p.findRekeyings(sources)
	for _, r := range found {
		if u := (Unsettled{Source: sources[r.index]}); !r.settled && !p.isRetired(u.Source) {
			for _, stored := range r.candidates {
				u.Candidates = append(u.Candidates, config.Source{Address: stored, Section: stored})
			}
			all = append(all, u)
		}
	}
	return all, err
}

// Settle records which stored source this is, which is nil if it is a new one.
func (u Unsettled) Settle(w *atomstore.Writer, same *catalog.Source) error {
	return ledger.EditPlanet(w, func(record *ledger.Planet) {
		if record.Rekeyed == nil {
			record.Rekeyed = map[atomstore.SourceKey]atomstore.SourceKey{}
		}
		key := atomstore.KeyOfSource(u.Source.Address)
		if record.Rekeyed[key] = key; same != nil {
			record.Rekeyed[key] = same.Key
		}
	})
}
