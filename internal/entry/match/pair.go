package match

import (
	"cmp"
	"slices"
	"time"
)

// None is the index of no post.
const None = -1

// An Entry is one that a document lists.
type Entry struct {
	Traits
	// Key stands for the id that the feed gives it, and is zero if it gives none.
	Key uint64
	// Is is the index of the known post that the caller knows it to be, or None. With an index it needs no Traits.
	Is int
}

// A Known is a post that the source has listed before, whatever has become of it.
type Known struct {
	Traits
	// IDs are the keys of the id under which it was first listed, and last.
	IDs [2]uint64
	// Position is where it stood in the last listing, from 1, or 0 if it was not there.
	Position int
	// Seen is when it was first listed, in seconds since 1970, or zero if that is not known.
	Seen int64
	// Imported says that another program made its id, and may have changed its text.
	Imported bool
}

// A Result says what a document's entries are.
type Result struct {
	// Is has, for each entry, the index of the known post that it is, or None.
	Is []int
	// Intact says of each entry that it says what a known post said, and so shows that this is the same blog.
	Intact []bool
	// Old says of each new entry that it stands behind all known ones, as when a feed begins to list its archive.
	Old []bool
	// Vanished are the known posts that have left from among those that are still listed. They did not scroll out.
	Vanished []int
}

// Pair finds the known post that each entry of a document is, if any. Known posts are newest first.
// Unless the document is whole, it says nothing of the posts that it leaves out.
//
// An entry can be the new self only of a post that the document does not list beside it. The
// surest pairs are made first, and each post is paired once.
func Pair(entries []Entry, known []Known, whole bool) Result {
	p := newPairing(entries, known, whole)
	p.take(p.best(p.isPlain, context{}))
	p.findWindow()
	if pairs, waived, ok := p.findMigration(); ok {
		// The posts that were listed last time come first: a reminder is more like itself than like last month's.
		p.take(pairs)
		p.findWindow()
		p.take(p.best(nil, context{migrated: true, waived: waivers{text: waived.text}}))
	} else {
		p.take(p.best(nil, context{}))
		p.findWindow()
		p.take(p.best(nil, context{}))
	}
	p.findWindow()

	r := Result{Is: p.is, Intact: make([]bool, len(entries)), Old: make([]bool, len(entries))}
	var redated []int
	for e, k := range p.is {
		if k == None {
			r.Old[e] = p.window.isBehind(e) && entries[e].Date <= p.window.earliest
			if slices.ContainsFunc(p.missing, func(k int) bool { return saysTheSame(&entries[e].Traits, &known[k].Traits) }) {
				redated = append(redated, e)
			}
			continue
		}
		switch c := compare(&entries[e].Traits, &known[k].Traits); {
		case entries[e].Is != None:
			r.Intact[e] = true
		case c.text < alike && (c.title != same || c.text < doubtful):
		case c.date == differs && entries[e].Published:
			redated = append(redated, e)
		default:
			r.Intact[e] = true
		}
	}
	// Some feeds date all their posts anew. One alone may be the sample post that every new blog has.
	vouched := len(redated) > 1 || slices.Contains(r.Intact, true)
	for _, e := range redated {
		r.Intact[e] = vouched
	}
	reach := p.rolledBackTo()
	for k := range known {
		if !p.taken[k] && (k < reach || p.window.encloses(&known[k])) {
			r.Vanished = append(r.Vanished, k)
		}
	}
	return r
}

// saysTheSame reports whether two posts have one title and a long text in common, whatever their dates.
func saysTheSame(a, b *Traits) bool {
	return a.Title == b.Title && min(a.text.Len(), b.text.Len()) >= longText && compareTexts(&a.text, &b.text) >= alike
}

type pairing struct {
	entries []Entry
	known   []Known
	whole   bool
	clues   *clueIndex

	is    []int
	taken []bool
	// steady says that some posts have kept their ids, and churned that some have come with new ones.
	steady, churned bool
	window          window
	// missing are the first few posts of the last listing that no entry is yet.
	missing []int
}

type pair struct {
	entry, known, score int
	newID               bool
}

func newPairing(entries []Entry, known []Known, whole bool) *pairing {
	p := &pairing{entries: entries, known: known, whole: whole, is: make([]int, len(entries)), taken: make([]bool, len(known))}
	for e := range entries {
		if p.is[e] = entries[e].Is; p.is[e] != None {
			p.taken[p.is[e]], p.steady = true, true
		}
	}
	p.clues = newClueIndex(entries, known)
	return p
}

// isPlain reports whether a pair needs no more evidence: the id has stayed, and the title or the text.
func (p *pairing) isPlain(e *Entry, k *Known, x context) bool {
	c := compare(&e.Traits, &k.Traits)
	if x.id == ownID || x.id == linkID {
		return c.title == same && x.rareTitle || c.text >= alike && x.rareText || isIdentical(&e.Traits, &k.Traits)
	}
	return x.id == noID && isIdentical(&e.Traits, &k.Traits)
}

// best returns the pairs that have enough evidence, one to one, among those that only allows.
func (p *pairing) best(only func(*Entry, *Known, context) bool, base context) []pair {
	var pairs []pair
	for e := range p.entries {
		if p.is[e] != None {
			continue
		}
		entry := &p.entries[e]
		for _, k := range p.clues.candidates(entry, p.taken, p.missing) {
			x, known := base, &p.known[k]
			p.clues.describe(&x, e, k)
			newID := x.id == otherID
			if newID && (known.Imported || p.churned && !p.steady) { // the ids say nothing
				x.id = noID
			}
			x.listed = known.Position > 0
			x.waived.text = x.waived.text || known.Imported
			x.steady, x.vanished = p.steady, p.window.hasLost(known, e, entry) || p.window.anchors > 0 && hasYearMended(entry, known)
			if only != nil && !only(entry, known, x) {
				continue
			}
			if points := score(&entry.Traits, &known.Traits, x); points >= enough {
				pairs = append(pairs, pair{e, k, points, newID})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return cmp.Or(b.score-a.score, a.entry-b.entry, a.known-b.known) })
	entries, known := map[int]bool{}, map[int]bool{}
	return slices.DeleteFunc(pairs, func(x pair) bool {
		if entries[x.entry] || known[x.known] {
			return true
		}
		entries[x.entry], known[x.known] = true, true
		return false
	})
}

// hasYearMended reports whether an entry is dated whole years after a post of the last listing, and
// before that was first seen. Had it been the next of a series, it would have been listed then.
func hasYearMended(e *Entry, k *Known) bool {
	if k.Position == 0 || k.Date == 0 || e.Date <= k.Date || e.Date >= k.Seen {
		return false
	}
	was, is := time.Unix(k.Date, 0).UTC(), time.Unix(e.Date, 0).UTC()
	return was.AddDate(is.Year()-was.Year(), 0, 0).Equal(is)
}

func (p *pairing) take(pairs []pair) {
	for _, x := range pairs {
		p.is[x.entry], p.taken[x.known] = x.known, true
		p.steady, p.churned = p.steady || !x.newID, p.churned || x.newID
	}
}

// quorum is how many posts must come back under new ids for that to be a migration. One like post
// in a feed that has merely moved on is the next of a series.
const quorum = 3

// findMigration reports whether most of the last listing is there under new ids, as from a new blog
// engine. It returns those pairs, and what has changed for most of them.
func (p *pairing) findMigration() (pairs []pair, waived waivers, ok bool) {
	if !p.whole || len(p.missing) == 0 || !slices.Contains(p.is, None) {
		return nil, waived, false
	}
	wasListed := func(e *Entry, k *Known, _ context) bool {
		return (k.Position > 0 || compareDates(e.Date, k.Date) >= alike || e.Title == k.Title && compareTexts(&e.text, &k.text) >= alike) &&
			(compareTitles(&e.Traits, &k.Traits) >= unknown || compareLinks(&e.Traits, &k.Traits) >= alike)
	}
	tried := p.best(wasListed, context{migrated: true, waived: waivers{date: true, text: true}})
	var redated, reworded, sure int
	for _, x := range tried {
		c := compare(&p.entries[x.entry].Traits, &p.known[x.known].Traits)
		if c.date < unknown {
			redated++
		}
		if c.text < unknown {
			reworded++
		}
		newLink := c.link != same && c.link != unknown
		newlyDated := (p.entries[x.entry].Date == 0) != (p.known[x.known].Date == 0)
		if c.date == same && c.text >= doubtful || newlyDated && c.text >= alike && c.title >= alike ||
			c.date >= alike && c.text >= alike && (newLink || len(tried) > 1) || newLink && c.date >= near && len(tried) > 1 {
			sure++
		}
	}
	// A new engine may come with some new posts, which push old ones out.
	expected := min(p.window.listed, len(p.entries))
	switch {
	case len(tried) >= quorum && (2*len(tried) > expected || !p.steady && 2*redated < len(tried)):
		waived = waivers{date: 2*redated > len(tried), text: 2*reworded > len(tried)}
	case p.steady || sure == 0 || sure < len(tried):
		return nil, waived, false
	}
	return p.best(wasListed, context{migrated: true, waived: waived}), waived, true
}
