package atomstore

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/vesper-planet/vesper/internal/store/disk"
)

// ErrLocked is returned by Lock while another Writer is open, in any process.
var ErrLocked = errors.New("another run holds the lock")

// A Writer is the right to change a store.
type Writer struct {
	*Store
	lock  *flock.Flock
	stage *disk.Stage

	mu      sync.Mutex
	sums    sums
	unsaved bool // a rebuilt index has changed sums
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
	version, err := w.readFormat()
	if err != nil {
		return err
	}
	if old, err := w.isOld(); err != nil {
		return err
	} else if version == 0 && !old {
		if err := disk.Replace(w.path(formatFile), formatLine); err != nil {
			return err
		}
	}
	if w.stage, err = disk.OpenStage(w.dir, stageDir); err != nil {
		return err
	}
	if w.sums, err = w.readSums(); err != nil {
		return err
	}
	return errors.Join(disk.MakeDirs(w.path(entriesDir)), disk.MakeDirs(w.path(indexDir)))
}

// Close discards what was not committed and releases the lock. A second call does nothing.
func (w *Writer) Close() error {
	if !w.lock.Locked() { // the stage may be another writer's by now
		return nil
	}
	return errors.Join(w.Commit(), w.stage.Close(), w.lock.Close())
}

// index is like the store's, but also rebuilds an index that is out of date, and saves the result.
func (w *Writer) index(source SourceKey) ([]row, error) {
	rows, ok := w.readIndex(source)
	w.mu.Lock()
	current := w.sums.match(source, rows)
	w.mu.Unlock()
	if ok && (current || !w.Has(source)) {
		return rows, nil
	}
	return w.reindex(source)
}

// reindex rebuilds a source's index from its entry files.
func (w *Writer) reindex(source SourceKey) ([]row, error) {
	rows, damaged, err := w.scan(source)
	if err != nil {
		return nil, err
	}
	if err := w.flagIfChanged(source, rows, len(damaged) > 0); err != nil {
		return nil, err
	}
	// No flush or rename is needed: a torn index fails its checksum, and an old one its sum.
	if err := disk.Overwrite(w.path(source.index()), encodeIndex(rows)); err != nil {
		return nil, err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.sums.match(source, rows) {
		w.sums[source], w.unsaved = sumOf(rows), true
	}
	return rows, nil
}

// flagIfChanged leaves word in the state that a source's files are not as they were committed,
// before a new index and sum make them look so. A run mends the sources that are flagged.
func (w *Writer) flagIfChanged(source SourceKey, rows []row, damaged bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if sum, known := w.sums[source]; !damaged && (!known || sum == sumOf(rows)) {
		return nil
	}
	return disk.Replace(w.path(changedDir+"/"+string(source)), nil)
}

// open fails after Close, since the lock may be another writer's by then.
func (w *Writer) open() error {
	if !w.lock.Locked() {
		return fmt.Errorf("the writer of %s is closed", w.dir)
	}
	return nil
}

// Commit makes the changes durable, as a whole: after a crash, the next Lock leaves either all
// of them or none. No two may be to the same source, and only one Commit may run at a time.
func (w *Writer) Commit(changes ...*Change) error {
	if err := w.open(); err != nil {
		return err
	}
	staged := make([]*disk.Change, len(changes))
	for i, c := range changes {
		if err := c.seal(); err != nil {
			return err
		}
		staged[i] = c.files
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	next := w.sumsAfter(changes)
	if next == nil {
		return w.stage.Commit(staged...)
	}
	change := w.Change("")
	w.unsaved = false // if this fails, the next writer rebuilds those indexes again
	if err := change.setState(sumsName, next.encode()); err != nil {
		return err
	}
	if err := w.stage.Commit(append(staged, change.files)...); err != nil {
		return err
	}
	w.sums = next
	return nil
}

// sumsAfter returns the sums to commit with the changes, or nil if those on disk will do.
func (w *Writer) sumsAfter(changes []*Change) sums {
	if !w.unsaved && !slices.ContainsFunc(changes, func(c *Change) bool { return c.indexed || c.dropped }) {
		return nil
	}
	next := maps.Clone(w.sums)
	for _, c := range changes {
		if c.dropped {
			delete(next, c.source)
		} else if c.indexed {
			next[c.source] = c.sum
		}
	}
	return next
}
