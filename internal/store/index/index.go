// Package index reads the index that a store keeps of each source, and checks the entry files against it.
//
// The store updates an index with every change. Deleting one loses nothing.
package index

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/inside"
	"github.com/vesper-planet/vesper/internal/store/rows"
)

// A Row is what the index knows of an entry.
type Row = rows.Row[atomstore.EntryKey, atomstore.Marks]

// NewestFirst orders rows as the index does.
func NewestFirst(a, b *Row) int { return a.Compare(b) }

// A Reader returns the rows of a source's entries, newest first. If the index is missing, damaged
// or out of date they are taken from the entry files, less any that is damaged.
type Reader interface {
	Rows(atomstore.SourceKey) ([]Row, error)
}

// The views that atomstore registers.
type (
	entryView interface {
		Row(data []byte) Row
		Traits() match.Traits
	}
	storeView interface {
		OnDisk(atomstore.SourceKey) []Row
		Verify(atomstore.SourceKey) ([]error, error)
	}
	writerView interface {
		Rebuild(atomstore.SourceKey) ([]Row, error)
	}
	changeView interface {
		Seal() error
		Repair() ([]Row, map[atomstore.EntryKey][]byte, error)
	}
)

// Of returns a store's indexes. Those of a Writer save what they have to rebuild.
func Of[S *atomstore.Store | *atomstore.Writer](store S) Reader { return inside.Of[Reader](store) }

// NewRow returns the row of an entry whose file holds data.
func NewRow(e *atomstore.Entry, data []byte) Row { return inside.Of[entryView](e).Row(data) }

// TraitsOf returns what an entry is judged by, with its date of publication. It need not be sanitized.
func TraitsOf(e *atomstore.Entry) match.Traits { return inside.Of[entryView](e).Traits() }

// OnDisk returns the rows that a source's index file has, whether or not they are true.
func OnDisk(store *atomstore.Store, source atomstore.SourceKey) []Row {
	return inside.Of[storeView](store).OnDisk(source)
}

// Verify reads every entry file of a source and compares it with the index. It returns what
// is wrong, a line each. A missing index is no fault: it is rebuilt when needed.
func Verify(store *atomstore.Store, source atomstore.SourceKey) (faults []error, err error) {
	return inside.Of[storeView](store).Verify(source)
}

// Rebuild makes a source's index anew from its entry files.
func Rebuild(w *atomstore.Writer, source atomstore.SourceKey) ([]Row, error) {
	return inside.Of[writerView](w).Rebuild(source)
}

// Seal stages a change's new index and frees the memory that held it. A commit does so too;
// calling it sooner spreads the work. Any later edit of the entries is an error.
func Seal(change *atomstore.Change) error { return inside.Of[changeView](change).Seal() }

// Repair moves the unreadable entry files of a change's source to state/damaged, and rebuilds its index.
// A file that was altered but can be read is copied there, and stays. It returns the new rows, and those files.
func Repair(change *atomstore.Change) (repaired []Row, setAside map[atomstore.EntryKey][]byte, err error) {
	return inside.Of[changeView](change).Repair()
}
