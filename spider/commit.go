package spider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/upgrade"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// Commit is the second step of a run. It takes readings through the one path into the store:
// identify, filter, sanitize, place, store. A source that someone else has committed since its
// reading began is left as it is, and named in [Report.Outdated]. Errors are as for [Spider.Run].
func (s *Spider) Commit(ctx context.Context, w *atomstore.Writer, readings ...*Reading) (Report, error) {
	c, err := s.begin(w)
	if err != nil {
		return Report{}, err
	}
	for len(readings) > 0 {
		if readings, err = c.round(ctx, readings); err == nil && len(readings) > 0 {
			err = c.flush()
		}
		if err != nil {
			return c.report, err
		}
	}
	return c.end(ctx)
}

// A commit is the work done under one hold of the lock. Only stage may be called concurrently.
type commit struct {
	options   *Options
	http      *fetch.Client
	store     *atomstore.Writer
	now       time.Time
	dated     time.Time // the latest by which any source's posts say that time has passed
	witnesses *witnesses
	bans      bans
	done      func(address string) // may be nil

	states   *state.Sources
	pending  []*atomstore.Change
	dirty    bool // states differs from what is on disk
	report   Report
	recorded bool
	turnover map[string]bool // the sources that have arrived or left
	failures []failure
}

// A staged reading is ready to be recorded.
type staged struct {
	address   string
	state     state.Source
	change    *atomstore.Change // nil if only the state has changed
	report    Report
	failure   *failure
	parked    bool
	adoptions []adoption
	// fatal is set if nothing may be recorded: the store failed, or the run was stopped.
	fatal error
}

// A storeError is a failure of the store. It ends the run, and is no fault of the source.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

func (s *Spider) begin(w *atomstore.Writer) (*commit, error) {
	if err := upgrade.Run(w); err != nil {
		return nil, err
	}
	states, err := state.ReadSources(w.Store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	c := &commit{turnover: map[string]bool{}, options: &s.options, http: s.http, witnesses: s.witnesses, store: w, states: states, now: seconds(s.options.Now())}
	if err != nil {
		c.report.News = append(c.report.News, err.Error()+": reading every source anew")
		c.dirty = true
	}
	for _, source := range states.ByAddress {
		if source.Dated.After(c.dated) {
			c.dated = source.Dated
		}
	}
	planet, err := ledger.OpenPlanet(w.Store)
	if err != nil { // going on would publish posts that were taken down
		return nil, fmt.Errorf("%w\nhint: run vesper verify --repair, and then import the Venus cache again if there was one", err)
	}
	c.bans = bans{erasures: planet.Erasures(), blacklist: planet.Blacklist}
	return c, nil
}

// round stages and records the first reading of each source, and returns the others.
func (c *commit) round(ctx context.Context, readings []*Reading) (later []*Reading, err error) {
	results := map[string]*staged{}
	var g errgroup.Group
	g.SetLimit(2 * runtime.GOMAXPROCS(0)) // a filter may be waiting for a program
	for _, r := range readings {
		switch current := c.states.Of(r.Address()); {
		case r.skipped:
			c.skip(r)
		case results[r.Address()] != nil:
			later = append(later, r)
		case !r.pushed && current.Revision != r.last.Revision:
			c.report.Outdated = append(c.report.Outdated, r.Address())
		default:
			result := new(staged)
			results[r.Address()] = result
			g.Go(func() error {
				*result = c.stage(ctx, r, current)
				return nil
			})
		}
	}
	_ = g.Wait() // each result holds its own error
	for _, result := range results {
		err = cmp.Or(err, c.record(*result))
	}
	return later, err
}

// stage ingests a reading on top of the source's current state, and works out its health.
func (c *commit) stage(ctx context.Context, r *Reading, current state.Source) staged {
	in := c.newIngest(r, current)
	crashed, err := guard(c.options.Logger, r.Address(), func() error { return in.take(ctx) })
	if crashed {
		in = c.newIngest(r, current)
		in.state.Contact = current.Contact
	}
	err = cmp.Or(err, r.err)
	if failure, ok := errors.AsType[storeError](err); ok {
		return staged{fatal: failure.error}
	}
	if err != nil && ctx.Err() != nil {
		return staged{fatal: context.Canceled}
	}
	result := in.result()
	result.judge(r, current, c.now, err)
	c.options.Logger.Debug("read", "source", r.Address(),
		"added", result.report.Added, "edited", result.report.Edited, "deleted", result.report.Deleted, "error", result.state.Error)
	return result
}

// record takes in a staged reading.
func (c *commit) record(s staged) error {
	if errors.Is(s.fatal, context.Canceled) {
		return nil
	}
	if s.fatal != nil {
		return s.fatal
	}
	if s.change != nil {
		c.pending = append(c.pending, s.change)
	}
	for _, a := range s.adoptions {
		c.pending = append(c.pending, a.removal)
		delete(c.states.ByAddress, a.address)
	}
	if !s.state.FirstSuccess.IsZero() && c.states.Of(s.address).FirstSuccess.IsZero() {
		c.turnover[s.address] = true
	}
	if s.failure != nil {
		c.failures = append(c.failures, *s.failure)
	}
	// A copy: the states outlive the commit, and a pointer into s would keep its change in memory.
	c.states.ByAddress[s.address], c.dirty, c.recorded = new(s.state), true, true
	if c.report.Add(s.report); c.done != nil {
		c.done(s.address)
	}
	return nil
}

// skip counts a source that was not due.
func (c *commit) skip(r *Reading) {
	if r.last.Error != "" || r.last.Suspect != nil {
		c.report.Failed++
	} else {
		c.report.Waiting++
	}
	if c.done != nil {
		c.done(r.Address())
	}
}

// flush saves entries together with the state that says they were fetched.
func (c *commit) flush() error {
	if !c.dirty {
		return nil
	}
	if err := c.witnesses.verdict(c.now); err != nil {
		return err
	}
	change := c.store.Change("")
	if err := state.WriteSources(change, c.states); err != nil {
		return err
	}
	changes := append(c.pending, change) //nolint:gocritic // pending is dropped on the next line.
	c.pending, c.dirty = nil, false
	return c.store.Commit(changes...)
}

func (c *commit) end(ctx context.Context) (Report, error) {
	if c.recorded {
		c.reportFailures()
		c.dirty = c.dirty || len(c.failures) > 0
	}
	err := c.flush()
	if err == nil {
		c.reportMoves() // from the indexes, as they now are on disk
		err = c.flush()
	}
	if err == nil {
		c.states.Share()
	}
	slices.Sort(c.report.News)
	return c.report, cmp.Or(err, ctx.Err())
}
