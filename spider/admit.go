package spider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/entry/filter"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/entry/normalize"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/sanitize"
)

// After this many crashes the filters are not run on the source's other entries: a filter
// that hangs would cost its time limit for each.
const maxCrashes = 3

// admit decides whether an entry is to be stored, and if so leaves it filtered and sanitized.
// The error is for a failure that ends the reading.
func (in *ingest) admit(ctx context.Context, it *item) (bool, error) {
	refused := in.refuses(it)
	r := in.list(it)
	if r.Digest = ""; refused { // without a digest it is looked at again next time
		if r.Digest = it.digest; r.Status == ledger.Erased { // it is followed through its edits, as a stored post is
			r.Traits = in.toRemember(*it.Traits())
		}
		return false, nil
	}
	if in.options.ID != "" && slices.Contains(it.Via, in.options.ID) {
		in.leaveOut(it, ledger.Unusable, problem.Plain("passed on by this planet itself"))
		return false, nil
	}
	if due, waits := in.embargo(it); waits {
		if in.recheck.IsZero() || due.Before(in.recheck) {
			in.recheck = due
		}
		in.leaveOut(it, ledger.Waiting, problem.New("future_until", "dated in the future, %s", due.Format("2006-01-02 15:04 UTC")))
		return false, nil
	}
	switch kept, by, err := in.filter(ctx, it); {
	case by != nil:
		r.Digest = it.digest
		return false, in.drop(it, by)
	case !kept:
		in.leaveOut(it, ledger.Unusable, nil)
		return false, err
	}
	if err := in.restore(it); err != nil {
		return false, storeError{err}
	}
	problems := len(in.problems)
	if !in.sanitize(it) {
		in.leaveOut(it, ledger.Unusable, nil)
		return false, nil
	}
	if r.SetStored(); len(in.problems) == problems {
		r.Digest = it.digest
	}
	in.keepFormerLinks(it)
	in.keepReplaced(it)
	return true, nil
}

// leaveOut records why an entry is not stored. What the store or the bin has of it stays as it is.
func (in *ingest) leaveOut(it *item, status ledger.Status, reason problem.Problem) {
	if r := in.ledger.Of(it.key); in.stored[it.key] == nil && r.Bin == nil {
		in.setStatus(it, status, reason)
	}
}

func (in *ingest) setStatus(it *item, status ledger.Status, reason problem.Problem) {
	r := in.ledger.Of(it.key)
	r.Set(status, in.toRemember(*it.Traits()))
	r.ID, r.Title, r.Link, r.Reason = it.ID, clean.Line(it.Headline()), sanitize.URL(it.Link(), ""), reason.Map(clean.Line)
}

// toRemember returns what the ledger needs of a post's traits.
func (in *ingest) toRemember(traits match.Traits) match.Traits {
	if in.kind.LooseIDs {
		return traits
	}
	return traits.Bare()
}

// filter runs the source's filters, and returns the one that drops the entry, if any. After a
// crash the entry is neither kept nor dropped.
func (in *ingest) filter(ctx context.Context, it *item) (kept bool, by Filter, err error) {
	for _, f := range in.source.Filters {
		if it.Traits(); in.crashes >= maxCrashes {
			return false, nil, nil
		}
		e, err := f.Apply(ctx, it.Entry)
		switch {
		case err != nil && ctx.Err() != nil:
			return false, nil, ctx.Err()
		case err != nil:
			if in.crashes++; in.crash == nil {
				in.crash = err
			}
			return false, nil, nil
		case e == nil:
			return false, f, nil
		}
		e.ID, e.Source.Address, e.Source.Name = it.ID, in.source.Address, in.source.Name
		it.Entry = e
	}
	return true, nil, nil
}

// sanitize makes an entry fit to be stored under its key, and reports whether it can be.
func (in *ingest) sanitize(it *item) bool {
	id, old := it.ID, in.readStored(it)
	switch {
	case atomstore.KeyOfEntry(id) == it.key:
	case old != nil:
		id = old.ID
	case in.stored[it.key] != nil:
		in.problem(it, errors.New("its stored copy is damaged: run vesper verify --repair"))
		return false
	default: // its first id went with its file
		in.rekey(it)
		id = it.ID
	}
	usable, problem := normalize.Entry(it.Entry, id, normalize.Source{
		Address: in.source.Address, Name: in.source.Name, EmbedHosts: in.options.EmbedHosts, Events: &in.events, Head: &in.head,
	})
	if problem != nil {
		in.problem(it, problem)
	}
	if usable {
		in.stampEvent(it)
	}
	return usable
}

// rekey moves a post's record to the key of the id that it has now.
func (in *ingest) rekey(it *item) {
	r, listed := in.ledger.Of(it.key), in.listed[it.key]
	delete(in.ledger.Posts, it.key)
	in.giveKey(it, false)
	in.ledger.Posts[it.key], in.listed[it.key], in.aliased = r, listed, nil
	in.note(it)
}

// readStored returns the stored version of an entry, or nil if there is none that can be read.
func (in *ingest) readStored(it *item) *atomstore.Entry {
	if it.stored == nil {
		it.stored = in.read(it.key)
	}
	return it.stored
}

// problem records that an entry could not be used. What is stored of it stays.
func (in *ingest) problem(it *item, err error) {
	in.problems = append(in.problems, fmt.Errorf("%.100q: %w", it.ID, err))
	in.failed[it.ID] = true
}

// restore brings an entry back from the bin, if it is there. It then counts as stored, and so
// keeps its place and marks.
func (in *ingest) restore(it *item) error {
	r := in.ledger.Of(it.key)
	if r.Bin == nil {
		return nil
	}
	// If that copy is damaged, the source's is all there is.
	if old, err := in.ledger.ReadBin(it.key); err == nil && in.stored[it.key] == nil {
		if err := in.keep(old, &in.report.Added); err != nil {
			return err
		}
		r.SetStored()
	}
	return in.ledger.Discard(in.change, it.key)
}

// drop records that a filter has dropped an entry. What was stored of it goes to the bin.
func (in *ingest) drop(it *item, by Filter) (err error) {
	if in.stored[it.key] != nil && !in.touched(it.key) {
		in.dropped, in.droppedBy = in.dropped+1, by.Name()
	}
	r, old := in.ledger.Of(it.key), in.readStored(it)
	stay := ledger.Stay{Since: in.now, Filters: ledger.Fingerprint(in.source.Filters)}
	if old != nil && in.options.BinDays > 0 {
		_, err = in.ledger.PutInBin(in.change, old, ledger.Dropped, stay)
	} else if r.Bin != nil && r.Status != ledger.Dropped {
		stay.Place, stay.Held = r.Bin.Place, r.Bin.Held
		r.Bin = &stay
	}
	in.setStatus(it, ledger.Dropped, verdictOf(by))
	if err = cmp.Or(err, in.unstore(it.key)); err != nil {
		return storeError{err}
	}
	return nil
}

func verdictOf(f Filter) problem.Problem {
	if rule, ok := f.(*filter.Rule); ok {
		return rule.Verdict()
	}
	return problem.New("dropped", "dropped by %s", f.Name())
}

// reportDropped tells of a source that has lost more than half of its posts to the filters.
func (in *ingest) reportDropped(stored int) {
	if 2*in.dropped <= stored {
		return
	}
	wayBack := "bin_days is 0, so only those that the source still lists come back if you undo that"
	if days := in.options.BinDays; days > 0 {
		wayBack = fmt.Sprintf("if that is a mistake, undo it within %d days, and they come back from the bin", days)
	}
	in.report.news(in.state.Shown(in.source.Address), fmt.Sprintf("%d of its %d posts were dropped by %s\nhint: %s", in.dropped, stored, in.droppedBy, wayBack))
}
