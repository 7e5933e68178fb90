// Package bin keeps the entries that have left the store because of the operator, until they come
// back or their time is up. Start with Open.
//
// Each source has a folder of its own, with the entry files as they were and a list of why and when
// each came. A Bin stages its changes in the Change that edits the source, so that an entry is in
// the store or in the bin whatever stops a run.
package bin

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/store/state"
)

const (
	folder   = "bin" // in the state
	listFile = "list.json"
)

// A Cause is why an entry left the store.
type Cause string

// The causes.
const (
	Expunged Cause = "expunged" // it was beyond cache_keep_entries, and no longer listed
	Removed  Cause = "removed"  // its source was expunged whole
	Filtered Cause = "filtered"
)

// A Stamp says when something was put in the bin.
type Stamp struct {
	At time.Time `json:"at"`
	// Expunge numbers the expunge that took it, if one did. A later one has a higher number.
	Expunge int64 `json:"expunge,omitempty"`
}

// An Item is an entry in the bin.
type Item struct {
	Stamp
	Cause Cause `json:"cause"`
	// Keep is the cache_keep_entries under which it was Expunged.
	Keep int `json:"keep,omitempty"`
	// Filter names the one by which it was Filtered, and Filters is the Fingerprint of them all.
	Filter  string `json:"filter,omitempty"`
	Filters string `json:"filters,omitempty"`
	// ListedAs is the key of the id under which its source listed it, if that is not its own.
	ListedAs atomstore.EntryKey `json:"listed_as,omitempty"`

	Link  string    `json:"link,omitempty"`
	Title string    `json:"title,omitempty"`
	Place time.Time `json:"place,omitzero"`
}

// Fingerprint changes when the verdicts of a source's filters may.
func Fingerprint[F interface{ Fingerprint() string }](filters []F) string {
	var sum digest.Sum
	for _, f := range filters {
		sum = sum.Text(f.Fingerprint())
	}
	return strconv.FormatUint(uint64(sum), 16)
}

// A List is what a source has in the bin.
type List struct {
	Address string `json:"address,omitempty"`
	// Removal is set if the source was expunged whole. Its state and ledger wait where they were.
	Removal *Stamp                      `json:"removal,omitempty"`
	Items   map[atomstore.EntryKey]Item `json:"items,omitempty"`
}

// A Bin is one source's part of the bin. Changes to it take effect through Save.
type Bin struct {
	List
	Source atomstore.SourceKey

	store  *atomstore.Store
	exists bool
	// partial says that the list is lost, so that there may be files that it lacks.
	partial bool
}

// Sources lists those that have something in the bin.
func Sources(store *atomstore.Store) ([]atomstore.SourceKey, error) {
	names, err := state.Folder(store, folder)
	keys := make([]atomstore.SourceKey, 0, len(names))
	for _, name := range names {
		if !strings.HasPrefix(name, ".") { // as a file manager leaves
			keys = append(keys, atomstore.SourceKey(name))
		}
	}
	return keys, err
}

// Open reads a source's list. One that is missing or damaged is empty, until Recover mends it.
func Open(store *atomstore.Store, source atomstore.SourceKey) (*Bin, error) {
	b := &Bin{Source: source, store: store}
	_, err := os.Stat(filepath.Join(store.Dir(), "state", b.folder()))
	if b.exists = !errors.Is(err, fs.ErrNotExist); b.exists {
		list, err := state.Read[List](store, b.folder()+"/"+listFile)
		if b.List = *list; state.Tolerate(err) != nil {
			return nil, err
		}
		b.partial = len(b.Items) == 0 && b.Removal == nil
	}
	if b.Items == nil {
		b.Items = map[atomstore.EntryKey]Item{}
	}
	return b, nil
}

func (b *Bin) folder() string { return folder + "/" + string(b.Source) }

func (b *Bin) file(key atomstore.EntryKey) string { return b.folder() + "/" + key.String() + ".atom" }

// Recover lists the files that the list has lost, as if their source had been removed just now.
func (b *Bin) Recover(now time.Time) error {
	names, err := state.Folder(b.store, b.folder())
	for _, name := range names {
		var key atomstore.EntryKey
		digits, isEntry := strings.CutSuffix(name, ".atom")
		if !isEntry || key.UnmarshalText([]byte(digits)) != nil {
			continue
		}
		if _, listed := b.Items[key]; listed {
			continue
		}
		item := Item{Stamp: Stamp{At: now}, Cause: Removed}
		if e, err := b.Read(key); err == nil { // one that cannot be read only waits for its time
			item.Link, item.Title, item.Place, b.Address = e.Link(), e.Headline(), e.Place, e.Source.Address
		}
		b.Items[key] = item
	}
	b.partial = err != nil
	return err
}

// Add stages a copy of a stored entry, which the caller deletes from the store. The item needs no
// Link, Title or Place.
func (b *Bin) Add(change *atomstore.Change, e *atomstore.Entry, item Item) error {
	key := atomstore.KeyOfEntry(e.ID)
	item.Link, item.Title, item.Place = e.Link(), e.Headline(), e.Place
	b.Items[key] = item
	return change.SetState(b.file(key), atomstore.Marshal(e))
}

// Read returns an entry as it was stored.
func (b *Bin) Read(key atomstore.EntryKey) (*atomstore.Entry, error) {
	data, err := b.store.State(b.file(key))
	if err != nil {
		return nil, err
	}
	e, err := atomstore.Unmarshal(data)
	if err != nil {
		return nil, fmt.Errorf("state/%s is damaged or missing: %w", b.file(key), err)
	}
	return e, nil
}

// Restore puts an entry that Read has returned back in the store, and takes away its tombstone.
func (b *Bin) Restore(change *atomstore.Change, ledger *state.Ledger, e *atomstore.Entry) error {
	key := atomstore.KeyOfEntry(e.ID)
	if _, err := change.Put(e); err != nil {
		return err
	}
	if ledger.Tombstones[key].Expunged {
		delete(ledger.Tombstones, key)
	}
	return b.Discard(change, key)
}

// Discard deletes an entry for good, if the bin has it.
func (b *Bin) Discard(change *atomstore.Change, key atomstore.EntryKey) error {
	if _, ok := b.Items[key]; !ok {
		return nil
	}
	delete(b.Items, key)
	return change.SetState(b.file(key), nil)
}

// Empty deletes for good all that the source has in the bin.
func (b *Bin) Empty(change *atomstore.Change) error {
	b.List, b.exists = List{Items: map[atomstore.EntryKey]Item{}}, false
	return change.SetState(b.folder(), nil)
}

// Save stages the list, if it has changed.
func (b *Bin) Save(change *atomstore.Change) error {
	if len(b.Items) > 0 || b.Removal != nil {
		return state.Update(b.store, change, b.folder()+"/"+listFile, &b.List)
	}
	if !b.exists || b.partial {
		return nil
	}
	return b.Empty(change)
}
