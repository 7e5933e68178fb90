package pubsub

import (
	"cmp"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// A node keeps only so many items, seldom tells how many, and drops the oldest to make room.
// This file tells that from a retraction. Where it cannot, the entry is kept.

// usualCapacities are the limits, apart from 1, that servers set by default, or allow at most.
var usualCapacities = []int{10, 20, 256, 1000}

// How soon after a publication ejabberd reports the item that made room. It writes both at once, so
// the short wait is enough unless the network stalls; the long one is for a node that may well be full.
// Prosody notes to the second when it stored an event.
const (
	evictionGap     = 25 * time.Millisecond
	evictionGapFull = 2 * time.Second
)

func (m *Memo) mayBeFull() bool { return m.Full || slices.Contains(usualCapacities, m.Most) }

// evicts reports whether ev, which retracts the oldest item, says only that it made room for a new one.
func (m *Memo) evicts(ev xmpp.Event) bool {
	gap := evictionGap
	if m.Full || len(m.Items) >= usualCapacities[0] {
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

// lostOldest reports whether a list lacks the oldest known item, from a node that held several.
func (m *Memo) lostOldest(now []xmpp.Item) bool {
	return len(m.Items) > 1 && !slices.ContainsFunc(now, func(it xmpp.Item) bool { return it.ID == m.Items[0].ID })
}

// retracted returns the missing items that did not age out, and notes what the list shows of the
// node's size. Capacity is 0 if the node does not tell it.
func (m *Memo) retracted(now []item, capacity int) []item {
	if len(now) > m.Most {
		m.Most, m.Full = len(now), false
	}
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
	added := len(now) + len(missing) - len(m.Items)
	grew := m.Grew || len(m.Items) > m.Most
	switch overflow := len(m.Items) + m.Retractions + added - cmp.Or(capacity, m.Most); {
	case capacity > 0:
		doubtful = min(doubtful, max(0, overflow))
	case added == 0 && !grew:
		doubtful = 0 // nothing needed room
	case m.mayBeFull():
		// It may also have had items that came and went unseen, so it gets the benefit of the doubt.
	case len(now)+m.Retractions < m.Most && doubtful == len(missing) && added < len(now):
		doubtful = 0 // it has shrunk, and only from its old end
	default:
		doubtful = min(doubtful, max(0, overflow))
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
