package spider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider/internal/pubsub"
)

var errNoAccount = errors.New("no XMPP account: set xmpp_jid and a password")

// readNode catches up on the pubsub node at an address.
func (r *reader) readNode(ctx context.Context, address string) error {
	return r.follow(func(last pubsub.Memo, o pubsub.Options) (batch.Batch, pubsub.Memo, error) {
		o.Refetch = r.out.full
		return pubsub.Sync(ctx, r.spider.xmpp, address, last, o)
	})
}

// follow gets what has changed on the source's node.
func (r *reader) follow(read func(pubsub.Memo, pubsub.Options) (batch.Batch, pubsub.Memo, error)) error {
	if r.spider.xmpp == nil {
		return errNoAccount
	}
	last, err := r.nodeMemo()
	if err != nil {
		return err
	}
	r.stopParsing()
	b, memo, err := read(last, pubsub.Options{Feed: r.source.feedOptions("")})
	c := &r.out.contact
	c.Kind, c.Node = state.Pubsub, memo.Node
	c.WaitUntil = time.Time{} // the lifetime of the page that named the node is not the node's
	if r.isNode() {
		c.Location, c.Moved = memo.MovedTo(), memo.MovedTo() != ""
	}
	r.node = &memo
	r.out.memo = func(func(string) bool) (json.RawMessage, error) { return json.Marshal(memo) }
	if err != nil {
		return err
	}
	changed := len(b.Entries)+len(b.Deleted) > 0
	if !r.isNode() && (changed || memo.Gone) {
		b.Deleted = append(b.Deleted, r.stubID())
	}
	if was := &r.out.last; changed || len(b.Problems)+len(was.Problems) > 0 || memo.Gone && was.Stored || r.out.full {
		r.out.batch = &b
	}
	if memo.Gone {
		return fmt.Errorf("%w: the node was deleted", errGone)
	}
	return nil
}

// nodeMemo returns what is known of the source's node, by this reader or from the ledger.
func (r *reader) nodeMemo() (pubsub.Memo, error) {
	if r.node == nil {
		l, err := r.ledger()
		if err != nil {
			return pubsub.Memo{}, err
		}
		if r.node = new(pubsub.Memo); json.Unmarshal(l.Memo, r.node) != nil {
			*r.node = pubsub.Memo{}
		}
	}
	return *r.node, nil
}

// leaveNode ends the subscription of a source that has left the planet, unless another shares it.
func (r *reader) leaveNode(ctx context.Context, shared bool) error {
	memo, err := r.nodeMemo()
	if err == nil && !shared {
		err = pubsub.Unsubscribe(ctx, r.spider.xmpp, memo)
	}
	memo.Subscribed, r.out.contact.Node = false, ""
	r.out.memo = func(func(string) bool) (json.RawMessage, error) { return json.Marshal(memo) }
	return err
}
