// Package ledger keeps one record for each post that a source has ever listed, which says what has
// become of it. Start with [Open].
//
// A post that has left the entries but may come back has its file in the bin. A ledger stages its
// changes in the Change that edits the source, so that a post is in one of the two whatever stops a run.
// What concerns no single source is in the [Planet]'s ledger.
package ledger

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A Ledger is the larger part of a source's state, which is read only when the source has changed.
type Ledger struct {
	// Address is set while the bin has something of the source.
	Address string `json:"address,omitempty"`
	// Posts are by the key under which each is stored, or would be.
	Posts map[atomstore.EntryKey]*Record `json:"posts,omitempty"`
	// Read says that the positions are known: spider has read the source since the ledger was begun.
	Read bool `json:"read,omitempty"`
	// Built says that a build has noted the arrivals, so that a post without one is new.
	Built bool `json:"built,omitempty"`
	// Removal is set while the whole source is in the bin.
	Removal *Stay `json:"removal,omitempty"`
	// Lapses has, by lapse as the config spells it, the posts that the former address left in that
	// time. The new address may bring posts of the same days, so the dates alone do not tell.
	Lapses map[string][]atomstore.EntryKey `json:"lapses,omitempty"`
	// Members are a reading list's sources.
	Members []Member `json:"members,omitempty"`
	// Memo belongs to the reader of a registry or a pubsub node.
	Memo json.RawMessage `json:"memo,omitempty"`

	Source atomstore.SourceKey `json:"-"`
	store  *atomstore.Store
}

// A Member is a source as a reading list names it.
type Member struct {
	Address string            `json:"address"`
	Options map[string]string `json:"options,omitempty"`
}

// File returns the name of a source's ledger.
func File(source atomstore.SourceKey) string { return string(source) + ".json" }

var fileName = regexp.MustCompile(`^([a-z0-9-]*[0-9a-f]{16})\.json$`)

// SourceOf returns the source whose ledger a file of the state is.
func SourceOf(name string) (source atomstore.SourceKey, ok bool) {
	return atomstore.SourceKey(strings.TrimSuffix(name, ".json")), fileName.MatchString(name)
}

// Exists reports whether a source has a ledger.
func Exists(store *atomstore.Store, source atomstore.SourceKey) bool {
	_, err := os.Stat(filepath.Join(store.Dir(), "state", File(source)))
	return err == nil
}

// Open reads a source's ledger. The result is never nil: it is empty for a missing file, and with an error.
func Open(store *atomstore.Store, source atomstore.SourceKey) (*Ledger, error) {
	l, err := state.Read[Ledger](store, File(source))
	if l.Source, l.store = source, store; l.Posts == nil {
		l.Posts = map[atomstore.EntryKey]*Record{}
	}
	maps.DeleteFunc(l.Posts, func(_ atomstore.EntryKey, r *Record) bool { return r == nil })
	return l, err
}

// Of returns a post's record, which it makes if there is none.
func (l *Ledger) Of(key atomstore.EntryKey) *Record {
	r := l.Posts[key]
	if r == nil {
		r = new(Record)
		l.Posts[key] = r
	}
	return r
}

// Keys returns those of the posts that chosen picks, in order.
func (l *Ledger) Keys(chosen func(*Record) bool) (keys []atomstore.EntryKey) {
	for key, r := range l.Posts {
		if chosen(r) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Align makes the records agree with the entries, which have the last word: they may have been
// imported, or restored from a backup.
func (l *Ledger) Align(rows []index.Row) {
	for i := range rows {
		if r := l.Of(rows[i].Key); !r.Status.IsStored() && r.Status != Erased {
			r.SetStored()
			r.Digest = ""
		}
	}
}

// Traits returns what a stored post is judged by, with the date that its source last gave it.
func (l *Ledger) Traits(row *index.Row) match.Traits {
	traits := row.Traits()
	if r := l.Posts[row.Key]; r != nil && r.Seen != 0 {
		traits.Date = r.Date
	}
	return traits
}

// Written returns a stored post's place, or if it came much later than that, about when it came:
// whoever takes over a feed can date a post as they like. Those of the first reading may be of any age.
func (l *Ledger) Written(row *index.Row, firstReading time.Time) time.Time {
	const lag = 2 * 24 * time.Hour
	if r := l.Posts[row.Key]; r != nil && r.Seen > firstReading.Unix() && !firstReading.IsZero() {
		if came := time.Unix(r.Seen, 0).Add(-lag); came.After(row.Place()) {
			return came
		}
	}
	return row.Place()
}

// Known returns the posts that an entry may be, newest first, and their keys.
func (l *Ledger) Known(rows []index.Row) (known []match.Known, keys []atomstore.EntryKey) {
	add := func(key atomstore.EntryKey, traits match.Traits) {
		r := cmp.Or(l.Posts[key], &Record{})
		known = append(known, match.Known{Traits: traits, IDs: [2]uint64{uint64(key), uint64(cmp.Or(r.ListedAs, key))}, Position: r.Position, Seen: r.Seen})
		keys = append(keys, key)
	}
	gone := l.Keys(func(r *Record) bool { return r.Traits != match.Traits{} })
	slices.SortStableFunc(gone, func(a, b atomstore.EntryKey) int { return cmp.Compare(l.Posts[b].Traits.Date, l.Posts[a].Traits.Date) })
	known, keys = slices.Grow(known, len(rows)+len(gone)), slices.Grow(keys, len(rows)+len(gone))
	for i := range rows {
		for ; len(gone) > 0 && l.Posts[gone[0]].Traits.Date > rows[i].Place().Unix(); gone = gone[1:] {
			add(gone[0], l.Posts[gone[0]].Traits)
		}
		if r := l.Posts[rows[i].Key]; r == nil || r.Traits == (match.Traits{}) {
			add(rows[i].Key, l.Traits(&rows[i]))
			known[len(known)-1].Imported = rows[i].Marks.Has(atomstore.Imported) && (r == nil || r.Seen == 0)
		}
	}
	for _, key := range gone {
		add(key, l.Posts[key].Traits)
	}
	return known, keys
}

// Revision returns a digest of what the source has last said.
func (l *Ledger) Revision() string {
	sum := digest.Sum(0).Text(string(l.Memo), fmt.Sprint(l.Members))
	for key, r := range l.Posts {
		if r.Position > 0 {
			sum += digest.Sum(key).Text(r.Digest)
		}
	}
	return strconv.FormatUint(uint64(sum), 36)
}

// Save stages the ledger, unless it is unchanged.
func (l *Ledger) Save(change *atomstore.Change) (err error) {
	binned := l.Removal != nil
	for _, r := range l.Posts {
		if binned = binned || r.Bin != nil; r.Position == 0 && r.Bin == nil {
			r.ID, r.Title, r.Link, r.Digest = "", "", "", ""
		}
	}
	if !binned {
		if l.Address != "" {
			err = state.SetFile(change, l.BinFolder(), nil)
		}
		l.Address = ""
	}
	data, jsonErr := json.Marshal(l)
	if err := cmp.Or(err, jsonErr); err != nil {
		return err
	}
	return state.UpdateData(l.store, change, File(l.Source), append(data, '\n'))
}

// Delete stages the removal of the ledger, and of all that the source has in the bin.
func (l *Ledger) Delete(change *atomstore.Change) error {
	return errors.Join(state.SetFile(change, File(l.Source), nil), state.SetFile(change, l.BinFolder(), nil))
}
