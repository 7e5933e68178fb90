package registry

import (
	"html"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/problem"
)

const (
	// maxProblems is as many lines as a source's status can usefully show.
	maxProblems = 20
	// perDelivery lets the entries of a long document be freed as they are stored.
	perDelivery = 256
)

// A claim is the best record so far for an identifier.
type claim struct {
	document, holding int
	// added says that this record went to add, and displaced that a rival did.
	added, displaced bool
}

// A winner is the record that counted for an identifier in the last harvest.
type winner struct {
	document int
	date     int64
}

func (h *harvest) holdingOf(c claim) *holding { return &h.documents[c.document].Holdings[c.holding] }

// claim enters a holding, if it is later than the best so far.
func (h *harvest) claim(c claim) {
	held := h.holdingOf(c)
	if best, ok := h.claims[held.ID]; ok {
		if held.Date <= h.holdingOf(best).Date {
			return
		}
		c.displaced = best.added || best.displaced
	}
	h.claims[held.ID] = c
}

func (h *harvest) claimAll(document int) {
	for n := range h.documents[document].Holdings {
		h.claim(claim{document: document, holding: n})
	}
}

// take adds the records just read to document i, and delivers those that are the best so far.
func (h *harvest) take(i int, c contents) {
	d := &h.documents[i]
	for _, err := range c.problems {
		d.Problems = append(d.Problems, problem.Of(err))
	}
	d.Problems = slices.Clone(d.Problems[:min(len(d.Problems), maxProblems)])
	first := len(d.Holdings)
	for n, r := range c.records {
		d.Holdings = append(d.Holdings, r.holding)
		h.claim(claim{document: i, holding: first + n})
	}
	var entries []*atomstore.Entry
	for n, r := range c.records {
		best, rival := h.claims[r.ID], h.winners[r.ID]
		switch {
		case best.document != i || best.holding != first+n || r.Withdrawn:
		case rival.document > i && rival.date > r.Date && first == 0 && c.token == "":
			d.Holdings[n].Shadowed = true // it will most likely lose again; if not, restore fetches it
		default:
			best.added = true
			h.claims[r.ID], entries = best, append(entries, r.entry)
		}
	}
	clear(c.records)
	h.deliver(entries)
}

func (h *harvest) deliver(entries []*atomstore.Entry) {
	for some := range slices.Chunk(entries, perDelivery) {
		h.add(some)
		clear(some)
	}
}

// isOwed reports whether a document has the best record for id, and the store does not.
func (h *harvest) isOwed(id string, document int) bool {
	c, ok := h.claims[id]
	if !ok || c.document != document || c.added {
		return false
	}
	held := h.holdingOf(c)
	return !held.Withdrawn && (held.Shadowed || c.displaced)
}

// result settles the claims.
func (h *harvest) result() Result {
	r := Result{Memo: Memo{Index: h.listing.index, Documents: h.documents, Doubtful: h.doubtful}, Failure: h.failure()}
	r.Snapshot = r.Failure == nil && !h.doubtful
	r.Feed.Title.HTML = html.EscapeString(h.listing.Title)
	if address.IsHTTP(h.listing.URL) {
		r.Feed.Links = []atomstore.Link{{Rel: "alternate", Href: h.listing.URL}}
	}
	for i, d := range h.documents {
		if d.Dead {
			r.Dead = append(r.Dead, d.URL)
		}
		r.Snapshot = r.Snapshot && !d.Partial
		for _, p := range d.Problems[:min(len(d.Problems), maxProblems-len(r.Problems))] {
			r.Problems = append(r.Problems, problem.Plain(h.listing.name(d.URL)).Because(p))
		}
		for n := range d.Holdings {
			held := &d.Holdings[n]
			c := h.claims[held.ID]
			isBest := c.document == i && c.holding == n
			held.Shadowed = !isBest || h.isOwed(held.ID, i)
			switch {
			case !isBest || c.added:
			case !held.Withdrawn:
				r.Kept = append(r.Kept, held.ID)
			case r.Failure == nil: // or else a later version may be in the document that failed
				r.Deleted = append(r.Deleted, held.ID)
			}
		}
	}
	return r
}
