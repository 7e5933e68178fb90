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

// readEvents is [Spider.Read] for pubsub events, and those of the sources that are subscribed to
// their nodes. An event builds on the one before, so it reads the first of each node, and returns
// the others for after the commit. An event from anyone but the node's service changes nothing.
func (s *Spider) readEvents(ctx context.Context, store *atomstore.Store, sources []Source, events []xmpp.Event) (readings []*Reading, later []xmpp.Event, err error) {
	states, err := state.ReadSources(store)
	if state.Tolerate(err) != nil {
		return nil, nil, err
	}
	first := map[string]xmpp.Event{}
	for _, event := range events {
		if _, taken := first[event.Node.String()]; taken {
			later = append(later, event)
		} else {
			first[event.Node.String()] = event
		}
	}
	for _, source := range sources {
		if event, ok := first[states.Of(source.Address).Node]; ok {
			r := s.newReader(store, states, source, false)
			r.run(ctx, func(ctx context.Context) error { return r.readEvent(ctx, event) })
			readings = append(readings, r.out)
		}
	}
	return readings, later, nil
}

func (r *reader) readEvent(ctx context.Context, event xmpp.Event) error {
	return r.follow(func(last pubsub.Memo, o pubsub.Options) (batch.Batch, pubsub.Memo, error) {
		if o.Refetch = r.out.full; o.Refetch { // one event is not the whole node
			return pubsub.Sync(ctx, r.spider.xmpp, last.Address, last, o)
		}
		return pubsub.Apply(ctx, r.spider.xmpp, event, last, o)
	})
}
