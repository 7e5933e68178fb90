package atomstore

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strconv"
	"sync"

	"github.com/vesper-planet/vesper/internal/store/disk"
)

// A Change collects writes to one source until [Writer.Commit].
// Different Changes may be filled concurrently.
type Change struct {
	w      *Writer
	source SourceKey
	files  *disk.Change
	rows   map[EntryKey]row // as they will be; nil until needed
	dirty  bool             // rows differ from the staged index

	indexed bool   // an index is staged
	sum     uint64 // of that index
	dropped bool
	sealed  bool
	failed  error // why the change cannot be committed
}

var (
	errSealed  = errors.New("the change has been sealed or committed")
	errDropped = errors.New("a change cannot both drop a source and edit its entries")
)

// Change starts a change to a source.
func (w *Writer) Change(source SourceKey) *Change {
	return &Change{w: w, source: source, files: w.stage.Change()}
}

// editable says why the source's entries may not be edited through this change, or returns nil.
func (c *Change) editable() error {
	switch {
	case c.source == "":
		return errors.New("the change is to no source")
	case c.sealed:
		return errSealed
	case c.dropped:
		return errDropped
	}
	return c.w.open()
}

func (c *Change) load() error {
	if err := c.editable(); err != nil || c.rows != nil {
		return err
	}
	rows, err := c.w.index(c.source)
	if err != nil {
		return err
	}
	c.rows = make(map[EntryKey]row, len(rows))
	for _, r := range rows {
		c.rows[r.Key] = r
	}
	return nil
}

// buffers have room for the file of most entries.
var buffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// Put adds or replaces an entry, which the caller has sanitized. If the store already holds
// the same bytes it does nothing, and returns false.
//
// The entry needs an ID, and a Place unless it is undated. To show it, give splice a Source with
// the address from which the change's key was made, and the name to show.
func (c *Change) Put(e *Entry) (changed bool, err error) {
	if e.ID == "" {
		return false, errors.New("the entry has no ID")
	}
	if err := c.load(); err != nil {
		return false, err
	}
	buffer := buffers.Get().(*[32 << 10]byte)
	defer buffers.Put(buffer)
	data := appendEntry(buffer[:0], e)
	r := newRow(e, data)
	if old, ok := c.rows[r.Key]; ok && old.Revision == r.Revision {
		return false, nil
	}
	c.rows[r.Key], c.dirty = r, true
	return true, c.files.Put(c.source.file(r.Key), data)
}

// Delete removes an entry, and reports whether there was one.
func (c *Change) Delete(key EntryKey) (found bool, err error) {
	if err := c.load(); err != nil {
		return false, err
	}
	if _, found = c.rows[key]; found {
		delete(c.rows, key)
		c.dirty = true
		c.files.Remove(c.source.file(key))
	}
	return found, nil
}

// Drop removes the source with all its entries. If the change is sealed, or has put or deleted
// an entry, its commit fails.
func (c *Change) Drop() {
	if c.dropped {
		return
	}
	if c.dirty {
		c.failed = errDropped
		return
	}
	if err := c.editable(); err != nil {
		c.failed = err
		return
	}
	c.dropped = true
	c.files.Remove(c.source.folder())
	c.files.Remove(c.source.index())
}

// setState writes a file of bookkeeping, or with nil data removes it.
func (c *Change) setState(name string, data []byte) error {
	if data == nil {
		c.files.Remove(path.Join(stateDir, name))
		return nil
	}
	return c.files.Put(path.Join(stateDir, name), data)
}

// seal is index.Seal.
func (c *Change) seal() error {
	if c.failed != nil {
		return c.failed
	}
	rows, dirty := c.rows, c.dirty
	c.rows, c.dirty, c.sealed = nil, false, true
	if !dirty {
		return nil
	}
	return c.putIndex(slices.SortedFunc(maps.Values(rows), compareRows))
}

func (c *Change) putIndex(rows []row) error {
	c.indexed, c.sum = true, sumOf(rows)
	return c.files.Put(c.source.index(), encodeIndex(rows))
}

var formatLine = []byte(strconv.Itoa(format) + "\n")
