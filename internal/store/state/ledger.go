package state

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
)

// A Ledger is the larger part of a source's state, which is read only when the source has changed.
type Ledger struct {
	// Listed holds what the source listed when it was last read, by the key of the ID it gave.
	Listed map[atomstore.EntryKey]Listing `json:"listed,omitempty"`
	// Repeated holds the keys of IDs that the source has given to more than one post.
	Repeated   []atomstore.EntryKey             `json:"repeated,omitempty"`
	Tombstones map[atomstore.EntryKey]Tombstone `json:"tombstones,omitempty"`

	// Members are a reading list's sources.
	Members []Member `json:"members,omitempty"`
	// Memo belongs to the reader of a registry or a pubsub node.
	Memo json.RawMessage `json:"memo,omitempty"`
}

// A Listing records what became of a listed entry.
type Listing struct {
	// Digest covers the entry as it came and the options that apply to it. While it is the
	// same, the entry is not looked at again. It is empty if the entry must be.
	Digest string `json:"digest,omitempty"`
	// As is the key of the stored entry, if that was stored under another ID.
	As   atomstore.EntryKey `json:"as,omitempty"`
	Held *Held              `json:"held,omitempty"`
}

// StoredAs returns the key under which the entry listed under key is stored.
func (l Listing) StoredAs(key atomstore.EntryKey) atomstore.EntryKey {
	if l.As != 0 {
		return l.As
	}
	return key
}

// StoredKeys returns the keys under which listed entries are stored.
func StoredKeys(listed map[atomstore.EntryKey]Listing) map[atomstore.EntryKey]bool {
	keys := make(map[atomstore.EntryKey]bool, len(listed))
	for key, listing := range listed {
		keys[listing.StoredAs(key)] = true
	}
	return keys
}

// A Tombstone keeps a deleted or expunged entry from coming back as new.
type Tombstone struct {
	Link  string `json:"link,omitempty"`
	Title string `json:"title,omitempty"`
	// Expunged entries never return. A deleted one does, with a date after Updated.
	Expunged bool      `json:"expunged,omitempty"`
	Updated  time.Time `json:"updated,omitzero"`
}

// Bury records a tombstone.
func (l *Ledger) Bury(key atomstore.EntryKey, t Tombstone) {
	if l.Tombstones == nil {
		l.Tombstones = map[atomstore.EntryKey]Tombstone{}
	}
	l.Tombstones[key] = t
}

// A Member is a source as a reading list names it.
type Member struct {
	Address string            `json:"address"`
	Options map[string]string `json:"options,omitempty"`
}

// LedgerFile returns the name of a source's ledger.
func LedgerFile(source atomstore.SourceKey) string { return string(source) + ".json" }

// ReadLedger reads a source's ledger, as Read does.
func ReadLedger(store *atomstore.Store, source atomstore.SourceKey) (*Ledger, error) {
	return Read[Ledger](store, LedgerFile(source))
}

// UpdateLedger stages a source's ledger, as Update does, and returns its revision.
func UpdateLedger(store *atomstore.Store, change *atomstore.Change, source atomstore.SourceKey, l *Ledger) (string, error) {
	data, err := encode(LedgerFile(source), l)
	if err != nil {
		return "", err
	}
	return strconv.FormatUint(xxh3.Hash(data), 36), update(store, change, LedgerFile(source), data)
}
