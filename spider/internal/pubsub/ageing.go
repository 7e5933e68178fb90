package pubsub

import (
	"time"

	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// A node keeps only so many items, tells nobody how many, and drops the oldest to make room.
// This file tells that from a retraction. Where it cannot, the entry is kept.

// usualCapacity is the smallest limit, apart from 1, that servers set by default.
const usualCapacity = 10

// How soon after a publication ejabberd reports the item that made room. It writes both at once, so
// the short wait is enough unless the network stalls; the long one is for a node that may well be full.
const (
	evictionGap     = 25 * time.Millisecond
	evictionGapFull = time.Second
)

func (m *Memo) mayBeFull() bool { return m.Full || len(m.Items) >= usualCapacity }

// evicts reports whether ev, which retracts the oldest item, says only that it made room for a new one.
func (m *Memo) evicts(ev xmpp.Event) bool {
	gap := evictionGap
	if m.mayBeFull() {
		gap = evictionGapFull
	}
	return ev.AfterPublish > 0 && ev.AfterPublish < gap && len(m.Items) > max(m.Most, 1)
}

// missing returns the items of the memo that a list lacks.
func (m *Memo) missing(now []item) []item {
	listed := hashes(now)
	var missing []item
	for _, it := range m.Items {
		if _, ok := listed[it.ID]; !ok {
			missing = append(missing, it)
		}
	}
	return missing
}

// retracted returns those of them that did not age out, and notes what the list shows of the node's size.
func (m *Memo) retracted(now []item) []item {
	m.Most = max(m.Most, len(now))
	missing := m.missing(now)
	// Making room leaves a node full. One with nothing old in it, and half empty, was purged.
	if len(missing) == len(m.Items) && 2*len(now) <= m.Most {
		m.Most = len(now)
		return missing
	}

	// Only an item with nothing older left in its place can have aged out.
	listed, doubtful := hashes(now), 0
	for _, it := range m.Items {
		if hash, ok := listed[it.ID]; !ok {
			doubtful++
		} else if hash == it.Hash && hash != "" && !it.Republished {
			break
		}
	}
	// And no more of them than there was no room for. A full node may also have had items that
	// came and went unseen, so it gets the benefit of the doubt.
	if !m.mayBeFull() {
		doubtful = min(doubtful, max(0, len(missing)+len(now)-m.Most))
	}
	m.Full = m.Full || doubtful > 0
	return missing[doubtful:]
}

func hashes(items []item) map[string]string {
	byID := make(map[string]string, len(items))
	for _, it := range items {
		byID[it.ID] = it.Hash
	}
	return byID
}
