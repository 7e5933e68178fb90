package spider

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// An ingest takes one reading along the one path into the store. It touches nothing that is shared.
type ingest struct {
	reading *Reading
	source  *Source
	key     atomstore.SourceKey
	kind    state.Traits
	options *Options
	store   *atomstore.Writer
	now     time.Time
	dated   time.Time // see commit
	bans    bans

	state  state.Source      // as it will be saved
	ledger *ledger.Ledger    // nil until needed
	change *atomstore.Change // nil until needed
	report Report

	// stored has the posts that were there before the batch's entries, and rows the same, newest
	// first, unless it is nil. staged has those among them that this ingest has written.
	stored map[atomstore.EntryKey]*index.Row
	rows   []index.Row
	staged map[atomstore.EntryKey]*atomstore.Entry
	// listed has the posts that the batch lists, and given the keys that it has given to new ones.
	listed, given map[atomstore.EntryKey]bool
	aliased       map[atomstore.EntryKey][]atomstore.EntryKey // see keysOf
	vanished      map[atomstore.EntryKey]bool                 // see noteVanished
	ties          map[int64]int                               // see rank
	places        *state.Span                                 // see span
	// counted points at the figure in the report that each entry put or removed has added to.
	counted map[atomstore.EntryKey]*int

	head      clean.Head
	events    ical.Checker
	problems  []error
	failed    map[string]bool // the IDs that the problems are about
	recheck   time.Time       // when the first entry that waits for its date is due
	approved  bool            // the operator has let the feed in as another one
	parked    bool            // it is an empty feed under another name, or after a lapse
	adoptions []adoption
	dropped   int    // how many stored posts the filters have dropped
	droppedBy string // the last filter that did
	crashes   int
	crash     error // the first filter that broke
}

func (c *commit) newIngest(r *Reading, current state.Source) *ingest {
	switch {
	case r.pushed:
	case current.Suspect != nil && r.batch == nil && !r.vouched: // it still says what it is held for, wherever that leads
		current.Validators, current.WaitUntil = r.contact.Validators, r.contact.WaitUntil
	default:
		current.Contact = r.contact
	}
	return &ingest{
		reading: r, source: r.source, key: r.source.key(), kind: current.Kind.Traits(),
		options: c.options, store: c.store, now: c.now, dated: c.dated, bans: c.bans,
		state: current,
	}
}

// take stages all that the reading holds. After a partialError, what is staged still counts.
func (in *ingest) take(ctx context.Context) (err error) {
	r, before := in.reading, in.state
	step := in.followClock()
	_, approving := in.dueApproval()
	editing := r.batch != nil || step != steady || approving
	if !editing && r.memo == nil {
		return nil
	}
	var damage error
	if in.ledger, damage = ledger.Open(in.store.Store, in.key); state.Tolerate(damage) != nil {
		return storeError{damage}
	}
	if editing {
		if taken, err := in.edit(ctx, step); !taken {
			in.abandon(before)
			return err
		}
	}
	if r.memo != nil {
		memo, err := r.memo(func(id string) bool { return in.failed[clean.Line(id)] })
		if err != nil || !editing && bytes.Equal(memo, in.ledger.Memo) {
			in.abandon(before)
			return err
		}
		in.ledger.Memo = memo
	}
	if damage != nil {
		in.report.news(r.Address(), damage.Error()+": posts that were deleted or expunged may return")
	}
	if err := in.seal(); err != nil {
		return storeError{err}
	}
	if in.crash != nil {
		in.state.Settings = "" // read it all again next time
		return partialError{in.crash}
	}
	return nil
}

// abandon drops what has been staged, and with it what the state and the report say of that.
func (in *ingest) abandon(before state.Source) {
	in.change, in.adoptions, in.state, in.report = nil, nil, before, Report{Outdated: in.report.Outdated}
}

// seal stages the ledger and the index.
func (in *ingest) seal() error {
	if in.change == nil {
		in.change = in.store.Change(in.key)
	}
	in.state.Revision = in.ledger.Revision()
	return cmp.Or(in.ledger.Save(in.change), index.Seal(in.change))
}

func (in *ingest) result() staged {
	return staged{address: in.source.Address, state: in.state, change: in.change, report: in.report, parked: in.parked, adoptions: in.adoptions}
}

// count adds an entry to a figure of the report, or if that is nil, to none. A registry may
// yield an entry twice, and it counts once.
func (in *ingest) count(key atomstore.EntryKey, figure *int) {
	if before := in.counted[key]; before != nil {
		*before--
	}
	if in.counted[key] = figure; figure != nil {
		*figure++
	}
}

// touched reports whether this batch has already put or removed an entry.
func (in *ingest) touched(key atomstore.EntryKey) bool { return in.counted[key] != nil }

// edit stages the changes to the source's posts, unless there is an error, or a push that is not to be believed.
func (in *ingest) edit(ctx context.Context, step step) (taken bool, err error) {
	if in.rows, err = index.Of(in.store).Rows(in.key); err != nil {
		return false, storeError{err}
	}
	in.ledger.Align(in.rows)
	in.change, in.stored = in.store.Change(in.key), make(map[atomstore.EntryKey]*index.Row, len(in.rows))
	for i := range in.rows {
		in.stored[in.rows[i].Key] = &in.rows[i]
	}
	in.staged, in.counted, in.failed = map[atomstore.EntryKey]*atomstore.Entry{}, map[atomstore.EntryKey]*int{}, map[string]bool{}
	in.listed, in.given, in.vanished = map[atomstore.EntryKey]bool{}, map[atomstore.EntryKey]bool{}, map[atomstore.EntryKey]bool{}

	err = in.rewind(step)
	if since, due := in.dueApproval(); err == nil && due {
		err = in.approve(since)
	}
	if err != nil {
		return false, storeError{err}
	}
	if b := in.reading.batch; b != nil {
		return in.addBatch(ctx, b)
	}
	return true, nil
}

func (in *ingest) addBatch(ctx context.Context, b *batch.Batch) (taken bool, err error) {
	if !b.Partial {
		if err := in.adoptAliases(); err != nil {
			return false, err
		}
	}
	items, before := in.identify(in.limitEvents(b.Entries)), len(in.stored)
	switch reason := in.suspicion(b, items); {
	case in.reading.pushed && (reason != nil || in.state.Suspect != nil): // it lists only new posts in any case
		in.report.Outdated = append(in.report.Outdated, in.source.Address)
		return false, nil
	case reason != nil:
		err := in.hold(ctx, b, items, reason)
		return err == nil, err
	}
	if err := in.endQuarantine(b, items); err != nil {
		return false, storeError{err}
	}
	if err := in.add(ctx, items); err != nil {
		return false, err
	}
	for entries, err := range b.Spool.All() {
		if err != nil {
			return false, storeError{err}
		}
		if err := in.add(ctx, in.identify(entries)); err != nil {
			return false, err
		}
	}
	if err := in.applyDeletions(b); err != nil {
		return false, storeError{err}
	}
	in.noteVanished()
	in.reportDropped(before)
	in.updateState(b)
	return true, nil
}

// add filters, sanitizes, places and stages entries.
func (in *ingest) add(ctx context.Context, items []*item) error {
	var accepted []*item
	in.bans.watch(in, items)
	for _, it := range items {
		if in.isUnchanged(it) {
			if in.list(it).Status == ledger.Erased {
				in.forgetProblems(it)
			}
			continue
		}
		ok, err := in.admit(ctx, it)
		if err != nil {
			return err
		}
		if ok {
			accepted = append(accepted, it)
		}
	}
	for _, it := range in.place(accepted) {
		changed, err := in.change.Put(it.Entry)
		switch {
		case err != nil:
			return storeError{err}
		case changed && (in.stored[it.key] == nil || in.counted[it.key] == &in.report.Added):
			in.count(it.key, &in.report.Added)
		case changed:
			in.count(it.key, &in.report.Edited)
		}
	}
	return nil
}

// isUnchanged reports whether the entry came just like this last time, so that there is nothing to do.
func (in *ingest) isUnchanged(it *item) bool {
	r := in.ledger.Posts[it.key]
	if r == nil || r.Digest != it.digest || in.reading.force || in.touched(it.key) {
		return false
	}
	return r.Status == ledger.Stored && in.stored[it.key] != nil || r.Status == ledger.Dropped || isFinal(r)
}

// note returns an entry's record, with what the source now says of it.
func (in *ingest) note(it *item) *ledger.Record {
	r := in.ledger.Of(it.key)
	if r.ListedAs = 0; it.key != it.listedAs {
		r.ListedAs = it.listedAs
	}
	if row := in.stored[it.key]; r.Seen == 0 && row != nil { // it was imported, or its ledger was lost
		r.Seen = cmp.Or(unix(row.Place()), in.now.Unix())
	} else if r.Seen == 0 {
		r.Seen = in.now.Unix()
		if back := in.state.SteppedBack; back != nil {
			r.Rewound = back.From.Unix()
		}
	}
	if r.Date = unix(dateOf(it.Entry)); it.restamped {
		r.Date = 0
	}
	return r
}

// list is note for an entry that counts as listed.
func (in *ingest) list(it *item) *ledger.Record {
	r := in.note(it)
	if r.Position == 0 || !in.reading.batch.Partial {
		r.Position = it.position
	}
	r.Probe, in.listed[it.key] = nil, true
	return r
}

// keep stages a post that did not come with the batch. From then on it counts as stored.
func (in *ingest) keep(e *atomstore.Entry, figure *int) error {
	row := index.NewRow(e, atomstore.Marshal(e))
	in.stored[row.Key], in.staged[row.Key], in.rows = &row, e, nil
	in.count(row.Key, figure)
	_, err := in.change.Put(e)
	return err
}

// read returns a stored post, or nil if there is none that can be read.
func (in *ingest) read(key atomstore.EntryKey) *atomstore.Entry {
	e := in.staged[key]
	if e == nil && in.stored[key] != nil {
		e, _ = in.store.Read(in.key, key) // the build reports a damaged file
	}
	return e
}

func (in *ingest) sortedRows() []index.Row {
	if in.rows == nil {
		for _, row := range slices.SortedFunc(maps.Values(in.stored), index.NewestFirst) {
			in.rows = append(in.rows, *row)
		}
	}
	return in.rows
}
