package spider

import (
	"cmp"
	"context"
	"fmt"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/spider/internal/pubsub"
)

// Push ingests a feed document that a WebSub hub sent for a source. It adds and updates
// entries, and says nothing of those that it leaves out. A document that is no feed changes
// nothing, and is an error.
func (s *Spider) Push(ctx context.Context, w *atomstore.Writer, source Source, body []byte, contentType string) (Report, error) {
	r, err := s.begin(w)
	if err != nil {
		return Report{}, err
	}
	p := r.newPoll(&source, false)
	b, err := p.parseFeed(p.mask.text(charset.Document(body, contentType)), cmp.Or(p.state.Topic, source.Address))
	if err != nil {
		return Report{}, fmt.Errorf("%s: %w", source.Address, err)
	}
	p.do(ctx, func(ctx context.Context) error { return p.ingest(ctx, b, part) })
	if err := r.record(p); err != nil {
		return Report{}, err
	}
	return r.end(ctx)
}

// Notify ingests pubsub events for those of the sources that are subscribed to their nodes.
// An event from anyone but their service changes nothing.
func (s *Spider) Notify(ctx context.Context, w *atomstore.Writer, sources []Source, events ...xmpp.Event) (Report, error) {
	r, err := s.begin(w)
	if err != nil {
		return Report{}, err
	}
	byNode := map[string][]xmpp.Event{}
	for _, event := range events {
		byNode[event.Node.String()] = append(byNode[event.Node.String()], event)
	}
	for i := range sources {
		events := byNode[r.sources.Of(sources[i].Address).Node]
		for j, event := range events {
			p := r.newPoll(&sources[i], false)
			p.do(ctx, func(ctx context.Context) error {
				return p.follow(ctx, func(last pubsub.Memo, o pubsub.Options) (batch.Batch, pubsub.Memo, error) {
					if p.stale() { // one event is not the whole node
						o.Refetch = true
						return pubsub.Sync(ctx, s.options.XMPP, last.Address, last, o)
					}
					return pubsub.Apply(ctx, s.options.XMPP, event, last, o)
				})
			})
			err := r.record(p)
			if err == nil && j+1 < len(events) { // the next event builds on this one
				err = r.commit()
			}
			if err != nil {
				return r.report, err
			}
		}
	}
	return r.end(ctx)
}
