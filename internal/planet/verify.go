package planet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/bin"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider"
)

// Verify checks every entry, the state and the index, and that the site shows no hidden post. It
// returns the damage. With repair it also sets damaged files aside, rebuilds the index, has the
// next run fetch what was lost, and rebuilds a site that is at fault.
func (p *Planet) Verify(ctx context.Context, repair bool) (faults []error, err error) {
	w, err := p.lock(ctx) // a run in progress would look like damage
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()

	v, err := newVerifier(w, repair)
	if err != nil {
		return nil, err
	}
	files, err := w.StateFiles()
	if err != nil {
		return nil, err
	}
	for _, name := range files {
		if err := v.checkState(name); err != nil {
			return nil, err
		}
	}
	if err := v.checkCopies(); err != nil {
		return nil, err
	}
	if err := v.checkSources(slices.Sorted(maps.Keys(v.addresses))); err != nil {
		return nil, err
	}
	shown, err := p.verifySite(ctx, w, repair)
	return append(v.faults, shown...), err
}

func (p *Planet) verifySite(ctx context.Context, w *atomstore.Writer, repair bool) (faults []error, err error) {
	lines, err := p.HideList(ctx)
	if err != nil {
		return nil, err
	}
	var hidden []TakenDown
	for _, line := range lines {
		hidden = append(append(hidden, line.Posts...), TakenDown{Link: line.Name})
	}
	files, err := p.StillShowing(ctx, hidden)
	for _, file := range files {
		faults = append(faults, fmt.Errorf("%s: it shows a hidden post", file))
	}
	if err != nil || !repair || len(files) == 0 {
		return faults, err
	}
	if err := p.build(ctx, w, Steps{Pass: spider.Pass{Force: true}}, &Report{}, notices{}); err != nil {
		return faults, err
	}
	if files, err = p.StillShowing(ctx, hidden); len(files) > 0 {
		err = fmt.Errorf("a hidden post is still in %s\nhint: Vesper does not know these files for its own, so delete or edit them", strings.Join(files, ", "))
	}
	return faults, err
}

// knownSources returns the address of every source that the store has entries or state of.
// It is "" where the state is lost.
func knownSources(store *atomstore.Store, states *state.Sources) (map[atomstore.SourceKey]string, error) {
	keys, err := store.Sources()
	addresses := make(map[atomstore.SourceKey]string, len(keys))
	for _, key := range keys {
		addresses[key] = ""
	}
	for address := range states.ByAddress {
		addresses[atomstore.KeyOfSource(address)] = address
	}
	return addresses, err
}

// A verifier collects the store's faults, and may repair them.
type verifier struct {
	w         *atomstore.Writer
	repair    bool
	sources   *state.Sources
	addresses map[atomstore.SourceKey]string
	faults    []error
	state     *atomstore.Change
	repairs   []*atomstore.Change
}

func newVerifier(w *atomstore.Writer, repair bool) (v *verifier, err error) {
	v = &verifier{w: w, repair: repair, state: w.Change("")}
	if v.sources, err = state.ReadSources(w.Store); state.Tolerate(err) != nil {
		return nil, err
	}
	v.addresses, err = knownSources(w.Store, v.sources)
	return v, err
}

// checkSources ends the verifier's work.
func (v *verifier) checkSources(keys []atomstore.SourceKey) error {
	for _, key := range keys {
		if err := v.checkSource(key, v.addresses[key]); err != nil {
			return err
		}
	}
	if !v.repair || len(v.faults) == 0 {
		return nil
	}
	if err := state.Write(v.state, state.SourcesFile, v.sources); err != nil {
		return err
	}
	return v.w.Commit(append(v.repairs, v.state)...)
}

func (v *verifier) checkState(name string) error {
	data, err := v.w.State(name)
	if err != nil {
		return err
	}
	damage := state.Check(name, data)
	if damage == nil {
		return nil
	}
	if v.faults = append(v.faults, damage); !v.repair {
		return nil
	}
	if err := v.state.SetState(damagedFolder+"/"+name+".bad", append([]byte{}, data...)); err != nil {
		return err
	}
	if name == copies.RecordFile { // the lines that can be read are all that leads to their copies
		return errors.Join(copies.Sweep(v.w), v.state.SetState(copies.ProgressFile, nil))
	}
	return v.state.SetState(name, nil)
}

// checkCopies deletes a damaged picture, and so has it fetched again.
func (v *verifier) checkCopies() error {
	damaged, err := copies.Damaged(v.w.Store)
	for _, name := range damaged {
		if v.faults = append(v.faults, fmt.Errorf("state/%s is not the picture that was copied", name)); v.repair {
			err = errors.Join(err, v.state.SetState(name, nil), v.state.SetState(copies.ProgressFile, nil))
		}
	}
	return err
}

func (v *verifier) checkSource(key atomstore.SourceKey, address string) error {
	faults, err := v.w.Verify(key)
	if err != nil {
		return err
	}
	ledger, ledgerErr := state.ReadLedger(v.w.Store, key)
	if state.Tolerate(ledgerErr) != nil {
		return ledgerErr
	}
	b, err := bin.Open(v.w.Store, key)
	if err != nil {
		return err
	}
	if len(faults) == 0 && b.Removal == nil {
		rows, err := v.w.Store.Index(key)
		if err != nil {
			return err
		}
		if lost := lostEntries(ledger, rows); lost > 0 && v.sources.Of(address).Settings != "" {
			faults = append(faults, fmt.Errorf("entries/%s: %d of the entries that the source lists are missing", key, lost))
		}
	}
	v.faults = append(v.faults, faults...)
	if !v.repair || len(faults) == 0 && ledgerErr == nil { // checkState has reported a damaged ledger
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
	if err := change.Repair(); err != nil {
		return err
	}
	return noteLost(v.w, change, key, faults)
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
