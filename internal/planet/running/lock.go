package running

import (
	"context"
	"errors"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

func (l *Live) locked(f func(*atomstore.Writer) error) error {
	if err := checkClock(l.Planet, false); err != nil {
		return err
	}
	return l.WhileLocked(context.Background(), f) // a server does not wait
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
