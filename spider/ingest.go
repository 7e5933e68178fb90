package spider

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/trace"
)

// maxHeld is how many held-back entries of a source the status page can name.
const maxHeld = 5

// An ingest takes one reading along the one path into the store. It touches nothing that is shared.
type ingest struct {
	reading     *Reading
	source      *Source
	key         atomstore.SourceKey
	kind        state.Traits
	options     *Options
	store       *atomstore.Writer
	clock       clock
	blacklisted func(id, link, title string) bool
	erased      trace.Erased

	state  state.Source      // as it will be saved
	ledger *state.Ledger     // nil until needed
	change *atomstore.Change // nil until needed
	report Report

	stored map[atomstore.EntryKey]*atomstore.Row // before this batch
	listed map[atomstore.EntryKey]state.Listing  // in this batch
	ties   map[int64]int                         // see rank
	// counted points at the figure in the report that each entry put or removed has added to.
	counted map[atomstore.EntryKey]*int
	// expunged holds the link and title of each expunged entry, for those that return with a new id.
	expunged   map[atomstore.Likeness]bool
	departures departures

	events    ical.Checker
	held      []state.Held
	problems  []string
	failed    map[string]bool // the IDs that the problems are about
	recheck   time.Time       // when the first entry held for its date is due
	newest    time.Time       // the latest date among the posts listed
	approved  bool            // the operator has let the feed in as another one
	adoptions []*adoption
	crashes   int
	crash     error // the first filter that broke
}

// An item is an entry on its way.
type item struct {
	*atomstore.Entry
	givenID  string             // the source's id, before any repeats were told apart
	listedAs atomstore.EntryKey // the key of the source's id
	key      atomstore.EntryKey // the key in the store
	digest   string
	old      *atomstore.Entry // what is stored, once it has been read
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
		options: c.options, store: c.store, clock: c.clock, blacklisted: c.blacklisted, erased: c.erased,
		state: current,
	}
}

// take stages all that the reading holds. After a partialError, what is staged still counts.
func (in *ingest) take(ctx context.Context) error {
	r := in.reading
	if r.batch == nil && r.memo == nil {
		return nil
	}
	ledger, damage := state.ReadLedger(in.store.Store, in.key)
	if in.ledger = ledger; state.Tolerate(damage) != nil {
		return storeError{damage}
	}
	if r.batch != nil {
		if taken, err := in.addBatch(ctx, r.batch); !taken {
			return err
		}
	}
	if r.memo != nil {
		memo, err := r.memo(func(id string) bool { return in.failed[clean.Line(id)] })
		if err != nil || r.batch == nil && bytes.Equal(memo, ledger.Memo) {
			return err
		}
		ledger.Memo = memo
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

// seal stages the ledger and the index.
func (in *ingest) seal() (err error) {
	if in.change == nil {
		in.change = in.store.Change(in.key)
	}
	if in.state.Revision, err = state.UpdateLedger(in.store.Store, in.change, in.key, in.ledger); err != nil {
		return err
	}
	return in.change.Seal()
}

func (in *ingest) result() staged {
	return staged{address: in.source.Address, state: in.state, change: in.change, report: in.report, newest: in.newest, adoptions: in.adoptions}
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

// addBatch stages a batch, unless it is held back or there is an error.
func (in *ingest) addBatch(ctx context.Context, b *batch.Batch) (taken bool, err error) {
	rows, err := in.store.Index(in.key)
	if err != nil {
		return false, storeError{err}
	}
	in.stored = make(map[atomstore.EntryKey]*atomstore.Row, len(rows))
	for i := range rows {
		in.stored[rows[i].Key] = &rows[i]
	}
	var adopted []*atomstore.Entry
	if !b.Partial {
		if adopted, err = in.adoptAliases(b.Entries); err != nil {
			return false, err
		}
	}
	if !in.kind.LooseIDs { // these sources say what exists
		adopted = nil
	}
	items := in.identify(slices.Concat(in.limitEvents(b.Entries), adopted))
	if in.hold(b, rows, items) {
		return false, nil
	}

	in.change = in.store.Change(in.key)
	in.listed, in.counted, in.failed = map[atomstore.EntryKey]state.Listing{}, map[atomstore.EntryKey]*int{}, map[string]bool{}
	if err := in.openBin(); err != nil {
		return false, err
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
	if err := cmp.Or(in.applyDeletions(b), in.pullBack(), in.endAdoptions(), in.saveDepartures()); err != nil {
		return false, storeError{err}
	}
	in.updateState(b)
	return true, nil
}

// add filters, sanitizes, places and stages entries.
func (in *ingest) add(ctx context.Context, items []*item) error {
	var accepted []*item
	for _, it := range items {
		if date := dateOf(it.Entry); date.After(in.newest) && !date.After(in.clock.now) {
			in.newest = date
		}
		if in.unchanged(it) {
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

// unchanged reports whether the entry came just like this last time, so that there is nothing to do.
func (in *ingest) unchanged(it *item) bool {
	it.Source.Address, it.Source.Name = in.source.Address, in.source.Name
	it.digest = strconv.FormatUint(uint64(digest.Fields(it.Entry).Text(in.reading.settings)), 16)
	last := in.ledger.Listed[it.listedAs]
	if in.reading.force || in.touched(it.key) || last.Digest != it.digest || last.Held == nil && in.stored[it.key] == nil {
		return false
	}
	in.list(it, last.Digest, last.Held)
	return true
}

// list records what became of an entry.
func (in *ingest) list(it *item, digest string, held *state.Held) {
	listing := state.Listing{Digest: digest, Held: held}
	if it.key != it.listedAs {
		listing.As = it.key
	}
	in.listed[it.listedAs] = listing
	if held != nil && len(in.held) < maxHeld {
		in.held = append(in.held, *held)
	}
}

// problem records that an entry could not be used. What is stored of it stays.
func (in *ingest) problem(it *item, err error) {
	in.problems = append(in.problems, fmt.Sprintf("%.100q: %v", it.ID, err))
	in.failed[it.ID] = true
}
