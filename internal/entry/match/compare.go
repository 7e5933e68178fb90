package match

import "cmp"

// A verdict is how one trait of two posts compares. A greater one is a closer agreement.
type verdict int8

const (
	// renumbered says that a title or a text is much the same, but with other numbers.
	renumbered verdict = iota - 3
	// differs says of a date that it is another day.
	differs
	// doubtful says of a text that it differs, but may be a blurb for the other, and of a date
	// that it is some hours off.
	doubtful
	// unknown says that one post lacks the trait, or that it tells nothing.
	unknown
	// near says of a date that it may be the same one, given as a day or in a wrong zone.
	near
	// alike says of a link that its path is the same, of a title that it differs by a typo, of a
	// text that one holds most of the other, and of a date that it is the same day.
	alike
	// same says of a date that it is the same second, and not a round one, in whatever zone.
	same
)

// A comparison holds the verdict on each trait.
type comparison struct {
	link, title, date, text verdict
	// words is the length of the shorter text.
	words int
}

func compare(a, b *Traits) comparison {
	return comparison{compareLinks(a, b), compareTitles(a, b), compareDates(a.Date, b.Date), compareTexts(&a.text, &b.text), min(a.text.Len(), b.text.Len())}
}

// hasOtherText reports whether the texts have next to nothing in common.
func (c comparison) hasOtherText() bool { return c.text == differs || c.text == doubtful }

// where returns the link, or else the enclosure.
func (t *Traits) where() uint64 { return cmp.Or(t.Link, t.enclosure) }

func compareLinks(a, b *Traits) verdict {
	switch {
	case a.where() == 0 || b.where() == 0:
		return unknown
	case a.where() == b.where():
		return same
	case a.path != 0 && a.path == b.path:
		return alike
	}
	return differs
}

func compareTitles(a, b *Traits) verdict {
	switch aInB, bInA := contained(a.title.pairs[:], b.title.pairs[:]); {
	case a.Title == 0 || b.Title == 0:
		return unknown
	case a.Title == b.Title:
		return same
	case a.title.numbers != b.title.numbers && a.title.numbers != 0 && b.title.numbers != 0:
		return renumbered
	case min(aInB, bInA) >= 0.6:
		return alike
	case max(aInB, bInA) == 1: // one has only added to the other
		return unknown
	}
	return differs
}

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
	// zoneStep divides every zone's offset, so a day's start is a multiple of it.
	zoneStep = 15 * minute
)

func compareDates(a, b int64) verdict {
	apart, aRound, bRound := max(a-b, b-a), a%zoneStep == 0, b%zoneStep == 0
	switch {
	case a == 0 || b == 0:
		return unknown
	case apart == 0 && aRound:
		return alike
	case !aRound && apart%zoneStep == 0 && apart <= 14*hour, apart < minute && min(a, b)%minute == 0:
		return same
	case aRound != bRound && (apart < day || min(a, b)%day == 0 && apart < day+day/2), aRound != bRound && apart < day+day/2 && max(a, b)%day == 0:
		return alike
	case aRound && bRound && apart < day:
		return near
	case apart < 20*hour:
		return doubtful
	}
	return differs
}

const (
	// longText is the length in words of the shortest text that two posts are unlikely to have in common.
	longText = 10
	// fewWords are too few to be found in another text by their pairs.
	fewWords = 4
)

func compareTexts(a, b *Sketch) verdict {
	shorter, longer := min(a.Len(), b.Len()), max(a.Len(), b.Len())
	switch likeness, excerpt := a.Likeness(*b), 3*shorter <= 2*longer; {
	case shorter == 0:
		return unknown
	case a.hash == b.hash:
		return same
	case likeness >= 0.4 && !excerpt && a.numbers.replaced(b.numbers):
		return renumbered
	case likeness >= 0.6 && shorter >= fewWords:
		return alike
	case likeness >= 0.35 && shorter >= fewWords:
		return unknown
	case excerpt:
		return doubtful
	}
	return differs
}

// isIdentical reports whether nothing that a reader sees sets two posts apart.
func isIdentical(a, b *Traits) bool {
	return a.where() == b.where() && a.Title == b.Title && a.Date == b.Date && a.text.hash == b.text.hash
}

// AreVersions reports whether two entries that one document lists under one id are one post: listed
// twice, or before and after an edit, as RFC 4287 4.1.1 allows. Edited says that their dates of
// last change differ.
func AreVersions(a, b *Traits, edited bool) bool {
	c := compare(a, b)
	switch {
	case a.where() != b.where():
		return false
	case a.Published && a.Date != b.Date:
		return false
	case edited:
		return a.Published || c.title >= alike && c.text >= unknown || c.text >= alike && c.title >= unknown
	}
	return a.Title == b.Title && (a.text.hash == b.text.hash || c.text == alike && c.words >= longText && c.title == same && c.link == same)
}

// IsSameDay reports whether two dates, in seconds since 1970, differ only as those of two blog engines do.
func IsSameDay(a, b int64) bool { return compareDates(a, b) >= near }

// isRezoned reports whether two dates may be one day, as two engines in different zones give it.
func isRezoned(a, b int64) bool { return a != 0 && b != 0 && max(a-b, b-a) < 2*day }
