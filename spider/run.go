package spider

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// commitEvery bounds what a long run loses if it is killed. A commit waits for the disk, so
// most runs make just one.
const commitEvery = 15 * time.Second

// Run polls the sources and commits what they yield. They must be all of the planet's sources,
// since one that is missing is unsubscribed from; [Pass.Only] picks some.
//
// A source that fails is counted in the report. The error is for a store that cannot be read
// or written, or for the end of ctx, in which case the sources already read are committed.
func (s *Spider) Run(ctx context.Context, w *atomstore.Writer, sources []Source, pass Pass) (Report, error) {
	r, err := s.begin(w)
	if err != nil {
		return Report{}, err
	}
	r.pass = pass
	var polls []*poll
	for i := range sources {
		source := &sources[i]
		if pass.Only != nil && !pass.Only(source.Address) {
			continue
		}
		p := r.newPoll(source, pass.Force)
		switch {
		case p.due() && (!pass.OnlyNew || p.state.LastSuccess.IsZero()):
			polls = append(polls, p)
			continue
		case p.state.Error != "":
			r.report.Failed++
		default:
			r.report.Waiting++
		}
		r.done(p)
	}
	if err := r.pollAll(ctx, polls, pass.Progress); err != nil {
		return r.report, err
	}
	if err := r.unsubscribe(ctx, sources); err != nil {
		return r.report, err
	}
	return r.end(ctx)
}

// A run is the work done under one hold of the lock.
type run struct {
	*Spider
	store   *atomstore.Writer
	sources *state.Sources
	clock   clock
	pass    Pass
	// blacklisted knows the posts that were hidden in an imported Venus cache. It may be nil.
	blacklisted func(id, link, title string) bool

	pending []*atomstore.Change
	dirty   bool // sources differs from what is on disk
	report  Report
}

func (s *Spider) begin(w *atomstore.Writer) (*run, error) {
	sources, err := state.ReadSources(w.Store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	r := &run{Spider: s, store: w, sources: sources, clock: newClock(s.options.Now(), sources)}
	if err != nil {
		r.report.News = append(r.report.News, err.Error()+": reading every source anew")
		r.dirty = true
	}
	blacklist, err := state.Read[state.Blacklist](w.Store, state.BlacklistFile)
	if err != nil { // going on would publish posts that were taken down
		return nil, fmt.Errorf("%w\nhint: run vesper verify --repair, then import the Venus cache again", err)
	}
	if len(*blacklist) > 0 {
		r.blacklisted = blacklist.Matcher()
	}
	return r, nil
}

// pollAll polls concurrently, and records each outcome as it comes.
func (r *run) pollAll(ctx context.Context, polls []*poll, progress func(done, total int)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var failure error
	done, total, committed := 0, len(polls), time.Now()
	for p := range schedule(ctx, polls, r.options.Threads, r.options.HostConnections) {
		if failure == nil {
			failure = r.record(p)
		}
		if failure == nil && time.Since(committed) > commitEvery {
			failure, committed = r.commit(), time.Now()
		}
		if failure != nil {
			cancel()
		}
		if done++; progress != nil {
			progress(done, total)
		}
	}
	return failure
}

// record takes in the outcome of a poll.
func (r *run) record(p *poll) error {
	if errors.Is(p.fatal, context.Canceled) {
		return nil
	}
	if p.fatal != nil {
		return p.fatal
	}
	if p.change != nil {
		r.pending = append(r.pending, p.change)
	}
	after := p.state
	r.sources.ByAddress[p.source.Address], r.dirty = &after, true
	r.report.Add(p.report)
	r.done(p)
	return nil
}

func (r *run) done(p *poll) {
	if r.pass.Done != nil {
		r.pass.Done(p.source.Address)
	}
}

// commit saves entries together with the state that says they were fetched.
func (r *run) commit() error {
	if !r.dirty {
		return nil
	}
	change := r.store.Change("")
	if err := state.Write(change, state.SourcesFile, r.sources); err != nil {
		return err
	}
	changes := append(r.pending, change) //nolint:gocritic // pending is dropped on the next line.
	r.pending, r.dirty = nil, false
	return r.store.Commit(changes...)
}

func (r *run) end(ctx context.Context) (Report, error) {
	slices.Sort(r.report.News)
	if err := r.commit(); err != nil {
		return r.report, err
	}
	return r.report, ctx.Err()
}
