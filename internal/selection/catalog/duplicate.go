package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/match"
)

// clues returns the hashes that a copy of an item shares with it: of its link, or of its id. Either may be zero.
func clues(it *Item) [2]uint64 {
	if it.Keys.ID == it.Keys.Link {
		return [2]uint64{it.Keys.Link}
	}
	return [2]uint64{it.Keys.Link, it.Keys.ID}
}

// suspects returns the few posts that share a clue with one of another source.
func (c *Catalog) suspects() (suspects []*Item) {
	const several = -1
	total := 0
	for _, s := range c.Sources {
		total += len(s.Items)
	}
	owners, shared := make(map[uint64]int32, 2*total), false
	for n, s := range c.Sources {
		for i := range s.Items {
			for _, clue := range clues(&s.Items[i]) {
				if owner, seen := owners[clue]; !seen {
					owners[clue] = int32(n)
				} else if owner != int32(n) && clue != 0 {
					owners[clue], shared = several, true
				}
			}
		}
	}
	for n := 0; n < len(c.Sources) && shared; n++ {
		for i := range c.Sources[n].Items {
			it := &c.Sources[n].Items[i]
			if its := clues(it); (owners[its[0]] == several || owners[its[1]] == several) && !it.Marks.Has(atomstore.CalendarOnly) {
				suspects = append(suspects, it)
			}
		}
	}
	return suspects
}

// maxAlike bounds the work for feeds whose posts all have one link.
const maxAlike = 64

type linkUse struct {
	source *Source
	link   uint64
}

func useOf(it *Item) linkUse { return linkUse{it.Source, it.Keys.Link} }

// markDuplicates finds the posts that several sources carry.
func (c *Catalog) markDuplicates() {
	suspects := c.suspects()
	ranks := make(map[*Item]int, len(suspects))
	homes := map[uint64]string{} // the site of each link that its own site lists
	uses := make(map[linkUse]int, len(suspects))
	for _, it := range suspects {
		uses[useOf(it)]++
		if ranks[it] = it.Nearness(); ranks[it] >= OwnSite {
			homes[it.Keys.Link] = address.Site(it.Link())
		}
	}
	for _, it := range suspects {
		// A repost has a link of its own, but its id names the place where it first stood.
		if home := homes[it.Keys.ID]; home != "" && home != address.Site(it.Link()) && !it.Source.Authoritative {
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
	shown := map[uint64][]*Item{}
	for _, it := range suspects {
		for _, clue := range clues(it) {
			others := shown[clue]
			for _, first := range others[max(0, len(others)-maxAlike):] {
				if it.Original == nil && repeats(it, first, ranks, uses[useOf(it)]+uses[useOf(first)] > 2) {
					it.Original = cmp.Or(first.Original, first)
					// Hiding an imitation must not take the real post with it.
					it.Original.Hidden = it.Original.Hidden || it.Hidden && !it.Marks.Has(atomstore.Withdrawn) && ranks[it] == ranks[it.Original]
				}
			}
		}
		for _, clue := range clues(it) {
			if clue != 0 {
				shown[clue] = append(shown[clue], it)
			}
		}
	}
}

// repeats reports whether an item is a copy of one that is at least as near.
func repeats(it, first *Item, nearness map[*Item]int, sharedLink bool) bool {
	if it.Source == first.Source || first.Original != nil && it.Source == first.Original.Source {
		return false
	}
	homes := 0
	for _, each := range [...]*Item{it, first} {
		if nearness[each] >= claimsSite || each.Marks.Has(atomstore.Stub) {
			homes++
		}
	}
	// Of two that are as near, either may be the shorter.
	a, b := it.Traits(), first.Traits()
	if !match.IsCopy(&a, &b, homes, sharedLink) && (nearness[it] != nearness[first] || !match.IsCopy(&b, &a, homes, sharedLink)) {
		return false
	}
	// Anybody can borrow an id and a title, so a post on its own site gives way only to the one
	// that its id names.
	return it.Keys.Link == first.Keys.Link || nearness[it] < claimsSite || first.Source.Authoritative ||
		it.Keys.ID == first.Keys.Link || address.Site(it.Link()) == address.Site(first.Link())
}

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
