package spider

import (
	"context"
	"encoding/json"
	"iter"
	"slices"
	"sync"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/parallel"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// A Reading is what one source had to say, on its way to [Spider.Commit]. It is committed once.
type Reading struct {
	source   *Source
	settings string
	mask     mask
	host     string // that is asked first, or "" if that is no web server
	// last is the source's state when the reading began.
	last state.Source
	// skipped says that the source was not due, pushed that it was not asked, and full that
	// it was read whatever its validators said.
	skipped, pushed, full, force bool
	// weekly says that the weekly full fetch is due, and vouched that the operator has named a new
	// address, which may well serve another feed.
	weekly, vouched bool

	contact state.Contact
	// batch is nil if nothing has changed. It may come together with err.
	batch   *batch.Batch
	members []ledger.Member
	// memo, if set, returns what the source's reader leaves for the next, given the entries that failed.
	memo func(failed func(id string) bool) (json.RawMessage, error)
	err  error
}

// Address returns the address of the source that was read.
func (r *Reading) Address() string { return r.source.Address }

// Read is the first step of a run. It reads the sources that pass picks, and yields each as it
// ends, those that are not due first. It takes no lock, and changes nothing in the store.
//
// While the loop's body runs, the other sources wait, so that documents do not pile up in memory.
// A source that fails is yielded like any other. One that the end of ctx cuts short is not.
func (s *Spider) Read(ctx context.Context, store *atomstore.Store, sources []Source, pass Pass) (iter.Seq[*Reading], error) {
	states, err := state.ReadSources(store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	due, skipped := s.plan(store, states, sources, pass)
	return func(yield func(*Reading) bool) {
		for _, reading := range skipped {
			if !yield(reading) {
				return
			}
		}
		readAll(ctx, s.http, due, func(r *Reading) *Reading { return r })(yield)
	}, nil
}

// plan sorts the sources that pass picks into those to read and those to leave alone.
func (s *Spider) plan(store *atomstore.Store, states *state.Sources, sources []Source, pass Pass) (due []*reader, skipped []*Reading) {
	resumePauses(s.http, states)
	if pass.Only != nil {
		sources = slices.DeleteFunc(slices.Clone(sources), func(source Source) bool { return !pass.Only(source.Address) })
	}
	readers := make([]*reader, len(sources))
	_ = parallel.Each(context.Background(), len(sources), func(i int) error { // it cannot fail
		readers[i] = s.newReader(store, states, sources[i], pass.Force)
		return nil
	})
	for _, r := range readers {
		if r.due() && (!pass.OnlyNew || r.out.last.LastSuccess.IsZero()) {
			if due = append(due, r); pass.Force {
				s.http.Resume(r.out.host)
			}
		} else {
			r.out.skipped = true
			skipped = append(skipped, r.out)
		}
	}
	// A host that rations its answers then serves each of its feeds in turn.
	slices.SortStableFunc(due, func(a, b *reader) int { return a.waitingSince().Compare(b.waitingSince()) })
	return due, skipped
}

// readAll runs the readers, and then a function on each, side by side. A reader starts only when
// its host can take it, so that many feeds on one slow host never hold up the others, and it keeps
// its turn until its result has been taken.
func readAll[T any](ctx context.Context, client *fetch.Client, readers []*reader, then func(*Reading) T) iter.Seq[T] {
	return func(yield func(T) bool) {
		byDomain := map[string][]*reader{}
		for _, r := range readers {
			domain := fetch.Domain(r.out.host)
			r.queued = len(byDomain[domain]) > 0
			byDomain[domain] = append(byDomain[domain], r)
		}
		clear(readers) // let go of each once it has been yielded

		ctx, cancel := context.WithCancel(ctx)
		results := make(chan T)
		var running sync.WaitGroup
		for _, queue := range byDomain {
			running.Go(func() {
				for i, r := range queue {
					var err error
					if r.turn, err = client.Turn(ctx, r.out.host); err != nil {
						return
					}
					running.Go(func() {
						defer r.release()
						if r.run(ctx, r.read); r.out.err == nil || ctx.Err() == nil {
							results <- then(r.out)
						}
					})
					queue[i] = nil
				}
			})
		}
		go func() {
			running.Wait()
			close(results)
		}()
		defer func() {
			cancel()
			for range results {
				// The readers under way end first.
			}
		}()
		for result := range results {
			if !yield(result) {
				return
			}
		}
	}
}
