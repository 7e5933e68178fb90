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

// servingFile has a shared lock on it for as long as a server runs on the store.
func (p *Planet) servingFile() string {
	return filepath.Join(p.Config.Planet.CacheDirectory, "state", "serving")
}

// maxServerWait is how long a command waits for a server to let go of the lock.
const maxServerWait = 30 * time.Second

// lock takes the store's lock, and brings the store to the current format. A server takes it often and briefly, so while one runs it is worth waiting.
func (p *Planet) lock(ctx context.Context) (*atomstore.Writer, error) {
	for start := time.Now(); ; time.Sleep(2 * time.Millisecond) {
		w, err := p.Store.Lock()
		if err == nil {
			if err := upgrade.Run(w); err != nil {
				return nil, errors.Join(err, w.Close())
			}
		}
		if !errors.Is(err, atomstore.ErrLocked) || p.serving || time.Since(start) > maxServerWait || !p.isServed() {
			return w, err
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
}

func (p *Planet) whileLocked(ctx context.Context, f func(*atomstore.Writer) error) error {
	w, err := p.lock(ctx)
	if err != nil {
		return err
	}
	return errors.Join(f(w), w.Close())
}

// upgrade is for a command that reads the ledgers without the lock.
func (p *Planet) upgrade(ctx context.Context) error {
	if old, err := state.IsOld(p.Store); err != nil || !old {
		return err
	}
	return p.whileLocked(ctx, func(*atomstore.Writer) error { return nil })
}

func (p *Planet) isServed() bool {
	if _, err := os.Stat(p.servingFile()); err != nil {
		return false
	}
	probe := flock.New(p.servingFile())
	defer probe.Close()
	free, err := probe.TryLock()
	return err == nil && !free
}

func (l *Live) locked(f func(*atomstore.Writer) error) error {
	if err := l.checkClock(false); err != nil {
		return err
	}
	return l.whileLocked(context.Background(), f) // a server does not wait
}

// A locker calls a function with the store's lock held. Work that waits for others takes one, since
// a run holds the lock throughout, and a server only to write.
type locker = func(func(*atomstore.Writer) error) error

// holding is the locker of a run.
func holding(w *atomstore.Writer) locker {
	return func(f func(*atomstore.Writer) error) error { return f(w) }
}

// whenUnlocked is the locker of a server's work in the background, which waits its turn.
func (l *Live) whenUnlocked(ctx context.Context) locker {
	return func(f func(*atomstore.Writer) error) error {
		for {
			if err := l.locked(f); !errors.Is(err, atomstore.ErrLocked) {
				return err
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(10 * time.Millisecond):
			}
		}
	}
}
