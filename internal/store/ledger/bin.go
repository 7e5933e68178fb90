package ledger

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// binFolder, in the state, has a folder for each source, with entry files as they were stored.
const binFolder = "bin"

// BinFolder returns the source's folder in the bin, as a path in the state.
func (l *Ledger) BinFolder() string { return binFolder + "/" + string(l.Source) }

func (l *Ledger) binFile(key atomstore.EntryKey) string {
	return l.BinFolder() + "/" + key.String() + ".atom"
}

// InBin lists the sources that have a folder in the bin.
func InBin(store *atomstore.Store) (sources []atomstore.SourceKey, err error) {
	names, err := state.Folder(store, binFolder)
	for _, name := range names {
		if !strings.HasPrefix(name, ".") { // as a file manager leaves
			sources = append(sources, atomstore.SourceKey(name))
		}
	}
	return sources, err
}

// BinFiles lists the files that a source has in the bin, whatever its ledger says.
func BinFiles(store *atomstore.Store, source atomstore.SourceKey) (keys []atomstore.EntryKey, err error) {
	names, err := state.Folder(store, binFolder+"/"+string(source))
	for _, name := range names {
		var key atomstore.EntryKey
		if digits, isEntry := strings.CutSuffix(name, ".atom"); isEntry && key.UnmarshalText([]byte(digits)) == nil {
			keys = append(keys, key)
		}
	}
	return keys, err
}

// RecoverBin gives a record to each file in the bin that has lost its own, as if its source had been removed just now.
func (l *Ledger) RecoverBin(now time.Time) error {
	keys, err := BinFiles(l.store, l.Source)
	for _, key := range keys {
		if r := l.Posts[key]; r != nil && (r.Bin != nil || r.Status == Erased) {
			continue
		}
		r := l.Of(key)
		r.Status, r.Bin = Removed, &Stay{Since: now}
		if e, err := l.ReadBin(key); err == nil { // one that cannot be read only waits for its time
			l.NoteInBin(e, Removed, *r.Bin)
		}
	}
	return err
}

// PutInBin stages a copy of an entry, which the caller keeps out of the entries, and returns its record.
func (l *Ledger) PutInBin(change *atomstore.Change, e *atomstore.Entry, status Status, stay Stay) (*Record, error) {
	return l.NoteInBin(e, status, stay), state.SetFile(change, l.binFile(atomstore.KeyOfEntry(e.ID)), atomstore.Marshal(e))
}

// NoteInBin is PutInBin for an entry whose file is there already.
func (l *Ledger) NoteInBin(e *atomstore.Entry, status Status, stay Stay) *Record {
	row := index.NewRow(e, nil)
	r := l.Of(row.Key)
	r.Set(status, l.Traits(&row))
	stay.Place = e.Place
	r.Bin, r.ID, r.Title, r.Link, l.Address = &stay, e.ID, row.Headline(), row.Link(), cmp.Or(e.Source.Address, string(l.Source))
	return r
}

// ReadBin returns an entry as it was put in the bin.
func (l *Ledger) ReadBin(key atomstore.EntryKey) (*atomstore.Entry, error) {
	data, err := state.File(l.store, l.binFile(key))
	if err != nil {
		return nil, err
	}
	e, err := atomstore.Unmarshal(data)
	if err != nil {
		return nil, fmt.Errorf("state/%s is damaged or missing: %w", l.binFile(key), err)
	}
	return e, nil
}

// Restore moves an entry that ReadBin has returned to the entries.
func (l *Ledger) Restore(change *atomstore.Change, e *atomstore.Entry) error {
	key := atomstore.KeyOfEntry(e.ID)
	if _, err := change.Put(e); err != nil {
		return err
	}
	r := l.Of(key)
	if r.SetStored(); e.Marks.Has(atomstore.Withdrawn) {
		r.Status = Withdrawn
	}
	return l.Discard(change, key)
}

// Discard deletes for good what the bin has of a post. Its record stays.
func (l *Ledger) Discard(change *atomstore.Change, key atomstore.EntryKey) error {
	r := l.Posts[key]
	if r == nil || r.Bin == nil {
		return nil
	}
	r.Bin = nil
	return state.SetFile(change, l.binFile(key), nil)
}

// PutSourceInBin notes that the whole source is in the bin, and gives it a folder there even if it has no posts.
func (l *Ledger) PutSourceInBin(change *atomstore.Change, address string, stay Stay) error {
	l.Removal, l.Address = &stay, address
	return state.SetFile(change, l.BinFolder()+"/removed", []byte{})
}
