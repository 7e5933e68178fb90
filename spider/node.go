package spider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider/internal/pubsub"
)

var errNoAccount = errors.New("no XMPP account: set xmpp_jid and a password")

// readNode catches up on the pubsub node at an address.
func (p *poll) readNode(ctx context.Context, address string) error {
	return p.follow(ctx, func(last pubsub.Memo, o pubsub.Options) (batch.Batch, pubsub.Memo, error) {
		o.Refetch = p.stale()
		return pubsub.Sync(ctx, p.options.XMPP, address, last, o)
	})
}

// follow ingests what has changed on the source's node.
func (p *poll) follow(ctx context.Context, read func(pubsub.Memo, pubsub.Options) (batch.Batch, pubsub.Memo, error)) error {
	if p.options.XMPP == nil {
		return errNoAccount
	}
	last, err := p.nodeMemo()
	if err != nil {
		return err
	}
	b, memo, err := read(last, pubsub.Options{Feed: p.source.feedOptions("")})
	s := &p.state
	s.Kind, s.Node = state.Pubsub, memo.Node
	p.wait(0) // the lifetime of the page that named the node is not the node's
	if p.isNode() {
		s.Location, s.Moved = memo.MovedTo(), memo.MovedTo() != ""
	}
	if err == nil && (len(b.Entries)+len(b.Deleted)+len(b.Problems)+len(s.Problems) > 0 || memo.Gone && s.Stored || p.stale()) {
		if !p.isNode() && (len(b.Entries)+len(b.Deleted) > 0 || memo.Gone) {
			b.Deleted = append(b.Deleted, p.stubID())
		}
		err = p.ingest(ctx, b, whole)
	}
	if err := setMemo(p, memo); err != nil {
		return err
	}
	if err == nil && memo.Gone {
		return fmt.Errorf("%w: the node was deleted", errGone)
	}
	return err
}

func (p *poll) nodeMemo() (memo pubsub.Memo, err error) {
	if err = p.openLedger(); err == nil && json.Unmarshal(p.ledger.Memo, &memo) != nil {
		memo = pubsub.Memo{}
	}
	return memo, err
}

// unsubscribe ends the subscriptions of sources that have left the planet. One that cannot be
// ended now is tried again on the next run.
func (r *run) unsubscribe(ctx context.Context, sources []Source) error {
	kept, followed := map[string]bool{}, map[string]bool{}
	for i := range sources {
		kept[sources[i].Address], followed[r.sources.Of(sources[i].Address).Node] = true, true
	}
	for address, s := range r.sources.ByAddress {
		if s.Node == "" || kept[address] || r.options.XMPP == nil {
			continue
		}
		p := r.newPoll(&Source{Address: address}, false)
		memo, err := p.nodeMemo()
		if err != nil {
			return err
		}
		if !followed[s.Node] { // the subscription is the account's, and another source may share it
			if err := pubsub.Unsubscribe(ctx, r.options.XMPP, memo); err != nil {
				r.options.Logger.Info("cannot unsubscribe yet", "source", address, "error", err)
				continue
			}
		}
		memo.Subscribed, p.state.Node = false, ""
		if err := errors.Join(setMemo(p, memo), p.save()); err != nil {
			return err
		}
		if err := r.record(p); err != nil {
			return err
		}
	}
	return nil
}
