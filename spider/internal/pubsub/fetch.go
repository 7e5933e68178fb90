package pubsub

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// Prosody and ejabberd take an item of up to 256 KiB, and end their link with a server that sends
// a stanza of more than 512 KiB. So a node is listed, and its items are asked for in batches.
const (
	// batchSize leaves room for an item in the batch to have grown to the most that it can.
	// An item of unknown size is a batch by itself.
	batchSize = 128 << 10
	// batchesAtOnce hides the time of a round trip.
	batchesAtOnce = 8
	// rereadAfter is how long stored events are trusted to have told of every edit.
	rereadAfter = 24 * time.Hour
)

func hasPayload(it xmpp.Item) bool { return it.Payload != "" || it.Err != nil }

// items returns all of the node's items, oldest first, with the payloads of those that may have changed.
func (r *reading) items(ctx context.Context) ([]xmpp.Item, bool, error) {
	items, whole, err := r.listing(ctx)
	if err != nil {
		return nil, false, err
	}
	m := &r.memo
	known := hashes(m.Items)
	// A list does not show edits. They are known only if the node's events were stored, and none was lost.
	overdue := time.Since(m.Read).Abs() > rereadAfter
	reread := !m.Stored || overdue || r.options.Refetch || r.deleted ||
		slices.ContainsFunc(items, func(it xmpp.Item) bool { _, told := known[it.ID]; return !told })
	if overdue {
		m.Read = time.Now().UTC().Truncate(time.Second)
	}
	items, err = r.fetch(ctx, items, func(id string) bool {
		if hash, ok := known[id]; r.only != "" {
			return id == r.only || ok && hash == ""
		}
		return reread || known[id] == ""
	})
	return items, whole, err
}

// listing returns all of the node's items, oldest first. Any may lack its payload.
func (r *reading) listing(ctx context.Context) (items []xmpp.Item, whole bool, err error) {
	// The newest item shows that the node may be read, and which way its list runs.
	// Most nodes hold one resource, and then asking for two is all that it takes.
	count := 1
	if m := &r.memo; !m.Read.IsZero() && len(m.Items) == 1 && m.Items[0].Size <= batchSize {
		count = 2
	}
	newest, whole, err := r.client.Newest(ctx, r.node, count)
	if err != nil && !isUnsupported(err) || err == nil && whole {
		return newest, whole, err
	}
	if len(newest) == 0 || len(newest) > count {
		return r.allAtOnce(ctx, newest)
	}
	items, whole, err = r.client.List(ctx, r.node)
	if _, refused := errors.AsType[*xmpp.Refusal](err); err != nil && !refused {
		return nil, false, err
	}
	at := -1
	for _, it := range newest {
		if at = slices.IndexFunc(items, func(listed xmpp.Item) bool { return listed.ID == it.ID }); at < 0 {
			return r.allAtOnce(ctx, newest) // the service does not list the node, or not to this account
		}
		items[at] = it
	}
	if 2*at < len(items)-1 {
		slices.Reverse(items)
	}
	return items, whole, nil
}

// allAtOnce asks for all items with their payloads. If only a part comes, the newest are added to it.
func (r *reading) allAtOnce(ctx context.Context, newest []xmpp.Item) (items []xmpp.Item, whole bool, err error) {
	items, whole, err = r.client.Items(ctx, r.node)
	for _, it := range newest {
		if !whole && !slices.ContainsFunc(items, func(other xmpp.Item) bool { return other.ID == it.ID }) {
			items = append(items, it)
		}
	}
	return items, whole, err
}

// isUnsupported reports whether a service may have refused a request only for its max_items, which is optional.
func isUnsupported(err error) bool {
	refusal, ok := errors.AsType[*xmpp.Refusal](err)
	return ok && !errors.Is(err, xmpp.ErrKeepsNothing) && (refusal.Condition == "feature-not-implemented" || refusal.Condition == "bad-request")
}

// withPayloads fetches the payloads that an event's items came without.
func (r *reading) withPayloads(ctx context.Context, items []xmpp.Item) ([]xmpp.Item, error) {
	return r.fetch(ctx, items, func(string) bool { return true })
}

// fetch fills in the wanted payloads that items lack. An item that is gone by then stays as it is.
func (r *reading) fetch(ctx context.Context, items []xmpp.Item, wanted func(id string) bool) ([]xmpp.Item, error) {
	items = slices.Clone(items)
	var ids []string
	position := map[string]int{}
	for i := max(0, len(items)-maxItems); i < len(items); i++ {
		if it := items[i]; it.ID != "" && !hasPayload(it) && wanted(it.ID) {
			ids, position[it.ID] = append(ids, it.ID), i
		}
	}
	var (
		mu   sync.Mutex
		size int
	)
	g, ctx := errgroup.WithContext(ctx)
	g.SetLimit(batchesAtOnce)
	for _, batch := range r.memo.batches(ids) {
		g.Go(func() error {
			if err := context.Cause(ctx); err != nil {
				return err
			}
			fetched, _, err := r.client.Items(ctx, r.node, batch...)
			if err != nil && !errors.Is(err, xmpp.ErrNotFound) && !errors.Is(err, xmpp.ErrKeepsNothing) {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			for _, it := range fetched {
				if slices.Contains(batch, it.ID) {
					items[position[it.ID]], size = it, size+len(it.Payload)
				}
			}
			if size > xmpp.MaxNodeSize {
				return xmpp.ErrNodeSize
			}
			return nil
		})
	}
	return items, g.Wait()
}

// batches groups IDs so that the answer to each group fits a stanza.
func (m *Memo) batches(ids []string) (batches [][]string) {
	if len(ids) == 0 {
		return nil
	}
	sizes := make(map[string]int, len(m.Items))
	for _, it := range m.Items {
		sizes[it.ID] = it.Size
	}
	room := 0
	for _, id := range ids {
		size := sizes[id]
		if size == 0 {
			size = batchSize
		}
		if size += len(id); size > room {
			batches, room = append(batches, nil), batchSize
		}
		last := &batches[len(batches)-1]
		*last, room = append(*last, id), room-size
	}
	return batches
}

// checkKept finds out whether a node that has never listed an item keeps the one that an event brought.
// Only then does an empty list mean that the item was retracted.
func (r *reading) checkKept(ctx context.Context, ev xmpp.Event) {
	if r.memo.Most == 0 && len(ev.Items) > 0 {
		kept, _, _ := r.client.Newest(ctx, r.node, 1) // in doubt, nothing is deleted
		r.memo.Most = min(len(kept), 1)
	}
}
