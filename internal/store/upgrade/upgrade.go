// Package upgrade brings a store of format 1 to the current format. Nothing else reads the old forms.
package upgrade

import (
	"errors"
	"fmt"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Run upgrades the state in one commit. It keeps what is in the current form already, and sets
// a damaged file aside.
func Run(w *atomstore.Writer) error {
	if old, err := state.IsOld(w.Store); err != nil || !old {
		return err
	}
	u := &upgrade{w: w, change: w.Change("")}
	err := errors.Join(u.upgradeLedgers(), u.upgradeOutbox(), u.upgradeUpkeep(), u.upgradeSite(), u.upgradePictures(), state.SetFormat(u.change))
	if err = errors.Join(err, u.err); err == nil {
		err = w.Commit(u.change)
	}
	if err != nil {
		return fmt.Errorf("upgrading the store in %s: %w", w.Dir(), err)
	}
	return nil
}

type upgrade struct {
	w      *atomstore.Writer
	change *atomstore.Change
	planet *ledger.Planet
	err    error
}

// take reads a file of format 1, and stages its removal.
func take[T any](u *upgrade, name string) T {
	value, err := state.Read[T](u.w.Store, name)
	if err != nil && state.Tolerate(err) == nil {
		err = state.SetAside(u.w.Store, u.change, name)
	}
	u.err = errors.Join(u.err, err, state.SetFile(u.change, name, nil))
	return *value
}
