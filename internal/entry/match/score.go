package match

// The evidence is counted in points. An entry is a known post if they have enough together.
const (
	enough = 10

	// What a trait is worth if it is the same, and no other post of the source has it.
	rareID    = 15
	rareLink  = 6
	rareTitle = 5
	rareDate  = 6
	rareText  = 6
	// A value that several posts share says next to nothing about which is meant.
	common = 1

	// A new id counts against when the link has not changed with it: the feed says "another post".
	newID     = -13
	otherLink = -3
	// Having vanished from among posts that are still listed is evidence, and so is a migration.
	vanished  = 13
	migration = 5
)

// A context is what the rest of the document says about one entry and one known post.
type context struct {
	id idVerdict
	// rare says of each trait that no other post has the entry's value, nor another entry the post's.
	rareLink, rareTitle, rareDate, rareText bool
	// vanished says that the post is missing from where the entry stands.
	vanished bool
	// listed says that the post was in the last listing.
	listed bool
	// migrated says that many posts have new ids at once, and waived what has changed for most of them.
	migrated bool
	waived   waivers
	// steady says that other posts have kept their ids.
	steady bool
}

type waivers struct{ date, text bool }

type idVerdict int8

const (
	noID    idVerdict = iota // the entry has none, or shares it with others
	linkID                   // the same id, which is the post's link
	ownID                    // the same id
	otherID                  // another id
)

// points picks what a trait that agrees is worth.
func points(rare bool, worth int) int {
	if rare {
		return worth
	}
	return common
}

// score returns the evidence that entry e is the post k, or 0 if it cannot be.
func score(e, k *Traits, x context) int {
	c := compare(e, k)
	if x.waived.date && c.date < unknown && (x.listed || x.rareTitle && x.rareText) {
		c.date = unknown
	}
	if x.waived.text && c.hasOtherText() && (c.title >= unknown || c.date >= alike) {
		c.text = unknown
	}
	if isAnotherPost(e, k, c, x) || wouldDestroy(e, k, c, x) {
		return 0
	}
	link, title, text, date := linkPoints(c, x), titlePoints(c, x), textPoints(c, x), datePoints(e, k, c, x)
	total := link + title + text + date
	switch {
	case x.id == ownID:
		total += rareID
	case x.id == linkID:
		total += rareID - rareLink
	case x.id == noID && link >= rareLink && e.Date == k.Date && e.Date != 0: // the two are all the id that it has
		total += rareID - 2*rareLink
	case x.id == otherID && !x.migrated && isOwnAtSharedLink(c, x): // it has no link of its own to change
		total += otherLink - common
	case x.id == otherID && (c.date == same && x.rareDate && c.text >= alike || isRetimed(e, k, c, x)): // its id is made of what has changed
	case x.id == otherID && !x.migrated && c.link != differs && c.link != alike:
		total += newID
	}
	// Where a post stood counts only beside something that it says.
	const telling = 3
	says := max(link, title, text) >= telling || date >= rareDate || date > common && c.title == same
	switch {
	case isIdentical(e, k) && (e.Date != 0 || x.id != otherID || x.vanished || !x.steady):
		return max(total, 0) + 2*enough
	case (x.id == ownID || x.id == linkID) && c.link == same && e.Published && e.Date == k.Date && e.Date%day != 0: // however thorough the edit
		return max(total, enough)
	case x.migrated && !says && x.rareDate && c.date >= near && c.title == same && c.text >= alike: // one of a series
		return enough
	case x.vanished && says:
		return total + vanished
	case x.migrated && says:
		return total + migration
	}
	return total
}

// isAnotherPost reports whether two posts differ in a way that no other evidence outweighs.
func isAnotherPost(e, k *Traits, c comparison, x context) bool {
	sameID, later := x.id == ownID || x.id == linkID, c.date == differs && e.Published
	retimed := isRetimed(e, k, c, x) || x.vanished && isOwnAtSharedLink(c, x) && x.rareTitle && e.Date-k.Date > 360*day
	ownText := c.text >= alike && (x.rareText || c.text == same && sameID)
	moved, compared := c.link == differs || c.link == alike, c.text != unknown || c.words > 0 && !x.waived.text
	rezoned := x.migrated && ownText && x.rareTitle && isRezoned(e.Date, k.Date)
	switch {
	case c.date < unknown && x.id == otherID && c.link != differs && !x.migrated && e.Date > k.Date && !retimed:
		return true // the next of a series, at the same address
	case c.date == differs && !sameID && !x.vanished && !rezoned:
		return true // the post has scrolled out
	case later && (!x.listed || moved) && !x.rareText && (!x.rareTitle || !x.listed && c.title != same) && compared:
		return true // the ids have begun anew, and come round to another of a series
	case ownText:
		return c.title == renumbered && (later && (x.id != ownID || c.text != same) || c.link == differs && !sameID && c.date != same)
	case c.text == renumbered && x.id == ownID && c.title >= alike && max(e.Date-k.Date, k.Date-e.Date) < 6*day:
		return false // a figure was corrected
	case later && (c.text < unknown || c.title < unknown):
		return true // the id or the address has been used again
	}
	return c.title < unknown && c.date != same && (c.link == differs || c.text < unknown && c.date < alike)
}

// wouldDestroy reports whether an entry has nothing of a post's text, and too little else to be its
// rewrite. That takes the post's own id and date, or else its title, its address and its date.
func wouldDestroy(e, k *Traits, c comparison, x context) bool {
	switch {
	case !c.hasOtherText() || x.id == ownID && c.date >= alike:
		return false
	case e.Date == 0 && k.Date == 0 && !x.steady && (x.id == ownID || x.id == linkID): // it may be a slot, such as "Today's strip"
		return c.text == differs && c.title == same || c.words >= longText
	}
	redated := e.Published && c.date != unknown && c.date < alike
	return c.words >= longText && (c.title < unknown || c.link == differs && c.text == differs && !x.migrated || redated)
}

// isRetimed reports whether a post that has vanished is back, too soon to be the next of a series.
func isRetimed(e, k *Traits, c comparison, x context) bool {
	return x.vanished && c.date < unknown && e.Date-k.Date < 6*day && (isOwnAtSharedLink(c, x) || x.rareTitle && x.rareText && c.title >= alike && c.text >= alike)
}

// isOwnAtSharedLink reports whether two posts have a link that others have too, and a title or a text that no other has.
func isOwnAtSharedLink(c comparison, x context) bool {
	return c.link == same && !x.rareLink && (x.rareTitle && c.title >= alike || x.rareText && c.text >= alike && c.words >= longText)
}

func linkPoints(c comparison, x context) int {
	switch {
	case c.link == same:
		return points(x.rareLink, rareLink)
	case c.link == alike:
		return points(x.rareLink, rareLink-2)
	case c.link == differs && !x.migrated:
		return otherLink
	}
	return 0
}

func titlePoints(c comparison, x context) int {
	switch c.title {
	case same:
		return points(x.rareTitle, rareTitle)
	case alike:
		return points(x.rareTitle, rareTitle-2)
	case differs:
		return -3
	case renumbered:
		return -8
	}
	return 0
}

func textPoints(c comparison, x context) int {
	worth := rareText
	if c.words < longText {
		worth -= 2
	}
	switch c.text {
	case same:
		return points(x.rareText, worth)
	case alike:
		return points(x.rareText, worth-1)
	case doubtful:
		return -1
	case differs:
		return 1 - worth
	case renumbered:
		return -5
	}
	return 0
}

func datePoints(e, k *Traits, c comparison, x context) int {
	switch {
	case c.date == same:
		return points(x.rareDate, rareDate)
	case c.date == alike && e.Date == k.Date && e.Date%day != 0: // a round hour is rarer than a day
		return points(x.rareDate, rareDate-1)
	case c.date == alike:
		return points(x.rareDate, rareDate-2)
	case c.date == near:
		return common
	case c.date == unknown:
		return 0
	case c.date == doubtful, x.id == ownID, x.id == linkID, !e.Published || !k.Published:
		return -3
	}
	return -5
}
