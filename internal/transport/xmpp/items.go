package xmpp

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"mellium.im/xmlstream"
	"mellium.im/xmpp/disco"
	"mellium.im/xmpp/paging"
	"mellium.im/xmpp/pubsub"
	"mellium.im/xmpp/stanza"
)

// Limits on what is read of one node at a time.
const (
	MaxNodeSize = maxStanza
	maxPages    = 5000
)

// ErrNodeSize names the first of them.
var ErrNodeSize = fmt.Errorf("the node holds more than the limit of %d MiB", MaxNodeSize>>20)

// answerSize is added to the size of a request for items, so that its time-out allows for the
// answer: Debian's Prosody reads 30 kB a second from another server.
const answerSize = 8 << 10

// An Item is one item of a node.
type Item struct {
	ID string
	// Payload is XML as the server sent it, unchecked. It is empty if none came.
	Payload string
	// Err names the limit for which the payload was dropped.
	Err error
}

// Items returns a node's items, oldest first: those with the given IDs, or else all.
// Whole is false if the service left some out, and would not page to them.
//
// An answer of more than 512 KiB ends the link between two servers, and never comes.
// Mellium's Fetch asks for an item in a way that servers ignore, and takes a result set for items.
func (c *Client) Items(ctx context.Context, n Node, ids ...string) (items []Item, whole bool, err error) {
	return allPages(len(ids), func(set xml.TokenReader) (page, error) { return c.items(ctx, n, "", ids, set) })
}

// Newest asks for a node's newest items, of which a service may send more than count.
// Whole is true if it has no others.
func (c *Client) Newest(ctx context.Context, n Node, count int) (items []Item, whole bool, err error) {
	p, err := c.items(ctx, n, strconv.Itoa(count), nil, nil)
	return p.items, len(p.items) < count && !p.hasMore(len(p.items)), err
}

func (c *Client) items(ctx context.Context, n Node, count string, ids []string, set xml.TokenReader) (page, error) {
	wanted := make([]xml.TokenReader, len(ids))
	for i, id := range ids {
		wanted[i] = element("item", nil, "id", id)
	}
	stored, _ := c.subIDs.Load(n)
	subID, _ := stored.(string)
	request := element("items", xmlstream.MultiReader(wanted...), "node", n.Name, "max_items", count, "subid", subID)
	if set != nil {
		request = xmlstream.MultiReader(request, set)
	}
	a := new(answer)
	f, err := c.query(ctx, n, stanza.GetIQ, answerSize, a, element("pubsub", request, "xmlns", pubsub.NS))
	if err != nil {
		return page{}, err
	}
	if a.Items == nil {
		return page{}, errors.New("the answer holds no list of items")
	}
	return page{f.items(a.Items), a.Set}, nil
}

// List returns a node's items without their payloads (XEP-0060, 5.5). Prosody lists the newest
// first, and ejabberd the oldest. To an account that may not read the node, ejabberd lists none.
func (c *Client) List(ctx context.Context, n Node) (items []Item, whole bool, err error) {
	return allPages(0, func(set xml.TokenReader) (page, error) {
		a := new(answer)
		if _, err := c.query(ctx, n, stanza.GetIQ, 0, a, element("query", set, "xmlns", disco.NSItems, "node", n.Name)); err != nil {
			return page{}, err
		}
		p := page{set: a.Set}
		for _, it := range a.Listed {
			if it.Node == "" && it.Name != "" { // otherwise it is a node within this one
				p.items = append(p.items, Item{ID: it.Name})
			}
		}
		return p, nil
	})
}

// Capacity returns how many items a node keeps, or 0 if the service does not say.
func (c *Client) Capacity(ctx context.Context, n Node) int {
	a := new(answer)
	if _, err := c.query(ctx, n, stanza.GetIQ, 0, a, element("query", nil, "xmlns", disco.NSInfo, "node", n.Name)); err != nil {
		return 0
	}
	for _, field := range a.Fields {
		if count, err := strconv.Atoi(field.Value); err == nil && field.Name == "pubsub#max_items" {
			return max(count, 0)
		}
	}
	return 0
}

// A page is the part of a list that one answer holds (XEP-0059).
type page struct {
	items []Item
	set   resultSet
}

// hasMore reports whether the list may be longer than the items that have come.
func (p page) hasMore(have int) bool {
	if p.set.Count != nil {
		return *p.set.Count > have
	}
	return p.set.Last != ""
}

// allPages gets a list, or as many items of it as are wanted, if that is not 0. The service chooses
// the first page, so the others are sought after it and then before it.
func allPages(wanted int, get func(set xml.TokenReader) (page, error)) (items []Item, whole bool, err error) {
	first, err := get(nil)
	if err != nil {
		return nil, false, err
	}
	seen, size, pages := map[string]bool{}, 0, 0
	unseen := func(p page) []Item {
		return slices.DeleteFunc(p.items, func(it Item) bool {
			known := seen[it.ID] && it.ID != ""
			seen[it.ID], size = true, size+len(it.ID)+len(it.Payload)
			return known
		})
	}
	items, whole = unseen(first), true
	needsMore := func() bool { return first.hasMore(len(items)) && (wanted == 0 || len(items) < wanted) }
	for _, forward := range []bool{true, false} {
		for p := first; needsMore() && p.set.Last != ""; pages++ {
			if size > MaxNodeSize {
				return nil, false, ErrNodeSize
			}
			set := (&paging.RequestPrev{Before: p.set.First}).TokenReader()
			if forward {
				set = (&paging.RequestNext{After: p.set.Last}).TokenReader()
			}
			p, err = get(set)
			if _, refused := errors.AsType[*Refusal](err); err != nil && (!refused || errors.Is(err, ErrOffline)) {
				return nil, false, err
			}
			sent, more := len(p.items), unseen(p)
			if len(more) == 0 || pages == maxPages {
				whole = whole && err == nil && sent == 0
				break
			}
			if forward {
				items = append(items, more...)
			} else {
				items = append(more, items...)
			}
		}
	}
	if first.set.Count != nil {
		whole = !first.hasMore(len(items))
	}
	return items, whole, nil
}
