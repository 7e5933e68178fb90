package match

// IsCopy reports whether post a is a copy of another source's post b. Homes is how many of the two have the post's
// link on their own site. Shared says that other posts of either source have that link too.
//
// A link to a third site is what a post is about, and not what it is. So beside the link, a copy
// has the post's id, its text or its date, where a comment on it has its own.
func IsCopy(a, b *Traits, homes int, shared bool) bool {
	c := compare(a, b)
	if shared && c.date == differs && a.Published && b.Published && (a.ID == 0 || a.ID != b.ID) {
		return false // two of a series
	}
	if c.date < unknown && (!a.Published || !b.Published) && homes == 2 { // one is only when it was changed, or first seen
		c.date = unknown
	}
	sameID := a.ID != 0 && a.ID == b.ID
	// A comment may quote all of a post, but it adds something.
	inB, _ := contained(a.text.pairs[:], b.text.pairs[:])
	addsNothing := c.text >= alike && inB > 0.9
	switch {
	case a.Link == 0 || a.Link != b.Link:
		return sameID && (c.title == same || a.Title == 0 && b.Title == 0 && c.text == same || c.text >= alike && c.words >= longText && c.date >= alike)
	case sameID && a.ID != a.Link:
		return true
	case c.title < unknown:
		// An aggregator may put the author's name before the title.
		return c.title != renumbered && c.date >= alike && a.Date == b.Date && (c.text >= alike || sameID && c.text == unknown)
	case c.date == differs:
		// A feed may give each of its posts one link and title. A copy with a date of its own has nearly all the text.
		return homes < 2 && (c.text == same || homes == 1 && (addsNothing || c.words == 0 && c.title == same))
	case c.text == same || c.words == 0:
		return c.text == same || c.title == same
	case homes == 0:
		return addsNothing && c.date >= alike || c.date == same && a.Date == b.Date && c.title == same && c.text >= unknown
	}
	return addsNothing || homes == 2 && (c.text == alike || c.date == same) || a.Date == b.Date && (sameID || a.Date%day != 0) || homes == 2 && c.title == same && c.text != renumbered
}

// IsSame reports whether an entry is a post of the same source of which only the traits are known,
// and nothing of what stood beside it. SameID says that the feed gives both one id.
func IsSame(entry, post *Traits, sameID bool) bool {
	// Without the source's other posts nothing is known to be rare, so the text or the very second must agree.
	c := compare(entry, post)
	x := context{rareLink: true, rareTitle: true, rareDate: true, rareText: true, migrated: true}
	if sameID {
		x.id = linkID
	}
	return (sameID || c.text >= alike || c.date == same && c.title == same || isIdentical(entry, post)) && score(entry, post, x) >= enough
}

// AreUnrelated reports whether two posts plainly say different things. That is more than not being
// the same: it is false in any doubt.
func AreUnrelated(a, b *Traits) bool {
	c := compare(a, b)
	return c.date != same && (c.title == renumbered || max(c.title, c.text) < alike && (c.title < unknown || c.text < doubtful))
}

// HasOnlyMoved reports whether two posts differ in nothing but the domain, and in what a new blog
// engine changes. That is more than being the same: it is false in any doubt.
func HasOnlyMoved(a, b *Traits) bool {
	if a.Title != b.Title || compareLinks(a, b) < alike {
		return false
	}
	return (a.Date == b.Date || IsSameDay(a.Date, b.Date)) && (a.text.hash == b.text.hash || compareTexts(&a.text, &b.text) >= alike)
}
