package atomstore

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/gofrs/flock"

	"github.com/vesper-planet/vesper/internal/disk"
)

// ErrLocked is returned by Lock while another Writer is open, in any process.
var ErrLocked = errors.New("another run holds the lock")

// A Writer is the right to change a store.
type Writer struct {
	*Store
	lock  *flock.Flock
	stage *disk.Stage
}

// Lock creates the store if need be, takes its lock without waiting, and finishes any commit
// that a crash interrupted. The kernel releases the lock if the process dies.
func (s *Store) Lock() (*Writer, error) {
	if err := disk.MakeDirs(s.path(stateDir)); err != nil {
		return nil, err
	}
	w := &Writer{Store: s, lock: flock.New(s.path(lockFile), flock.SetPermissions(0o666))}
	if ok, err := w.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("locking %s: %w", s.dir, err)
	} else if !ok {
		return nil, fmt.Errorf("%w on %s", ErrLocked, s.dir)
	}
	if err := w.prepare(); err != nil {
		return nil, errors.Join(err, w.lock.Close())
	}
	return w, nil
}

func (w *Writer) prepare() error {
	found, err := w.checkFormat()
	if err == nil && !found {
		err = disk.Replace(w.path(formatFile), []byte(strconv.Itoa(format)+"\n"))
	}
	if err != nil {
		return err
	}
	if w.stage, err = disk.OpenStage(w.dir, stageDir); err != nil {
		return err
	}
	return errors.Join(disk.MakeDirs(w.path(entriesDir)), disk.MakeDirs(w.path(indexDir)))
}

// Close discards what was not committed and releases the lock.
func (w *Writer) Close() error { return errors.Join(w.stage.Close(), w.lock.Close()) }

// Index is like [Store.Index], but saves an index that it had to rebuild.
func (w *Writer) Index(source SourceKey) ([]Row, error) {
	if rows, ok := w.readIndex(source); ok {
		return rows, nil
	}
	return w.Reindex(source)
}

// Reindex rebuilds a source's index from its entry files.
func (w *Writer) Reindex(source SourceKey) ([]Row, error) {
	rows, _, err := w.scan(source)
	if err != nil {
		return nil, err
	}
	// No flush or rename is needed: a torn index fails its checksum and is rebuilt.
	return rows, os.WriteFile(w.path(source.index()), encodeIndex(rows), 0o666)
}

// Commit makes the changes durable, as a whole: after a crash, the next Lock leaves either all
// of them or none. No two may be to the same source, and only one Commit may run at a time.
func (w *Writer) Commit(changes ...*Change) error {
	staged := make([]*disk.Change, len(changes))
	for i, c := range changes {
		if err := c.Seal(); err != nil {
			return err
		}
		staged[i] = c.files
	}
	return w.stage.Commit(staged...)
}
