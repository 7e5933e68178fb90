package atomstore

import (
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/vesper-planet/vesper/internal/store/disk"
)

// A Change collects writes to one source, and to the state, until [Writer.Commit].
// Different Changes may be filled concurrently.
type Change struct {
	w      *Writer
	source SourceKey
	files  *disk.Change
	rows   map[EntryKey]Row // as they will be; nil until needed
	dirty  bool             // rows differ from the staged index

	indexed bool   // an index is staged
	sum     uint64 // of that index
	dropped bool
}

// Change starts a change to a source. For a change to the state alone, source is empty.
func (w *Writer) Change(source SourceKey) *Change {
	return &Change{w: w, source: source, files: w.stage.Change()}
}

func (c *Change) load() error {
	if c.rows != nil {
		return nil
	}
	if c.source == "" {
		return errors.New("the change is to no source")
	}
	rows, err := c.w.Index(c.source)
	if err != nil {
		return err
	}
	c.rows = make(map[EntryKey]Row, len(rows))
	for _, r := range rows {
		c.rows[r.Key] = r
	}
	return nil
}

// Put adds or replaces an entry, which the caller has sanitized. If the store already holds
// the same bytes it does nothing, and returns false.
func (c *Change) Put(e *Entry) (changed bool, err error) {
	if err := c.load(); err != nil {
		return false, err
	}
	data := Marshal(e)
	row := NewRow(e, data)
	if old, ok := c.rows[row.Key]; ok && old.Revision == row.Revision {
		return false, nil
	}
	c.rows[row.Key], c.dirty = row, true
	return true, c.files.Put(c.source.file(row.Key), data)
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

// Drop removes the source with all its entries. The change may not also Put or Delete.
func (c *Change) Drop() {
	c.dropped = true
	c.files.Remove(c.source.folder())
	c.files.Remove(c.source.index())
}

// SetState writes a file of bookkeeping (see [Store.State]), or with nil data removes it.
func (c *Change) SetState(name string, data []byte) error {
	if data == nil {
		c.files.Remove(path.Join(stateDir, name))
		return nil
	}
	return c.files.Put(path.Join(stateDir, name), data)
}

// Seal stages the source's new index and frees the memory that held it. Commit does so too;
// calling it sooner spreads the work. The change may not Put or Delete afterwards.
func (c *Change) Seal() error {
	rows, dirty := c.rows, c.dirty
	c.rows, c.dirty = nil, false
	if !dirty {
		return nil
	}
	return c.putIndex(slices.SortedFunc(maps.Values(rows), compareRows))
}

func (c *Change) putIndex(rows []Row) error {
	c.indexed, c.sum = true, sumOf(rows)
	return c.files.Put(c.source.index(), encodeIndex(rows))
}
