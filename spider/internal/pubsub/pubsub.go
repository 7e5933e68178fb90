// Package pubsub follows a node of an XMPP publish-subscribe service (XEP-0060) as a source.
// Sync catches up on a node, and Apply takes one live event.
//
// It remembers nothing itself. Each call takes the Memo of the one before, and returns the
// changes since then with a new Memo, which must be saved together with them.
package pubsub

import (
	"context"
	"time"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// Options say how to read payloads.
type Options struct {
	Feed feed.Options
	// Refetch makes Sync yield every entry on the node, changed or not.
	Refetch bool
}

// A Memo is what is known of a source's node. The zero Memo is that of a new source.
type Memo struct {
	// Address is the node or item that the source names, and Node the node now followed. Both are xmpp: addresses.
	Address string `json:"address,omitempty"`
	Node    string `json:"node,omitempty"`
	// Successor is where Node has said to go, if that has not worked yet.
	Successor    string            `json:"successor,omitempty"`
	Subscribed   bool              `json:"subscribed,omitempty"`
	Subscription xmpp.Subscription `json:"subscription,omitzero"`
	// Gone says that the node was deleted. If it is created again, it is followed again.
	Gone bool `json:"gone,omitempty"`

	Items []item `json:"items,omitempty"` // oldest first
	// Most is the most items that the node was seen to hold, and Full says that one seemed to age out.
	Most int  `json:"most,omitempty"`
	Full bool `json:"full,omitempty"`
	// Grew says that an event has brought a new item since the last list.
	Grew bool `json:"grew,omitempty"`
	// Retractions counts those that events have told of since then. Each item may first have pushed another out.
	Retractions int `json:"retractions,omitempty"`
	// Stored says that the node's events wait on the server while the account is offline.
	Stored bool `json:"stored,omitempty"`
	// Read is a time at which every item was read. It is zero after a failure.
	Read time.Time `json:"read,omitzero"`
	// Carried maps to their entries the items of former nodes that this one has not shown.
	Carried map[string]string `json:"carried,omitempty"`
}

type item struct {
	ID    string `json:"id"`
	Entry string `json:"entry,omitempty"`
	// Hash is that of the payload. It is empty if the payload is to be read again.
	Hash string `json:"hash,omitempty"`
	// Size is that of the payload, rounded up to sizeStep, or 0 if it is unknown.
	Size int `json:"size,omitempty"`
	// Republished says that its place is unknown until the next list: Prosody makes it the newest, and ejabberd does not.
	Republished bool `json:"republished,omitempty"`
}

// MovedTo returns the address of the node now followed if the source has moved, and otherwise "".
func (m Memo) MovedTo() string {
	n, err := xmpp.ParseNode(m.Node)
	if address := n.Address(xmpp.ItemOf(m.Address)); err == nil && address != m.Address {
		return address
	}
	return ""
}

// Follows reports whether an event is about the node that is followed, and from its service.
func (m Memo) Follows(ev xmpp.Event) bool { return m.Node != "" && m.Node == ev.Node.String() }

// Sync subscribes to the node at an address, and returns what has changed
// on it, or on the node that it has moved to. If the address names an item, the others are left out.
// A deleted node is no error: see Memo.Gone.
//
// With an error the batch is empty. The Memo is still to be saved, for it may hold a move that is announced only once.
func Sync(ctx context.Context, c *xmpp.Client, address string, last Memo, o Options) (batch.Batch, Memo, error) {
	named, err := xmpp.ParseNode(address)
	if err != nil {
		return batch.Batch{}, last, err
	}
	start, left := last, Memo{}
	if address = named.Address(xmpp.ItemOf(address)); last.Address != address {
		// The page that the source was discovered on names another node now.
		start, left = Memo{Address: address, Carried: last.carried()}, last
	}
	r := newReading(c, named, start, o)
	missed, err := c.Missed(ctx, r.node)
	if err != nil {
		return batch.Batch{}, last, err
	}
	if r.seen {
		for _, ev := range missed {
			r.event(ev)
		}
	}
	if err := r.catchUp(ctx); err != nil {
		return r.failed(last, err)
	}
	r.leave(ctx, left)
	return r.result()
}

// Apply returns the changes that an event stands for. An event that the Memo does not follow
// changes nothing. Errors are as for Sync.
func Apply(ctx context.Context, c *xmpp.Client, ev xmpp.Event, last Memo, o Options) (batch.Batch, Memo, error) {
	if !last.Follows(ev) {
		return batch.Batch{}, last, nil
	}
	o.Refetch = false
	r := newReading(c, ev.Node, last, o)
	var err error
	if ev.Items, err = r.withPayloads(ctx, ev.Items); err != nil {
		return r.failed(last, err)
	}
	r.event(ev)
	r.checkKept(ctx, ev)
	switch {
	case r.memo.Successor != last.Successor:
		// The old node is not asked: ejabberd lists one that is being deleted as empty, with no notice.
		err = r.follow(ctx)
	case ev.Deleted || last.Gone || last.Successor != "":
		err = r.catchUp(ctx)
	}
	if err != nil {
		return r.failed(last, err)
	}
	return r.result()
}

// Unsubscribe ends a source's subscription. With none, it does not connect.
func Unsubscribe(ctx context.Context, c *xmpp.Client, m Memo) error {
	if !m.Subscribed {
		return nil
	}
	n, err := xmpp.ParseNode(m.Node)
	if err != nil {
		return err
	}
	return c.Unsubscribe(ctx, n)
}
