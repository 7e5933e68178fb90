package catalog

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
)

// twins returns a hash for each two of an item's id, link and title, or zero where one is missing.
// Entries of two sources are one post if two of the three agree. One is not enough: a link blog
// points at others' posts, and blogs that never left localhost share their ids.
func twins(it *Item) [3]uint64 {
	pair := func(a, b uint64, salt int) uint64 {
		if a == 0 || b == 0 {
			return 0
		}
		return a*0x9e3779b97f4a7c15 + bits.RotateLeft64(b, salt)
	}
	l := &it.Likeness
	return [...]uint64{pair(l.ID, l.Link, 7), pair(l.ID, l.Title, 23), pair(l.Link, l.Title, 41)}
}

// markDuplicates finds the posts that several sources carry, and those that are hidden.
func (c *Catalog) markDuplicates() {
	suspects := c.suspects()
	ranks := make(map[*Item]int, len(suspects))
	homes := map[uint64]string{} // the site of each link that its own site lists
	for _, it := range suspects {
		if ranks[it] = it.Nearness(); ranks[it] >= OwnSite {
			homes[it.Likeness.Link] = address.Site(it.Link())
		}
	}
	for _, it := range suspects {
		// A repost has a link of its own, but its id names the place where it first stood.
		if home := homes[it.Likeness.ID]; home != "" && home != address.Site(it.Link()) && !it.Source.Authoritative {
			ranks[it] = min(ranks[it], claimsSite)
		}
	}
	slices.SortStableFunc(suspects, func(a, b *Item) int {
		if ranks[a] != ranks[b] {
			return ranks[b] - ranks[a]
		}
		// A feed can backdate its posts, but not its subscription.
		return cmp.Or(a.Source.State.FirstSuccess.Compare(b.Source.State.FirstSuccess),
			cmp.Compare(a.Order(), b.Order()), strings.Compare(a.Source.Address, b.Source.Address))
	})
	shown := map[uint64]*Item{}
	for _, it := range suspects {
		hashes := twins(it)
		for _, hash := range hashes {
			if first := shown[hash]; first != nil && it.Original == nil && repeats(it, first, ranks[it]) {
				it.Original = first
				// Hiding an imitation must not take the real post with it.
				first.Hidden = first.Hidden || it.Hidden && ranks[it] == ranks[first]
			}
		}
		for _, hash := range hashes {
			if hash != 0 && shown[hash] == nil {
				shown[hash] = cmp.Or(it.Original, it)
			}
		}
	}
}

// repeats reports whether an item of some nearness is a copy of its twin.
func repeats(it, twin *Item, nearness int) bool {
	a, b := &it.Likeness, &twin.Likeness
	switch {
	case it.Source == twin.Source:
		return false
	case a.Link == b.Link:
		// An id that is the link says no more than the link. A copy keeps the date, and a link blog has its own.
		return a.ID != a.Link || a.Title == b.Title || it.Place().Sub(twin.Place()).Abs() < time.Minute
	}
	// Anybody can borrow an id and a title, so a post on its own site gives way only to the one
	// that its id names.
	return nearness < claimsSite || twin.Source.Authoritative || a.ID == b.Link || address.Site(it.Link()) == address.Site(twin.Link())
}

// suspects marks the hidden items, and returns the few posts that share a hash with another.
// A Bloom filter finds them, and a few more, several times faster than a map of all would.
func (c *Catalog) suspects() []*Item {
	total := 0
	for _, s := range c.Sources {
		total += len(s.Items)
	}
	once, twice := newBloom(total/2), newBloom(total/32) // the second stays in the processor's cache
	for _, s := range c.Sources {
		for i := range s.Items {
			it := &s.Items[i]
			it.Hidden = c.hide.has(it.Row)
			for _, hash := range twins(it) {
				if once.has(hash) {
					twice.add(hash)
				}
				once.add(hash)
			}
		}
	}
	var suspects []*Item
	for _, s := range c.Sources {
		for i := range s.Items {
			it := &s.Items[i]
			for _, hash := range twins(it) {
				if twice.has(hash) && hash != 0 && !it.Marks.Has(atomstore.CalendarOnly) {
					suspects = append(suspects, it)
					break
				}
			}
		}
	}
	return suspects
}

// A bloom is a set of hashes that may also claim a few that were never added.
type bloom []uint64

func newBloom(words int) bloom { return make(bloom, 1<<bits.Len(uint(words))) }

func marks(hash uint64) uint64 { return 1<<(hash>>58) | 1<<(hash>>52&63) | 1<<(hash>>46&63) }

func (b bloom) add(hash uint64)      { b[hash&uint64(len(b)-1)] |= marks(hash) }
func (b bloom) has(hash uint64) bool { return b[hash&uint64(len(b)-1)]&marks(hash) == marks(hash) }

// The degrees of Nearness that are compared with.
const (
	claimsSite = 2 // the feed says that the item's site is its own
	// OwnSite is the least at which the config bears that out.
	OwnSite = 3
)

// Nearness says how surely the item comes from its own site: more is surer. What the operator
// wrote counts for more than what a feed says of itself.
func (it *Item) Nearness() int {
	site, s := address.Site(it.Link()), it.Source
	switch {
	case s.Authoritative:
		return 5
	case it.Marks.Has(atomstore.Stub):
		return -2
	case it.IsCopy: // two planets that each preferred the other's copy would trade the post for ever
		return -1
	case site == "":
		return 0
	case site == address.Site(s.CurrentAddress()):
		return 4
	case site == address.Site(s.Link) && s.Link != s.State.Feed.Link():
		return OwnSite
	case site == address.Site(s.Link):
		return claimsSite
	case strings.HasSuffix(site, "."+address.Site(s.Link)), strings.HasSuffix(address.Site(s.CurrentAddress()), "."+site):
		return 1
	}
	return 0
}
