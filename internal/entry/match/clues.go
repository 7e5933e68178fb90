package match

import "slices"

// A clue is one value of one trait, by which to find candidates and to tell how rare it is.
type clue struct {
	trait trait
	value uint64
}

type trait uint8

const (
	byKey trait = iota
	byID
	byLink
	byPath
	byTitle
	byText
	bySecond
	byDay
)

// clues lists a post's clues. Those with the value zero are missing.
func (t *Traits) clues() [7]clue {
	return [...]clue{
		{byID, t.ID}, {byLink, t.where()}, {byPath, t.path}, {byTitle, t.Title}, {byText, t.text.hash},
		{bySecond, uint64(t.Date)}, {byDay, uint64(t.Date / day)},
	}
}

// A clueIndex holds the clues of the entries that are in doubt, and the known posts that have them.
type clueIndex struct {
	entries []Entry
	known   []Known
	// listed counts the entries in doubt that have a clue.
	listed map[clue]int
	had    map[clue][]int
	// commonText caches, by entry, whether its text is like those of several posts.
	commonText map[int]bool
}

func newClueIndex(entries []Entry, known []Known) *clueIndex {
	x := &clueIndex{entries, known, map[clue]int{}, map[clue][]int{}, map[int]bool{}}
	wanted := map[clue]bool{}
	for i := range entries {
		if e := &entries[i]; e.Is == None {
			for _, c := range e.lookups() {
				wanted[c] = true
			}
			for _, c := range e.clues() {
				x.listed[c]++
			}
			x.listed[clue{byKey, e.Key}]++
		}
	}
	for i := 0; i < len(known) && len(wanted) > 0; i++ {
		note := func(c clue) {
			if wanted[c] {
				x.had[c] = append(x.had[c], i)
			}
		}
		k := &known[i]
		for _, c := range k.clues() {
			note(c)
		}
		if note(clue{byKey, k.IDs[0]}); k.IDs[1] != k.IDs[0] {
			note(clue{byKey, k.IDs[1]})
		}
	}
	return x
}

// lookups returns the clues that lead to an entry's candidates: its own, and the days around its date.
func (e *Entry) lookups() []clue {
	own := e.clues()
	all := append(own[:], clue{byKey, e.Key})
	if e.Date != 0 {
		all = append(all, clue{byDay, uint64(e.Date/day - 1)}, clue{byDay, uint64(e.Date/day + 1)})
	}
	return slices.DeleteFunc(all, func(c clue) bool { return c.value == 0 })
}

// maxCandidates bounds the work for a feed whose posts all have the same title, link or date.
const maxCandidates = 12

// candidates returns the known posts that are not taken, and that share a clue with an entry or are among some others.
func (x *clueIndex) candidates(e *Entry, taken []bool, others []int) []int {
	found := slices.Clone(others)
	for _, c := range e.lookups() {
		count := 0
		for _, k := range x.had[c][:min(len(x.had[c]), 20*maxCandidates)] {
			if !taken[k] && count < maxCandidates {
				found, count = append(found, k), count+1
			}
		}
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(k int) bool { return taken[k] })
}

func (x *clueIndex) isRare(c clue) bool { return x.listed[c] <= 1 && len(x.had[c]) <= 1 }

// describe fills in what the source's other posts say about an entry and a known post.
func (x *clueIndex) describe(c *context, entry, known int) {
	e, k := &x.entries[entry], &x.known[known]
	key := clue{byKey, e.Key}
	// Other posts have had the id too, but last time it was this one's, and it said the same.
	unchanged := k.Position > 0 && x.listed[key] == 1 && e.Title == k.Title && e.text.hash == k.text.hash
	switch hasKey := slices.Contains(k.IDs[:], e.Key); {
	case e.Key == 0, hasKey && !x.isRare(key) && !unchanged:
		c.id = noID
	case !hasKey && (e.ID == 0 || e.ID != k.ID && (e.ID != e.Link || e.ID != k.Link)):
		c.id = otherID
	case !hasKey && !x.isRare(clue{byID, e.ID}):
		c.id = noID
	case e.ID != 0 && e.ID == e.Link:
		c.id = linkID
	default:
		c.id = ownID
	}
	if c.rareLink = x.isRare(clue{byLink, e.where()}); e.where() != k.where() {
		c.rareLink = x.isRare(clue{byPath, e.path})
	}
	// A title that is only like the post's must be no other post's.
	c.rareTitle = x.isRare(clue{byTitle, e.Title}) && (e.Title == k.Title || len(x.had[clue{byTitle, e.Title}]) == 0)
	if c.rareDate = x.isRare(clue{bySecond, uint64(e.Date)}); compareDates(e.Date, k.Date) != same {
		c.rareDate = x.isRare(clue{byDay, uint64(e.Date / day)})
	}
	switch compareTexts(&e.text, &k.text) {
	case same:
		c.rareText = x.isRare(clue{byText, e.text.hash})
	case alike:
		c.rareText = !x.hasCommonText(entry)
	}
}

// textSample is among how many posts a source's boilerplate is looked for.
const textSample = 200

// hasCommonText reports whether an entry's text is like those of two known posts, or of another entry.
func (x *clueIndex) hasCommonText(entry int) bool {
	common, cached := x.commonText[entry]
	if cached {
		return common
	}
	text, posts := &x.entries[entry].text, 0
	isLike := func(other *Sketch) bool { v := compareTexts(text, other); return v >= alike || v == renumbered }
	for k := range min(len(x.known), textSample) {
		if isLike(&x.known[k].text) {
			posts++
		}
	}
	common = posts > 1
	for e := max(0, entry-textSample/2); e < min(len(x.entries), entry+textSample/2) && !common; e++ {
		common = e != entry && isLike(&x.entries[e].text)
	}
	x.commonText[entry] = common
	return common
}
