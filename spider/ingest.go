package spider

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/ical"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// An extent says how much of what a source lists a batch holds.
type extent bool

const (
	whole extent = true  // all of it: a poll
	part  extent = false // only what is new: a push
)

// maxHeld is how many held-back entries of a source the status page can name.
const maxHeld = 5

// An ingest is the one path into the store.
type ingest struct {
	*poll
	extent extent
	// skimmed says that the source's reader leaves out the entries that have not changed.
	skimmed bool

	stored map[atomstore.EntryKey]*atomstore.Row // before this batch; nil until open
	listed map[atomstore.EntryKey]state.Listing  // in this batch
	ties   map[int64]int                         // see rank
	// counted points at the figure in the report that each entry put or removed has added to.
	counted map[atomstore.EntryKey]*int
	// expunged holds the link and title of each expunged entry, for those that return with a new id.
	expunged map[atomstore.Likeness]bool

	events   ical.Checker
	held     []state.Held
	problems []string
	failed   map[string]bool // the IDs that the problems are about
	recheck  time.Time       // when the first entry held for its date is due
	crashes  int
	crash    error // the first filter that broke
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

// ingest takes a batch into the store.
func (p *poll) ingest(ctx context.Context, b batch.Batch, e extent) error {
	in := p.newIngest(e)
	if err := in.add(ctx, b.Entries); err != nil {
		return err
	}
	return in.finish(b)
}

func (p *poll) newIngest(e extent) *ingest {
	return &ingest{
		poll: p, extent: e, skimmed: p.isCopy() && !p.stale(),
		listed:  map[atomstore.EntryKey]state.Listing{},
		counted: map[atomstore.EntryKey]*int{},
		failed:  map[string]bool{},
	}
}

// isCopy reports whether the source is one that the planet follows change by change.
func (p *poll) isCopy() bool { return p.state.Kind == state.Registry || p.state.Kind == state.Pubsub }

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

// open reads what the store has of the source.
func (in *ingest) open() error {
	if in.stored != nil {
		return nil
	}
	if err := in.edit(); err != nil {
		return err
	}
	rows, err := in.store.Index(in.key)
	if err != nil {
		return storeError{err}
	}
	in.stored = make(map[atomstore.EntryKey]*atomstore.Row, len(rows))
	for i := range rows {
		in.stored[rows[i].Key] = &rows[i]
	}
	return nil
}

// add identifies, filters, sanitizes, places and stages entries.
func (in *ingest) add(ctx context.Context, entries []*atomstore.Entry) error {
	if err := in.open(); err != nil {
		return err
	}
	var accepted []*item
	for _, it := range in.identify(entries) {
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
		case changed && in.stored[it.key] == nil:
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
	rest := *it.Entry // the long texts are hashed as they are, which spares escaping them
	rest.Summary.HTML, rest.Content.HTML, rest.Record = "-", "-", ""
	sum := digest.Sum(xxh3.Hash(atomstore.Marshal(&rest))).Text(in.settings, it.Summary.HTML, it.Content.HTML, it.Record)
	it.digest = strconv.FormatUint(uint64(sum), 16)
	last := in.ledger.Listed[it.listedAs]
	if in.force || in.touched(it.key) || last.Digest != it.digest || last.Held == nil && in.stored[it.key] == nil {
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

// finish applies the batch's deletions, and brings the source's state up to date.
func (in *ingest) finish(b batch.Batch) error {
	if err := in.open(); err != nil {
		return err
	}
	if err := in.withdraw(b.Drafts); err != nil {
		return storeError{err}
	}
	// A feed that lists nothing is more often broken for a while than emptied.
	if in.extent == part || b.CutOff || !b.Snapshot && (in.exact() || len(in.listed) == 0) {
		in.keepListings(maps.Keys(in.ledger.Listed))
	}
	in.keepListings(keysOf(b.Kept))
	if err := in.delete(b); err != nil {
		return storeError{err}
	}
	in.ledger.Listed = in.listed

	s := &in.state
	s.Stored = len(in.stored)+in.report.Added > in.report.Deleted
	if in.extent == whole {
		if b.Feed.Title.HTML != "" || len(b.Feed.Links) > 0 {
			in.describe(b.Feed)
		}
		in.noteProblems(append(in.problems, b.Problems...))
		if s.Held = in.held; in.isCopy() {
			s.Held = in.allHeld()
		}
		if !in.skimmed {
			in.markRead()
		}
	} else {
		in.noteProblems(append(append(in.problems, b.Problems...), s.Problems...))
	}
	if !in.recheck.IsZero() && in.recheck.Before(s.FullFetchBy) {
		s.FullFetchBy = in.recheck
	}
	if in.crash != nil {
		s.Settings = "" // read it all again next time
		return partialError{in.crash}
	}
	return nil
}

// allHeld names held-back entries whether or not this batch had them.
func (in *ingest) allHeld() []state.Held {
	var held []state.Held
	for _, listing := range in.listed {
		if listing.Held != nil {
			held = append(held, *listing.Held)
		}
	}
	slices.SortFunc(held, func(a, b state.Held) int { return strings.Compare(a.ID, b.ID) })
	return slices.Clone(held[:min(len(held), maxHeld)])
}

// markRead records that the source has been read in full, under today's settings.
func (p *poll) markRead() {
	p.state.Settings, p.state.FullFetchBy = p.settings, p.clock.now.Add(fullFetchEvery)
}

// problem records that an entry could not be used. What is stored of it stays.
func (in *ingest) problem(it *item, err error) {
	in.problems = append(in.problems, fmt.Sprintf("%.100q: %v", it.ID, err))
	in.failed[it.ID] = true
}
