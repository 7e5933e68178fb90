package pubsub

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// maxMoves is the limit on redirects, as for HTTP.
const maxMoves = 10

// catchUp reads the node, and those that it leads to.
func (r *reading) catchUp(ctx context.Context) error {
	if err := r.visit(ctx); err != nil {
		return err
	}
	return r.follow(ctx, r.node)
}

// follow goes from successor to successor, but not to a node that has just been read.
func (r *reading) follow(ctx context.Context, visited ...xmpp.Node) error {
	var former []Memo
	for r.memo.Successor != "" {
		next, err := xmpp.ParseNode(r.memo.Successor)
		switch {
		case err != nil:
			return problem.Errorf("moved", "moved to %.200q: %w", r.memo.Successor, err)
		case slices.Contains(visited, next):
			return fmt.Errorf("the node's moves go in a circle, back to %s", next)
		case len(former) == maxMoves:
			return fmt.Errorf("the node has moved more than the limit of %d times", maxMoves)
		}
		former, visited = append(former, r.memo), append(visited, next)
		r.move(next)
		if err := r.visit(ctx); err != nil {
			return problem.Errorf("moved", "moved to %s: %w", next, err)
		}
	}
	// Only now: until the new node answers, the old one may yet name another.
	for _, m := range former {
		r.leave(ctx, m)
	}
	return nil
}

// visit reads one node. If that has moved, it leaves the address in the memo's Successor.
func (r *reading) visit(ctx context.Context) error {
	// Subscribing comes first, so that no change falls between the list and the events.
	var unsubscribed error
	r.memo.Subscription, unsubscribed = r.client.Subscribe(ctx, r.node, r.memo.Subscription)
	r.memo.Subscribed = r.memo.Subscribed || unsubscribed == nil
	if errors.Is(unsubscribed, xmpp.ErrOffline) {
		return unsubscribed
	}
	items, whole, err := r.items(ctx)
	switch {
	case errors.Is(err, xmpp.ErrKeepsNothing) && unsubscribed != nil:
		return r.refused(unsubscribed, nil)
	case errors.Is(err, xmpp.ErrKeepsNothing):
		if !r.memo.Stored {
			r.problem("the node keeps no items, so only those that come while vesper serve runs are read")
		}
	case err != nil:
		return r.refused(err, unsubscribed)
	case !whole:
		r.problem("the service gives only %d of the node's items, and does not page to the others", len(items))
	}
	if r.deleted {
		r.wipe()
	}
	r.memo.Gone, r.memo.Successor = false, ""
	if whole && r.memo.lostOldest(items) {
		r.capacity = r.client.Capacity(ctx, r.node)
	}
	r.list(items, whole)
	if r.only != "" && r.memo.index(r.only) < 0 && r.memo.Successor == "" {
		r.problem("the node has no item %.100q", r.only)
	}
	if unsubscribed != nil && r.memo.Successor == "" {
		r.problem("cannot subscribe, so changes come late: %w", unsubscribed)
	}
	return nil
}

// refused settles what it means that a node's items could not be had: a move, a deletion, or the error.
func (r *reading) refused(err, unsubscribed error) error {
	refusal, ok := errors.AsType[*xmpp.Refusal](err)
	if !ok || errors.Is(err, xmpp.ErrOffline) {
		return err
	}
	gone := refusal.Condition == "gone"
	// XEP-0060 has the new address in the answer to a subscription, and some give it only there.
	for _, e := range []error{err, unsubscribed} {
		if f, ok := errors.AsType[*xmpp.Refusal](e); ok && f.Location != "" && (f.Condition == "gone" || f.Condition == "redirect") {
			r.memo.Successor = f.Location
			return nil
		}
	}
	// Prosody does not tell strangers whether a personal node exists, so there only the event says so.
	switch deleted := gone || refusal.Is(xmpp.ErrNotFound) || r.deleted || r.memo.Gone; {
	case !deleted || !r.seen:
		return err
	case r.memo.Successor == "":
		r.wipe()
		r.memo.Gone, r.memo.Subscribed = true, false
	}
	return nil
}

// leave unsubscribes from a former node. Should that fail, its events are merely ignored.
func (r *reading) leave(ctx context.Context, m Memo) {
	if m.Node == r.memo.Node {
		return
	}
	if err := Unsubscribe(ctx, r.client, m); err != nil {
		r.problem("cannot unsubscribe from %s: %w", m.Node, err)
	}
}
