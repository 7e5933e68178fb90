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

// heldSuffix ends the name of a held post's file, so that it stays held if its ledger is lost.
const heldSuffix = ".held"

func (l *Ledger) binFile(key atomstore.EntryKey, held bool) string {
	name := l.BinFolder() + "/" + key.String()
	if held {
		name += heldSuffix
	}
	return name + ".atom"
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

// BinFiles returns the posts that have a file in a source's bin, whatever its ledger says, and whether each is held.
func BinFiles(store *atomstore.Store, source atomstore.SourceKey) (held map[atomstore.EntryKey]bool, err error) {
	names, err := state.Folder(store, binFolder+"/"+string(source))
	held = make(map[atomstore.EntryKey]bool, len(names))
	for _, name := range names {
		var key atomstore.EntryKey
		name, isEntry := strings.CutSuffix(name, ".atom")
		if digits, isHeld := strings.CutSuffix(name, heldSuffix); isEntry && key.UnmarshalText([]byte(digits)) == nil {
			held[key] = isHeld
		}
	}
	return held, err
}

// RecoverBin gives a record to each file in the bin that has lost its own. Unless the post is held,
// it counts as dropped just now by unknown filters, and so comes back if its source's keep it.
func (l *Ledger) RecoverBin(now time.Time) error {
	files, err := BinFiles(l.store, l.Source)
	for key, held := range files {
		r := l.Of(key)
		if r.Bin != nil {
			continue
		}
		if r.Bin = (&Stay{Since: now, Held: held}); r.Status == Erased || r.Status == Deleted {
			continue // it only waits for its time, as does one that cannot be read
		}
		if r.Status = Dropped; held {
			r.Status = Held
		}
		if e, err := l.ReadBin(key); err == nil {
			l.NoteInBin(e, r.Status, *r.Bin)
		}
	}
	return err
}

// PutInBin stages a copy of an entry, which the caller keeps out of the entries, and returns its record.
func (l *Ledger) PutInBin(change *atomstore.Change, e *atomstore.Entry, status Status, stay Stay) (*Record, error) {
	key := atomstore.KeyOfEntry(e.ID)
	stay.Held = status == Held
	var err error
	if before := l.Of(key).Bin; before != nil && before.Held != stay.Held {
		err = l.Discard(change, key)
	}
	return l.NoteInBin(e, status, stay), cmp.Or(err, state.SetFile(change, l.binFile(key, stay.Held), atomstore.Marshal(e)))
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
	r := l.Posts[key]
	file := l.binFile(key, r != nil && r.Bin != nil && r.Bin.Held)
	data, err := state.File(l.store, file)
	if err != nil {
		return nil, err
	}
	e, err := atomstore.Unmarshal(data)
	if err != nil {
		return nil, fmt.Errorf("state/%s is damaged or missing: %w", file, err)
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
	file := l.binFile(key, r.Bin.Held)
	r.Bin = nil
	return state.SetFile(change, file, nil)
}

// PutSourceInBin notes that the whole source is in the bin, and gives it a folder there even if it has no posts.
func (l *Ledger) PutSourceInBin(change *atomstore.Change, address string, stay Stay) error {
	l.Removal, l.Address = &stay, address
	return state.SetFile(change, l.BinFolder()+"/removed", []byte{})
}
