package spider

import (
	"cmp"
	"context"
	"fmt"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/spider/internal/pubsub"
)

// ReadPush is [Spider.Read] for a feed document that a WebSub hub sent for a source. Its reading
// adds and updates entries, and says nothing of those that it leaves out. A document that is no
// feed is an error.
func (s *Spider) ReadPush(store *atomstore.Store, source Source, body []byte, contentType string) (*Reading, error) {
	states, err := state.ReadSources(store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	r := s.newReader(store, states, source, false)
	r.run(context.Background(), func(context.Context) error {
		b, err := r.parseFeed(r.decode(body, contentType), cmp.Or(r.out.last.Topic, source.Address))
		b.Partial = true
		r.out.batch, r.out.pushed = &b, true
		return err
	})
	if r.out.err != nil {
		return nil, fmt.Errorf("%s: %w", source.Address, r.out.err)
	}
	return r.out, nil
}

// Push is [Spider.ReadPush] and then [Spider.Commit].
func (s *Spider) Push(ctx context.Context, w *atomstore.Writer, source Source, body []byte, contentType string) (Report, error) {
	reading, err := s.ReadPush(w.Store, source, body, contentType)
	if err != nil {
		return Report{}, err
	}
	return s.Commit(ctx, w, reading)
}

// Notify reads and commits pubsub events for those of the sources that are subscribed to their nodes.
// An event from anyone but their service changes nothing.
//
// Deprecated: only the vesper command can name an event. [Spider.Run] catches up on the same nodes.
func (s *Spider) Notify(ctx context.Context, w *atomstore.Writer, sources []Source, events ...xmpp.Event) (Report, error) {
	c, err := s.begin(w)
	if err != nil {
		return Report{}, err
	}
	byNode := map[string][]xmpp.Event{}
	for _, event := range events {
		byNode[event.Node.String()] = append(byNode[event.Node.String()], event)
	}
	for _, source := range sources {
		for i, event := range byNode[c.states.Of(source.Address).Node] {
			if i > 0 { // this event builds on the one before
				if err := c.flush(); err != nil {
					return c.report, err
				}
			}
			r := s.newReader(w.Store, c.states, source, false)
			r.run(ctx, func(ctx context.Context) error { return r.readEvent(ctx, event) })
			if err := c.record(c.stage(ctx, r.out, r.out.last)); err != nil {
				return c.report, err
			}
		}
	}
	return c.end(ctx)
}

func (r *reader) readEvent(ctx context.Context, event xmpp.Event) error {
	return r.follow(func(last pubsub.Memo, o pubsub.Options) (batch.Batch, pubsub.Memo, error) {
		if o.Refetch = r.out.full; o.Refetch { // one event is not the whole node
			return pubsub.Sync(ctx, r.spider.options.XMPP, last.Address, last, o)
		}
		return pubsub.Apply(ctx, r.spider.options.XMPP, event, last, o)
	})
}
