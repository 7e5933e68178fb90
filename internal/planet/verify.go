package planet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Verify checks every entry, the state and the index, and returns the damage. With repair it
// also sets damaged files aside, rebuilds the index, and has the next run fetch what was lost.
func (p *Planet) Verify(repair bool) (faults []error, err error) {
	w, err := p.lock(context.Background()) // a run in progress would look like damage
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()

	v := &verifier{w: w, state: w.Change("")}
	if v.sources, err = state.ReadSources(w.Store); state.Tolerate(err) != nil {
		return nil, err
	}
	files, err := w.StateFiles()
	if err != nil {
		return nil, err
	}
	keys, err := w.Sources()
	if err != nil {
		return nil, err
	}
	addresses := map[atomstore.SourceKey]string{}
	for _, key := range keys {
		addresses[key] = ""
	}
	for address := range v.sources.ByAddress {
		addresses[atomstore.KeyOfSource(address)] = address
	}
	for _, name := range files {
		if err := v.checkState(name, repair); err != nil {
			return nil, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(addresses)) {
		if err := v.checkSource(key, addresses[key], repair); err != nil {
			return nil, err
		}
	}
	if !repair || len(v.faults) == 0 {
		return v.faults, nil
	}
	if err := state.Write(v.state, state.SourcesFile, v.sources); err != nil {
		return nil, err
	}
	return v.faults, w.Commit(append(v.repairs, v.state)...)
}

// A verifier collects faults, and stages their repair.
type verifier struct {
	w       *atomstore.Writer
	sources *state.Sources
	faults  []error
	state   *atomstore.Change
	repairs []*atomstore.Change
}

func (v *verifier) checkState(name string, repair bool) error {
	data, err := v.w.State(name)
	if err != nil {
		return err
	}
	damage := state.Check(name, data)
	if damage == nil {
		return nil
	}
	if v.faults = append(v.faults, damage); !repair {
		return nil
	}
	return errors.Join(v.state.SetState("damaged/"+name+".bad", append([]byte{}, data...)), v.state.SetState(name, nil))
}

func (v *verifier) checkSource(key atomstore.SourceKey, address string, repair bool) error {
	faults, err := v.w.Verify(key)
	if err != nil {
		return err
	}
	ledger, ledgerErr := state.ReadLedger(v.w.Store, key)
	if state.Tolerate(ledgerErr) != nil {
		return ledgerErr
	}
	if len(faults) == 0 {
		rows, err := v.w.Store.Index(key)
		if err != nil {
			return err
		}
		if lost := lostEntries(ledger, rows); lost > 0 && v.sources.Of(address).Settings != "" {
			faults = append(faults, fmt.Errorf("entries/%s: %d of the entries that the source lists are missing", key, lost))
		}
	}
	v.faults = append(v.faults, faults...)
	if !repair || len(faults) == 0 && ledgerErr == nil { // checkState has reported a damaged ledger
		return nil
	}
	v.sources.Refetch(address)
	change := v.w.Change(key)
	v.repairs = append(v.repairs, change)
	if ledgerErr == nil {
		// An entry that was altered is still there, and would pass for unchanged.
		for key, listing := range ledger.Listed {
			listing.Digest = ""
			ledger.Listed[key] = listing
		}
		if err := state.Write(change, state.LedgerFile(key), ledger); err != nil {
			return err
		}
	}
	return change.Repair()
}

func lostEntries(ledger *state.Ledger, rows []atomstore.Row) (lost int) {
	stored := make(map[atomstore.EntryKey]bool, len(rows))
	for _, r := range rows {
		stored[r.Key] = true
	}
	for key, listing := range ledger.Listed {
		if listing.Digest != "" && listing.Held == nil && !stored[listing.StoredAs(key)] {
			lost++
		}
	}
	return lost
}
