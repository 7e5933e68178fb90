package planet

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/upgrade"
)

// ServingFile has a shared lock on it for as long as a server runs on the store.
func (p *Planet) ServingFile() string {
	return filepath.Join(p.Config.Planet.CacheDirectory, "state", "serving")
}

// maxServerWait is how long a command waits for a server to let go of the lock.
const maxServerWait = 30 * time.Second

// Lock takes the store's lock, and brings the store to the current format. A server takes it often and briefly, so while one runs it is worth waiting.
func (p *Planet) Lock(ctx context.Context) (*atomstore.Writer, error) {
	for start := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		w, err := p.Store.Lock()
		if err == nil {
			if err := upgrade.Run(w); err != nil {
				return nil, errors.Join(err, w.Close())
			}
		}
		if !errors.Is(err, atomstore.ErrLocked) || p.Serving || time.Since(start) > maxServerWait || !p.isServed() {
			return w, err
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
}

// WhileLocked calls f with the lock held.
func (p *Planet) WhileLocked(ctx context.Context, f func(*atomstore.Writer) error) error {
	w, err := p.Lock(ctx)
	if err != nil {
		return err
	}
	return errors.Join(f(w), w.Close())
}

// Upgrade is for a command that reads the ledgers without the lock.
func (p *Planet) Upgrade(ctx context.Context) error {
	if old, err := state.IsOld(p.Store); err != nil || !old {
		return err
	}
	return p.WhileLocked(ctx, func(*atomstore.Writer) error { return nil })
}

func (p *Planet) isServed() bool {
	if _, err := os.Stat(p.ServingFile()); err != nil {
		return false
	}
	probe := flock.New(p.ServingFile())
	defer probe.Close()
	free, err := probe.TryLock()
	return err == nil && !free
}
