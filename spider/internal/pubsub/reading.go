package pubsub

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

const (
	// maxItems is the limit on entries in one document. It bounds a memo too.
	maxItems = 50_000
	// maxProblems keeps a node full of something other than Atom from flooding the status.
	maxProblems = 20
	// sizeStep hides the few bytes by which a server's ways of writing one payload differ.
	sizeStep = 512
	// unwanted stands for the hash of an item other than the one that a source names.
	unwanted = "-"
)

// A reading gathers the changes of one call. Nothing in this file touches the network.
type reading struct {
	client  *xmpp.Client
	options Options
	node    xmpp.Node
	memo    Memo
	// only is the ID of the one item that the source names, if it does.
	only string
	// capacity is how many items the node says that it keeps, or 0.
	capacity int
	// seen says that the node was read by an earlier call, and deleted that an event told of its deletion.
	seen, deleted bool
	// successor is the move that the first node announced, once the reading has gone on.
	successor string

	// changes holds the last word on each entry, by ID.
	changes  map[string]change
	count    int
	wiped    bool
	problems []error
}

type change struct {
	order int
	entry *atomstore.Entry
	// A tombstone deletes the entry. A withdrawal does so unless another item holds it.
	tombstone, withdrawn bool
}

// newReading starts from the memo's node, or if it has none, from n.
func newReading(c *xmpp.Client, n xmpp.Node, m Memo, o Options) *reading {
	r := &reading{client: c, options: o, node: n, memo: m, only: xmpp.ItemOf(m.Address), changes: map[string]change{}}
	if followed, err := xmpp.ParseNode(m.Node); err == nil {
		r.node, r.seen = followed, true
	}
	r.memo.Node, r.memo.Items, r.memo.Carried = r.node.String(), slices.Clone(m.Items), maps.Clone(m.Carried)
	for id, entry := range m.Carried {
		if r.only != "" && id != r.only {
			r.withdraw(entry)
			delete(r.memo.Carried, id)
		}
	}
	return r
}

func (r *reading) problem(format string, args ...any) {
	err := fmt.Errorf(format, args...)
	if len(r.problems) < maxProblems && !slices.ContainsFunc(r.problems, func(told error) bool { return told.Error() == err.Error() }) {
		r.problems = append(r.problems, err)
	}
}

func (r *reading) record(id string, c change) {
	if id != "" {
		r.count++
		c.order = r.count
		r.changes[id] = c
	}
}

func (r *reading) withdraw(id string) {
	c := r.changes[id]
	c.withdrawn = true
	r.record(id, c)
}

// take reads an item, given what the memo had under its ID, and returns what the memo is to have.
func (r *reading) take(it xmpp.Item, was item) item {
	switch {
	case r.only != "" && it.ID != r.only && !isNotice(it):
		return item{ID: it.ID, Hash: unwanted} // its place in the list shows what has aged out
	case !hasPayload(it) && was.ID != "":
		return was
	}
	size := (len(it.Payload) + sizeStep - 1) / sizeStep * sizeStep
	now := item{ID: it.ID, Entry: cmp.Or(was.Entry, r.memo.Carried[it.ID]), Size: size}
	delete(r.memo.Carried, it.ID)
	hash := digest(it.Payload)
	if hash == was.Hash && !r.options.Refetch {
		was.Size = size
		return was
	}
	p, err := parsePayload(it, r.options.Feed)
	if err != nil {
		r.problem("item %.100q: %w", it.ID, err)
		return now
	}
	for _, problem := range p.problems {
		r.problem("item %.100q: %w", it.ID, problem)
	}
	switch {
	case p.successor != "":
		r.memo.Successor = p.successor
		return now
	case p.closed != "":
		r.problem("%s", p.closed)
		return now
	}

	replaced := now.Entry
	now.Entry, now.Hash = "", hash
	for _, id := range p.deleted {
		r.record(id, change{tombstone: true})
	}
	if e := p.entry; e != nil {
		// The source's own address stays the same through a move.
		named, _, _ := strings.Cut(r.memo.Address, ";item=")
		e.ID = cmp.Or(e.ID, named+";item="+it.ID)
		e.Origin, now.Entry = r.memo.Node, strings.Clone(e.ID)
		r.record(e.ID, change{entry: e})
	}
	if replaced != now.Entry {
		r.withdraw(replaced)
	}
	return now
}

// event takes in a notification.
func (r *reading) event(ev xmpp.Event) {
	m := &r.memo
	m.Stored = ev.Storable
	for _, it := range ev.Items {
		if !hasPayload(it) {
			if at := m.index(it.ID); at >= 0 {
				m.Items[at].Hash = "" // so that the next list reads it
			}
			continue
		}
		it = identified(it)
		if at := m.index(it.ID); at >= 0 {
			was := m.Items[at]
			m.Items[at] = r.take(it, was)
			// ejabberd sends the last item again at each login.
			m.Items[at].Republished = was.Republished || m.Items[at].Hash != was.Hash
		} else {
			m.Items, m.Grew = append(m.Items, r.take(it, item{})), true
		}
	}
	m.Items = m.Items[max(0, len(m.Items)-maxItems):]
	for _, id := range ev.Retracted {
		r.withdraw(m.Carried[id])
		delete(m.Carried, id)
		if at := m.index(id); at >= 0 {
			if at == 0 && m.evicts(ev) {
				m.Full = true
			} else {
				r.withdraw(m.Items[at].Entry)
				m.Retractions++
			}
			m.Items = slices.Delete(m.Items, at, at+1)
		}
	}
	if ev.Purged {
		for _, entry := range m.carried() {
			r.withdraw(entry)
		}
		m.Items, m.Carried = nil, nil
	}
	if ev.Deleted {
		r.deleted, m.Subscribed, m.Successor = true, false, cmp.Or(ev.Redirect, m.Successor)
	}
}

// list takes in all that the node holds. A known item that comes without a payload has not changed.
func (r *reading) list(items []xmpp.Item, whole bool) {
	m := &r.memo
	if len(items) > maxItems {
		r.problem("only the newest items were read: the limit is %d", maxItems)
		items, whole = items[len(items)-maxItems:], false
	}
	before := make(map[string]item, len(m.Items))
	for _, it := range m.Items {
		before[it.ID] = it
	}
	changes, carried := maps.Clone(r.changes), maps.Clone(m.Carried)
	now := make([]item, len(items))
	for i, it := range items {
		it = identified(it)
		now[i] = r.take(it, before[it.ID])
		now[i].Republished = false
	}
	switch {
	case m.Successor != "" && !r.seen:
		// What a node held when it was given up may have been deleted since.
		r.changes, m.Carried, now = changes, carried, nil
	case m.Successor != "" || !whole || len(now) == 0 && m.Most == 0:
		// A notice may have pushed the rest out, and a part says nothing of the rest.
		// Nor does the empty list that ejabberd gives of a node that keeps no items.
		now = append(m.missing(now), now...)
	default:
		for _, it := range m.retracted(now, r.capacity) {
			r.withdraw(it.Entry)
		}
		m.Grew, m.Retractions = false, 0
	}
	m.Items = now[max(0, len(now)-maxItems):]
}

// identified names by its payload an item that has no ID, as on a node that keeps nothing.
func identified(it xmpp.Item) xmpp.Item {
	it.ID = cmp.Or(it.ID, digest(it.Payload))
	return it
}

// move goes on to another node. Entries that it does not have, or not yet, are kept.
func (r *reading) move(to xmpp.Node) {
	r.successor = cmp.Or(r.successor, r.memo.Successor)
	r.node, r.seen, r.deleted = to, false, false
	r.memo = Memo{Address: r.memo.Address, Node: to.String(), Carried: r.memo.carried()}
}

// wipe deletes all the source's entries, those that have aged out of the node included.
func (r *reading) wipe() {
	for _, entry := range r.memo.carried() {
		r.withdraw(entry)
	}
	r.wiped, r.deleted = true, false
	r.memo.Items, r.memo.Carried, r.memo.Most, r.memo.Full = nil, nil, 0, false
}

// failed gives up all but the news of a move.
func (r *reading) failed(last Memo, err error) (batch.Batch, Memo, error) {
	if last.Address == r.memo.Address {
		last.Successor = cmp.Or(r.successor, r.memo.Successor)
	}
	last.Read = time.Time{} // the events that were taken are lost
	return batch.Batch{}, last, err
}

func (r *reading) result() (batch.Batch, Memo, error) {
	b := batch.Batch{Snapshot: r.wiped, Problems: r.problems}
	held := map[string]bool{}
	for _, it := range r.memo.Items {
		held[it.Entry] = true
	}
	newestFirst := func(a, b string) int { return r.changes[b].order - r.changes[a].order }
	for _, id := range slices.SortedFunc(maps.Keys(r.changes), newestFirst) {
		if c := r.changes[id]; c.tombstone || c.withdrawn && !held[id] {
			b.Deleted = append(b.Deleted, id)
		} else if c.entry != nil {
			b.Entries = append(b.Entries, c.entry)
		}
	}
	return b, r.memo, nil
}

func (m *Memo) index(id string) int {
	return slices.IndexFunc(m.Items, func(it item) bool { return it.ID == id })
}

// carried maps every item that is known, of this node or a former one, to its entry.
func (m Memo) carried() map[string]string {
	all := map[string]string{}
	if len(m.Carried) < maxItems {
		maps.Copy(all, m.Carried)
	}
	for _, it := range m.Items {
		if it.Entry != "" {
			all[it.ID] = it.Entry
		}
	}
	return all
}
