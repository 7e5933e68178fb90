package spider

import (
	"context"
	"errors"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// flushEvery bounds what a long run loses if it is killed. A flush waits for the disk, so
// most runs make just one.
const flushEvery = 15 * time.Second

// Run is [Spider.Read] and [Spider.Commit] under one hold of the lock, each source as it comes.
// The sources must be all of the planet's, since one that is missing is unsubscribed from;
// [Pass.Only] picks some.
//
// A source that fails is counted in the report. The error is for a store that cannot be read
// or written, or for the end of ctx, in which case the sources already read are committed.
func (s *Spider) Run(ctx context.Context, w *atomstore.Writer, sources []Source, pass Pass) (Report, error) {
	c, err := s.begin(w)
	if err != nil {
		return Report{}, err
	}
	c.done = pass.Done
	c.markLeft(sources)
	due, skipped := s.plan(w.Store, c.states, sources, pass)
	for _, reading := range skipped {
		c.skip(reading)
	}
	done, total, flushed := 0, len(due), time.Now()
	for result := range readAll(ctx, s.http, due, func(r *Reading) staged { return c.stage(ctx, r, r.last) }) {
		err := c.record(result)
		if err == nil && time.Since(flushed) > flushEvery {
			err, flushed = c.flush(), time.Now()
		}
		if err != nil {
			return c.report, err
		}
		if done++; pass.Progress != nil {
			pass.Progress(done, total)
		}
	}
	if err := s.unsubscribe(ctx, c, sources); err != nil {
		return c.report, err
	}
	return c.end(ctx)
}

// unsubscribe ends the subscriptions of sources that have left the planet. One that cannot be
// ended now is tried again on the next run.
func (s *Spider) unsubscribe(ctx context.Context, c *commit, sources []Source) error {
	if s.xmpp == nil {
		return nil
	}
	kept, followed := map[string]bool{}, map[string]bool{}
	for _, source := range sources {
		kept[source.Address], followed[c.states.Of(source.Address).Node] = true, true
	}
	for address, last := range c.states.ByAddress {
		if last.Node == "" || kept[address] {
			continue
		}
		r := s.newReader(c.store.Store, c.states, Source{Address: address}, false)
		if err := r.leaveNode(ctx, followed[last.Node]); err != nil {
			if _, broken := errors.AsType[storeError](err); broken {
				return err
			}
			s.options.Logger.Info("cannot unsubscribe yet", "source", address, "error", err)
			continue
		}
		in := c.newIngest(r.out, *last)
		if err := errors.Join(in.take(ctx), c.record(in.result())); err != nil {
			return err
		}
	}
	return nil
}
