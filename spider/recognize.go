package spider

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/sanitize"
)

// maxCandidates bounds the work for a feed whose posts all have the same title, link or date.
const maxCandidates = 8

// A clue is one trait of a post, by which to look it up in the index. A post that lacks the
// trait has the zero clue, which leads to all posts.
type clue struct {
	id, link, title uint64
	second          int64
}

type clues struct{ id, link, title, date clue }

func cluesOf(like atomstore.Likeness, date time.Time) clues {
	c := clues{id: clue{id: like.ID}, link: clue{link: like.Link}, title: clue{title: like.Title}}
	if !date.IsZero() {
		c.date.second = date.Unix()
	}
	return c
}

// all returns the clues that a post has, best first, and then the zero clue.
func (c clues) all() []clue {
	return append(slices.DeleteFunc([]clue{c.id, c.link, c.date, c.title}, func(c clue) bool { return c == clue{} }), clue{})
}

func likenessOf(it *item) atomstore.Likeness {
	return atomstore.LikenessOf(it.ID, sanitize.URL(it.Link(), ""), plainMarks(it.Headline()))
}

func cluesOfRow(row *atomstore.Row) clues {
	like := row.Likeness
	if title := plainMarks(row.Headline()); title != row.Headline() {
		like.Title = atomstore.LikenessOf("", "", title).Title
	}
	return cluesOf(like, row.Place())
}

// A lineup is the stored posts that a feed no longer lists under the ids they had.
type lineup struct {
	rows    map[clue][]*atomstore.Row // newest first
	claimed map[atomstore.EntryKey]bool
	read    map[atomstore.EntryKey]*atomstore.Entry
	// stored and fresh count the posts that have each clue, in the store and among the new ids.
	stored, fresh map[clue]int
	// steady says that some posts have kept their ids, so that a new id is a sign of a new post.
	steady bool
	// newest is the place of the latest such post.
	newest time.Time
	// items is all that the feed lists, and texts counts their texts. It is nil until needed.
	items []*item
	texts map[string]int
}

// isRare reports whether a clue singles out one new entry, and no more than one stored post.
func (l *lineup) isRare(c clue) bool { return c != clue{} && l.stored[c] <= 1 && l.fresh[c] <= 1 }

// candidates returns the first few unclaimed posts with a clue.
func (l *lineup) candidates(c clue) []*atomstore.Row {
	rows := l.rows[c]
	for len(rows) > 0 && l.claimed[rows[0].Key] {
		rows = rows[1:]
		l.rows[c] = rows
	}
	return rows[:min(len(rows), maxCandidates)]
}

// recognize finds the stored posts that have come back under a new id.
func (in *ingest) recognize(items []*item) {
	fresh := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return in.stored[it.key] != nil })
	if len(fresh) == 0 || len(in.stored) == 0 {
		return
	}
	l := &lineup{
		rows: map[clue][]*atomstore.Row{}, claimed: map[atomstore.EntryKey]bool{}, read: map[atomstore.EntryKey]*atomstore.Entry{},
		stored: map[clue]int{}, fresh: map[clue]int{}, steady: len(fresh) < len(items), items: items,
	}
	for _, it := range items {
		if l.claimed[it.key] = true; in.stored[it.key] != nil && in.stored[it.key].Place().After(l.newest) {
			l.newest = in.stored[it.key].Place()
		}
	}
	// In the order of the candidates, of which only the first few are looked at.
	slices.SortStableFunc(fresh, func(a, b *item) int { return dateOf(b.Entry).Compare(dateOf(a.Entry)) })
	for _, row := range slices.SortedFunc(maps.Values(in.stored), atomstore.NewestFirst) {
		for _, c := range cluesOfRow(row).all() {
			if l.stored[c]++; !l.claimed[row.Key] {
				l.rows[c] = append(l.rows[c], row)
			}
		}
	}
	theirs := make([]clues, len(fresh))
	for i, it := range fresh {
		theirs[i] = cluesOf(likenessOf(it), dateOf(it.Entry))
		for _, c := range theirs[i].all() {
			l.fresh[c]++
		}
	}
	// Exact copies go first, so that a new post cannot take the place of one that is still listed.
	for _, matches := range []func(*item, clues, *atomstore.Entry) bool{isCopyOf, l.isVersionOf} {
		for i, it := range fresh {
			if in.stored[it.key] == nil {
				in.claim(l, it, theirs[i], matches)
			}
		}
	}
}

// claim gives an entry the key of the first candidate that matches it.
func (in *ingest) claim(l *lineup, it *item, its clues, matches func(*item, clues, *atomstore.Entry) bool) {
	for _, c := range its.all() {
		if in.reading.batch.Partial && its.link != (clue{}) && (c == clue{} || c != its.id && c != its.link) {
			return // a push leaves out posts that the feed still has, so only an id or a link points to one
		}
		if c == (clue{}) && l.steady && its.link != (clue{}) {
			return // the usual new post, for which no file need be read
		}
		for _, row := range l.candidates(c) {
			old, known := l.read[row.Key]
			if !known {
				old, _ = in.store.Read(in.key, row.Key) // a damaged file matches nothing
				l.read[row.Key] = old
			}
			if old != nil && !l.claimed[row.Key] && matches(it, its, old) {
				it.key, it.old, l.claimed[row.Key] = row.Key, old, true
				return
			}
		}
	}
}

// isCopyOf reports whether nothing but the id sets an entry apart from a stored post.
func isCopyOf(it *item, _ clues, old *atomstore.Entry) bool {
	if canonical(it.ID) == canonical(old.ID) { // only the scheme, "www.", a slash or tracking differs
		return true
	}
	c := compare(it.Entry, old)
	return c.link != differs && c.title != differs && c.date != differs && c.sameText &&
		(c.link == agrees || c.title == agrees || c.text == agrees)
}

// isVersionOf reports whether an entry with a new id is a stored post, edited. A wrong yes
// overwrites a post and a wrong no only shows one twice, so doubt means no.
//
// The two must agree in two of link, title, date and text, and one of those must be a link, title
// or time of day that no other post has. If the link or the date has changed, the title and the
// text must have stayed. If the title has changed, its numbers must have stayed, and the link
// too unless the feed has no ids of use.
func (l *lineup) isVersionOf(it *item, its clues, old *atomstore.Entry) bool {
	c := compare(it.Entry, old)
	link := c.link == agrees && (l.isRare(its.link) || it.Link() == "")
	title := c.title == agrees && l.isRare(its.title)
	// A date without a time is shared by all of that day's posts, listed or not.
	moment := c.date == agrees && l.isRare(its.date) && its.date.second%(24*60*60) != 0
	text := c.text == agrees
	ownID := it.ID == it.givenID && !strings.HasPrefix(it.ID, madeID)
	repeatedID := it.ID != it.givenID && (old.ID == it.givenID || strings.HasPrefix(old.ID, it.givenID+";"))
	switch {
	case old.Marks.Has(atomstore.Imported) && c.title == agrees && c.link != differs && (link || title || c.date == agrees):
		return true // Venus made other ids, and its filters another text
	case link && repeatedID && ownLink(it.Entry) != canonical(it.givenID):
		return true // the feed's id is not new: only the suffix that told it apart is
	// A new engine's feed may come to list older posts only later.
	case (!l.steady || c.title == agrees && dateOf(it.Entry).Before(l.newest)) && l.isMigrated(it, c, title, moment):
		return true
	case c.link == differs:
		return c.title == agrees && text && (moment || title && c.date != differs && c.sameText)
	case ownID && !link && (l.steady || c.title == differs):
		return false
	case c.title == differs:
		return c.date != differs && !renumbered(it.Headline(), old.Headline()) &&
			(link && moment || text && (link || c.date == agrees) && l.hasRareText(it))
	case c.date == differs:
		return text && (link || title) || c.sameText && c.longText && l.hasRareText(it)
	default:
		// A feed that lists one post at a time may give each the same link and title.
		return text && (link || title || moment) || link && title && len(l.items) > 1 ||
			moment && (link || c.title == agrees || repeatedID)
	}
}

// isMigrated reports whether an entry is a stored post as a new blog engine gives it: under another
// id and link, with its text cut shorter or its date rounded.
func (l *lineup) isMigrated(it *item, c comparison, rareTitle, moment bool) bool {
	sameDay := c.date == agrees || c.rounded
	switch {
	case c.title == differs || !sameDay:
		return false
	case c.title == agrees && moment:
		return c.cut || rareTitle && c.text == unknown
	case len(l.items) == 1 && c.date != agrees: // one report at a time, each much like the last
		return c.sameText && c.longText && c.title == agrees && it.Published.Unix()%(24*60*60) == 0
	case rareTitle:
		return c.sameLetters || c.longCut
	default: // the text alone must tell it from the day's other posts
		return (c.sameText && c.longText || c.longCut && (moment || c.title == agrees)) && l.hasRareText(it)
	}
}

// hasRareText reports whether no other entry of the feed has the same text.
func (l *lineup) hasRareText(it *item) bool {
	if l.texts == nil {
		l.texts = map[string]int{}
		for _, other := range l.items {
			l.texts[textOf(other.Entry)]++
		}
	}
	return l.texts[textOf(it.Entry)] == 1
}
