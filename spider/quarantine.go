package spider

import (
	"cmp"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// severalPosts of its last listing are more than a stranger would copy by chance.
const severalPosts = 3

// suspicion returns why the source seems to have become another one, or nil.
func (in *ingest) suspicion(b *batch.Batch, items []*item) problem.Problem {
	s := &in.state
	if !in.kind.LooseIDs && !in.kind.EventsOnly || in.reading.vouched || in.source.AlwaysApproved || in.approved {
		return nil
	}
	if len(items) == 0 && s.Suspect != nil {
		return s.Coded(s.Suspect.Reason)
	}
	c, lapsed, change := in.continuityOf(items), in.hasLapsed(), changeOfIdentity(s.Feed, clean.Feed(b.Feed))
	// A feed that is held has as much to prove as after a lapse, until nothing is left of what it was held for.
	doubted := lapsed || s.Suspect != nil && (c.listsHeld || !change.isNone() || in.hasOnlyNewAuthors(items))
	// Anybody can rebuild a blog from a web archive, but seldom with its ids, or with its last post and its
	// authors. And whoever does adds posts under another name.
	genuine := doubted && (c.keptID || c.newest && !in.hasOnlyNewAuthors(items)) && !in.hasOnlyNewAuthors(c.added)
	mostlyOld := genuine && 2*c.kept >= len(items)
	if len(items) == 0 || c.had == 0 || c.kept > 0 && (!doubted || in.kind.EventsOnly || mostlyOld) {
		return nil
	}
	movedOn := c.had > 1 && c.listed == 1 || in.mayHavePosted(len(items))
	reason := problem.New("lists_none", "it lists none of its earlier posts")
	if c.kept > 0 {
		reason = problem.New("lists_few", "it lists few of its earlier posts")
	}
	switch {
	case in.kind.EventsOnly && (change.isNone() || !lapsed && in.reading.last.Kind != state.Feed):
		return nil // a new season may replace all of a calendar, and its name too
	case genuine && c.kept >= min(severalPosts, max(c.listed, 2)) && c.newest && change.isNone():
		return nil
	case lapsed:
		reason = reason.And(problem.New("was_gone", "it had been gone for months"))
	case doubted:
		return s.Coded(s.Suspect.Reason)
	case change.isAnotherSite(movedOn):
		reason = reason.And(change.first())
	case change.subtitle && !movedOn && in.hasOnlyNewAuthors(items): // a buyer may keep the title
	case in.wasGoneFor(briefLapse) && (in.hasOnlyNewAuthors(items) || in.hasGainedAuthors(items)):
		reason = reason.And(problem.New("new_authors", "it was gone, and is back with other authors"))
	default:
		return nil
	}
	if s.Suspect == nil && in.isApproved(in.now) { // in advance
		in.noteApproval()
		return nil
	}
	return reason
}

// hasOnlyNewAuthors reports whether the entries and the stored posts name their authors, and have none in common.
func (in *ingest) hasOnlyNewAuthors(items []*item) bool {
	known := map[string]bool{}
	for _, row := range in.stored {
		for _, word := range match.Words(row.Byline()) {
			known[word] = true
		}
	}
	return len(known) > 0 && len(items) > 0 && !slices.ContainsFunc(items, func(it *item) bool {
		words := match.Words(it.Byline())
		return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return known[word] })
	})
}

// hasGainedAuthors reports whether all the entries name their authors, and none of the stored posts does.
func (in *ingest) hasGainedAuthors(items []*item) bool {
	rows := in.sortedRows()
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row index.Row) bool { return row.Byline() != "" }) &&
		!slices.ContainsFunc(items, func(it *item) bool { return it.Byline() == "" })
}

// mayHavePosted reports whether a source may have posted so much since it was last read, going by its pace.
func (in *ingest) mayHavePosted(posts int) bool {
	const sample, burst, longPause, busy = 10, 6, 14 * 24 * time.Hour, 6 * time.Hour
	rows, pause := in.sortedRows(), in.now.Sub(in.state.LastSuccess)
	if rows = rows[:min(len(rows), sample)]; len(rows) < 2 {
		return pause >= longPause && posts == 1
	}
	pace := rows[0].Place().Sub(rows[len(rows)-1].Place()) / time.Duration(len(rows)-1)
	return (pause >= longPause || time.Second < pace && pace < busy) && pause/time.Duration(posts) >= pace/burst
}

// A continuity is how far a document goes on from the source's earlier posts.
type continuity struct {
	// had counts those posts, listed those of the last listing, and kept those that the document still has.
	had, listed, kept int
	// newest says that it has the first of that listing, and keptID that a post has the id that it had.
	newest, keptID bool
	// listsHeld says that it has a post that came while the source was held.
	listsHeld bool
	// added are the entries that are none of the earlier posts.
	added []*item
}

func (in *ingest) continuityOf(items []*item) (c continuity) {
	for _, r := range in.ledger.Posts {
		if !in.cameWhileHeld(r) {
			c.had++
		}
		if r.Position > 0 {
			c.listed++
		}
	}
	for _, it := range items {
		switch r := in.ledger.Posts[it.key]; {
		case !it.known && it.intact:
			c.kept++
		case !it.known:
			c.added = append(c.added, it)
		case in.cameWhileHeld(r):
			c.listsHeld, c.added = true, append(c.added, it)
		case it.intact:
			c.kept, c.newest = c.kept+1, c.newest || r.Position == 1
			c.keptID = c.keptID || it.listedAs == cmp.Or(r.ListedAs, it.key)
		}
	}
	return c
}

// cameWhileHeld reports whether a suspect feed brought a post. Such a post vouches for nothing,
// even once it has been erased, or dropped by retiring the feed.
func (in *ingest) cameWhileHeld(r *ledger.Record) bool {
	suspect := in.state.Suspect
	return r.Status == ledger.Held || suspect != nil && !r.Status.IsStored() && r.Position == 0 && r.Seen >= earlier(suspect.Since, in.now).Unix()
}
