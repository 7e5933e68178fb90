package spider

import (
	"context"
	"errors"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/entry/normalize"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// After this many crashes the filters are not run on the source's other entries: a filter
// that hangs would cost its time limit for each.
const maxCrashes = 3

// admit decides whether an entry is to be stored, and if so leaves it filtered and sanitized.
// The error is for a failure that ends the reading.
func (in *ingest) admit(ctx context.Context, it *item) (bool, error) {
	in.list(it, "", nil) // unless it gets further, it is looked at again next time
	if in.buried(it) || in.options.ID != "" && slices.Contains(it.Via, in.options.ID) {
		return false, nil
	}
	if due, ok := in.embargo(it); ok {
		if in.recheck.IsZero() || due.Before(in.recheck) {
			in.recheck = due
		}
		in.list(it, "", heldFor(it, "dated in the future, "+due.Format("2006-01-02 15:04 UTC")))
		return false, nil
	}
	if kept, err := in.filter(ctx, it); !kept {
		return false, err
	}
	if err := in.restore(it); err != nil {
		return false, storeError{err}
	}
	id := it.ID
	if it.key != it.listedAs && in.stored[it.key] != nil {
		old := in.readStored(it)
		if old == nil {
			in.problem(it, errors.New("its stored copy is damaged: run vesper verify --repair"))
			return false, nil
		}
		id = old.ID
	}
	usable, problem := normalize.Entry(it.Entry, id, normalize.Source{
		Address: in.source.Address, Name: in.source.Name, EmbedHosts: in.options.EmbedHosts, Events: &in.events,
	})
	if problem != nil {
		in.problem(it, problem)
	} else {
		in.list(it, it.digest, nil)
	}
	if old := in.readStored(it); usable && old != nil {
		clean.KeepSpelling(it.Entry, old)
	}
	if usable {
		in.stampEvent(it)
	}
	in.keepFormerLinks(it)
	return usable, nil
}

// filter runs the source's filters. An entry that one drops leaves the store for the bin.
func (in *ingest) filter(ctx context.Context, it *item) (kept bool, err error) {
	for _, f := range in.source.Filters {
		if in.crashes >= maxCrashes {
			return false, nil
		}
		e, err := f.Apply(ctx, it.Entry)
		switch {
		case err != nil && ctx.Err() != nil:
			return false, ctx.Err()
		case err != nil:
			if in.crashes++; in.crash == nil {
				in.crash = err
			}
			return false, nil
		case e == nil:
			in.list(it, it.digest, heldFor(it, "dropped by "+f.Name()))
			if err := in.drop(it, f); err != nil {
				return false, storeError{err}
			}
			return false, nil
		}
		e.ID, e.Source.Address, e.Source.Name = it.ID, in.source.Address, in.source.Name
		it.Entry = e
	}
	return true, nil
}

// readStored returns the stored version of an entry, or nil if there is none that can be read.
func (in *ingest) readStored(it *item) *atomstore.Entry {
	if it.old == nil && in.stored[it.key] != nil {
		it.old, _ = in.store.Read(in.key, it.key) // a damaged file is replaced
	}
	return it.old
}

func heldFor(it *item, reason string) *state.Held {
	return &state.Held{ID: it.ID, Title: clean.Line(it.Headline()), Link: sanitize.URL(it.Link(), ""), Reason: clean.Line(reason)}
}
