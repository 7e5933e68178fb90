package match

import (
	"cmp"
	"math"
	"slices"
)

// A window says where a document stands among the source's posts, going by the entries that are
// known to be posts of the last listing. They are its anchors.
type window struct {
	// listed is the length of the last listing.
	listed int
	// earliest is the first date in it.
	earliest int64
	// oldestFirst says that the feed adds its posts at the end.
	oldestFirst bool
	anchors     int
	// newest and oldest are the indexes of the anchors at each end of the document, and oldestPost is the latter.
	newest, oldest int
	oldestPost     *Known
}

// maxMissing bounds the posts that every new entry is compared with.
const maxMissing = 32

func (p *pairing) findWindow() {
	w := window{oldestFirst: p.isOldestFirst(), earliest: math.MaxInt64}
	p.missing = p.missing[:0]
	for k := range p.known {
		if p.known[k].Position == 0 {
			continue
		}
		w.earliest = min(w.earliest, cmp.Or(p.known[k].Date, w.earliest))
		if w.listed++; !p.taken[k] && len(p.missing) < maxMissing {
			p.missing = append(p.missing, k)
		}
	}
	for e, k := range p.is {
		if k == None || p.known[k].Position == 0 || !p.whole {
			continue
		}
		if w.anchors++; w.anchors == 1 || w.oldestFirst {
			w.newest = e
		}
		if w.anchors == 1 || !w.oldestFirst {
			w.oldest, w.oldestPost = e, &p.known[k]
		}
	}
	p.window = w
}

// isOldestFirst goes by the dates, and without them by the end at which the document has grown.
func (p *pairing) isOldestFirst() bool {
	rising, last := 0, int64(0)
	for e := range p.entries {
		date := p.entries[e].Date
		if k := p.entries[e].Is; k != None {
			date = p.known[k].Date
		}
		switch {
		case date == 0 || last == 0:
		case date > last:
			rising++
		case date < last:
			rising--
		}
		last = date
	}
	if n := len(p.is); rising == 0 && n > 1 {
		added := n - 1 - slices.IndexFunc(p.is, func(k int) bool { return k == None })
		return p.is[0] != None && p.is[n-1] == None && added <= n/3 // more than that is an archive
	}
	return rising > 0
}

// rolledBackTo returns the oldest known post of a document that has gone back to an earlier listing,
// as when spam that filled the feed is deleted, or else None. Such a document has no anchors, and is
// mostly an unbroken run of known posts.
func (p *pairing) rolledBackTo() int {
	listed := slices.DeleteFunc(slices.Clone(p.is), func(k int) bool { return k == None })
	if !p.whole || p.window.anchors > 0 || len(listed) < 2 || 2*len(listed) < len(p.is) || slices.Max(listed)-slices.Min(listed) >= 2*len(listed)-1 {
		return None
	}
	return slices.Max(listed)
}

// isOlder reports whether one place in a listing is further from its newest end than another.
func (w *window) isOlder(a, b int) bool { return a != b && (a > b) != w.oldestFirst }

// isBehind reports whether an entry stands behind all anchors.
func (w *window) isBehind(entry int) bool { return w.anchors > 0 && w.isOlder(entry, w.oldest) }

// encloses reports whether a post of the last listing stood ahead of the oldest anchor, by its
// position and by its date. A post that is pinned to the top, or has been edited to it, is not that anchor.
func (w *window) encloses(k *Known) bool {
	if k.Position == 0 || w.anchors == 0 || !w.isOlder(w.oldestPost.Position, k.Position) {
		return false
	}
	return k.Date == 0 || k.Date >= w.oldestPost.Date
}

// hasLost reports whether a known post is missing from inside the window, as far as an entry is concerned.
func (w *window) hasLost(k *Known, index int, e *Entry) bool {
	switch {
	case w.anchors == 0:
		return false
	case k.Position == 0: // the feed reaches back to its day again
		return w.isOlder(index, w.newest) && (compareDates(e.Date, k.Date) >= near || e.Title == k.Title && (isRezoned(e.Date, k.Date) || e.Date == 0))
	}
	// Nothing pushes out the last post of a listing by taking its place. One anchor may be a pinned post.
	return w.encloses(k) || w.isBehind(index) && (w.anchors > 1 || compareDates(e.Date, k.Date) != differs)
}
