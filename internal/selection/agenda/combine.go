package agenda

import (
	"cmp"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// combine returns the best of an occurrence's copies, with what it lacks filled in from the others.
func combine(copies []*Occurrence, proof Proof) *Occurrence {
	winner := copies[0]
	for _, o := range copies[1:] {
		order, settled := rank(o, winner)
		if proof == SameDay && !settled {
			order = cmp.Or(byHour(o, winner), order)
		}
		if order > 0 {
			winner = o
		}
	}
	best := *winner
	best.Proof = proof
	for _, o := range copies {
		if o == winner {
			continue
		}
		best.Copies = append(best.Copies, o)
		if o.knownBefore(best.first()) {
			best.elder = o
		}
		before := best.Occurrence
		// Missing a cancellation sends people to a locked door.
		if _, settled := rank(winner, o); !settled && o.Cancelled && (o.Start.Equal(best.Start) || proof == SameDay) {
			best.Cancelled = true
		}
		best.Location, best.Link = cmp.Or(best.Location, o.Location), cmp.Or(best.Link, o.Link)
		if best.Content.HTML == "" {
			best.Content = o.Content
		}
		// The result is as recent as any copy that may have shaped it, now or before an edit.
		if (best.Occurrence != before || o.Version.Edited) && o.Version.Seen.After(best.Version.Seen) {
			best.Version.Seen = o.Version.Seen
		}
	}
	if len(best.Copies) > 1 {
		slices.SortFunc(best.Copies, func(a, b *Occurrence) int { return cmp.Compare(a.Item.Source.Rank, b.Item.Source.Rank) })
	}
	return &best
}

// rank is positive if a is the better copy, and negative if b is. Settled says that the better one
// has the last word, also on whether the event takes place.
func rank(a, b *Occurrence) (order int, settled bool) {
	order, settled = byOwnership(a, b)
	if settled {
		return order, true
	}
	if a.UID == b.UID {
		if order := cmp.Compare(a.Version.Sequence, b.Version.Sequence); order != 0 {
			return order, true
		}
	} else if left := a.hasLeft(b); left != b.hasLeft(a) {
		if left {
			return 1, false
		}
		return -1, false
	}
	edited := a.Version.Edited || b.Version.Edited
	differ := !a.Start.Equal(b.Start) || !a.End.Equal(b.End) || a.Cancelled != b.Cancelled
	// Two groups may word one event differently, but under one UID other words are a change too.
	if differ || a.UID == b.UID && (a.Name != b.Name || a.Location != b.Location || edited && a.Content != b.Content) {
		if later := cmp.Or(a.changed().Compare(b.changed()), a.Entry.Updated.Compare(b.Entry.Updated)); later != 0 {
			return later, a.UID == b.UID && edited
		}
	}
	if order != 0 {
		return order, false
	}
	if a.knownBefore(b) {
		return 1, false
	}
	return -1, false
}

// byOwnership prefers the copy that is nearer to the event's site. Nobody else can move or call off
// one that is from there.
func byOwnership(a, b *Occurrence) (order int, settled bool) {
	nearA, nearB := a.Item.Nearness(), b.Item.Nearness()
	return cmp.Compare(nearA, nearB), nearA != nearB && max(nearA, nearB) >= catalog.OwnSite
}

// changed returns when the planet saw a copy change, or else when its source says that it did.
func (o *Occurrence) changed() time.Time {
	if o.Version.Edited {
		return o.Version.Seen
	}
	return o.Entry.Updated
}

// supersedes reports whether the series of a is a later version of the series of b.
func supersedes(a, b *Occurrence) bool {
	order, settled := byOwnership(a, b)
	return a.seriesSequence() > b.seriesSequence() && (!settled || order > 0)
}

func (o *Occurrence) seriesSequence() int {
	if v := o.Entry.Event.Versions; len(v) > 0 && v[0].Instance.IsZero() {
		return v[0].Sequence
	}
	return 0
}
