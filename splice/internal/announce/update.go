package announce

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// settings are what both Prosody and ejabberd accept, and need in order to report every change.
var settings = []xmpp.Setting{
	{Name: "pubsub#max_items", Value: "max"},
	{Name: "pubsub#persist_items", Value: "1"},
	{Name: "pubsub#access_model", Value: "open"},
	{Name: "pubsub#notify_retract", Value: "1"},
	{Name: "pubsub#notify_delete", Value: "1"},
	{Name: "pubsub#send_last_published_item", Value: "on_sub"},
}

// storedEvents has a subscriber's server keep the river's events while the subscriber is offline.
// A list of items does not show edits, so without it each poll would have to fetch the whole river.
var storedEvents = xmpp.Setting{Name: "pubsub#notification_type", Value: "normal"}

// maxRemembered is the most items that either server keeps in a node. Older ones need no retraction.
const maxRemembered = 1000

// update brings a node in use up to date with items, which are newest first.
func (p *publisher) update(ctx context.Context, n xmpp.Node, resource string, items []Item) {
	p.current[resource], p.behind[resource] = n, true
	if p.stopped {
		return
	}
	m, known := p.nodes[n.String()]
	m.Resource, m.Items, m.Failures = resource, slices.Clone(m.Items), 0
	defer func() {
		if known {
			m.Items = m.Items[max(0, len(m.Items)-maxRemembered):]
			p.nodes[n.String()] = m
		}
	}()

	// A node that is back in use must stop sending its subscribers away.
	if m.Notice != "" {
		if !p.ok(ctx, n, p.retract(ctx, n, noticeID)) {
			return
		}
		m.Notice = ""
	}
	// Retractions go first: one that comes just after a publication looks like an item ageing out.
	if resource == "" {
		p.ok(ctx, n, p.retractDeleted(ctx, n, &m))
	}
	due := unsent(&m, items)
	if known && len(due) == 0 || p.stopped {
		p.behind[resource] = false
		return
	}

	// Someone may have deleted the node, which ejabberd would then create with its own settings.
	// One that exists keeps its settings, and may take items from an account that cannot create nodes.
	wanted := settings
	if resource == "" {
		wanted = append(slices.Clip(settings), storedEvents)
	}
	refusal := p.client.Create(ctx, n, wanted...)
	_, refused := errors.AsType[*xmpp.Refusal](refusal)
	switch {
	case refusal == nil:
		m.Items, known = nil, true
		due = unsent(&m, items)
	case errors.Is(refusal, xmpp.ErrExists):
		refusal, known = nil, true
	case !refused:
		p.ok(ctx, n, refusal)
		return
	}
	for _, item := range due {
		err := p.send(ctx, n, item)
		if _, ok := errors.AsType[*xmpp.Refusal](err); ok && refusal != nil && len(m.Items) == 0 {
			p.ok(ctx, n, fmt.Errorf("cannot create the node: %w", refusal))
			return
		}
		if p.ok(ctx, n, err) {
			m.Items = append(slices.DeleteFunc(m.Items, func(s state.Sent) bool { return s.Key == item.Key }), state.Sent{Key: item.Key, Revision: item.Revision})
			known = true
		} else if p.stopped {
			return
		}
	}
	p.behind[resource] = !known || len(m.Items) == 0 && len(items) > 0
}

// unsent returns the items that are new or changed, oldest first.
func unsent(m *state.Node, items []Item) []Item {
	have := make(map[state.Sent]bool, len(m.Items))
	for _, s := range m.Items {
		have[s] = true
	}
	var due []Item
	for _, item := range slices.Backward(items) {
		if !have[state.Sent{Key: item.Key, Revision: item.Revision}] {
			due = append(due, item)
		}
	}
	return due
}

// send publishes an entry in the fullest form that the server takes.
func (p *publisher) send(ctx context.Context, n xmpp.Node, item Item) error {
	e, err := item.Load()
	if err != nil {
		return err
	}
	err = xmpp.ErrTooBig
	for payload := range payloads(e, p.options.Planet) {
		if err = p.client.Publish(ctx, n, item.Key, payload); !errors.Is(err, xmpp.ErrTooBig) {
			break
		}
	}
	return err
}

// retractDeleted withdraws from a river the entries that no longer exist, and returns the last failure.
func (p *publisher) retractDeleted(ctx context.Context, n xmpp.Node, m *state.Node) (failure error) {
	m.Items = slices.DeleteFunc(slices.Clone(m.Items), func(s state.Sent) bool {
		if p.options.exists(s.Key) || errors.Is(failure, xmpp.ErrOffline) {
			return false
		}
		err := p.retract(ctx, n, s.Key)
		if err != nil {
			failure = err
		}
		return err == nil
	})
	return failure
}

func (p *publisher) retract(ctx context.Context, n xmpp.Node, id string) error {
	if err := p.client.Retract(ctx, n, id); !errors.Is(err, xmpp.ErrNotFound) {
		return err
	}
	return nil
}
