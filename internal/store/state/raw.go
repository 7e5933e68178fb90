package state

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/inside"
)

// The views that atomstore registers.
type (
	storeView interface {
		State(name string) ([]byte, error)
		StateFiles() ([]string, error)
		IsOld() (bool, error)
	}
	changeView interface {
		SetState(name string, data []byte) error
		SetFormat() error
	}
)

// File returns the bytes of a file of the state, or nil if there is none by that name.
func File(store *atomstore.Store, name string) ([]byte, error) {
	return inside.Of[storeView](store).State(name)
}

// Files lists the files at the top of the state, less the store's own.
func Files(store *atomstore.Store) ([]string, error) { return inside.Of[storeView](store).StateFiles() }

// SetFile writes a file of the state with a change, or with nil data removes it.
func SetFile(change *atomstore.Change, name string, data []byte) error {
	return inside.Of[changeView](change).SetState(name, data)
}

// IsOld reports whether the state may be in an earlier format. The entries read the same in any.
func IsOld(store *atomstore.Store) (bool, error) { return inside.Of[storeView](store).IsOld() }

// SetFormat says that with this change the state is in the current format.
func SetFormat(change *atomstore.Change) error { return inside.Of[changeView](change).SetFormat() }
