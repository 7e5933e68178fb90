package agenda

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
)

// A place is a location, cut at its commas and the like. It is told apart by its shape alone,
// since no list of streets and halls is complete in a second language.
type place struct {
	link  string // of a meeting online
	parts []part // the first few: beyond them come regions and countries, in any spelling
	words []string
	// placed says that it is more than a name: it has a room, a street or a town too.
	placed bool
}

type part struct {
	shape shape
	words []string
}

type shape int

const (
	named       shape = iota // "The Red Lion", "Ely"
	code                     // "NC", "UK"
	numberFirst              // "1 High Street"
	numberLast               // "Room 2", "Hauptstraße 5"
)

const maxParts = 3

var (
	partBreak = regexp.MustCompile(`[,;|()\[\]·•、，\n]| [-–—/@] `)
	markup    = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)
	// postcode finds those of five digits or more, and Britain's and Canada's.
	postcode = regexp.MustCompile(`\b(?:\d{5,}(?:-\d{4})?|[A-Z]\d[A-Z] ?\d[A-Z]\d|[A-Z]{1,2}\d{1,2} \d[A-Z]{2})\b`)
)

func placeOf(location string) *place {
	p := new(place)
	before, link, after := address.CutWeb(location)
	if link != "" && !isFrontPage(link) {
		p.link = address.Canonical(link)
	}
	location = markup.ReplaceAllString(before+","+after, " ")
	for _, text := range partBreak.Split(location[:min(len(location), maxText)], -1) {
		words := wordsOf(postcode.ReplaceAllString(text, " "))
		if all := wordsOf(text); len(all) > 2 && hasDigit(all[0]) { // a long street has numbers like postcodes
			words = all
		}
		p.words, p.placed = append(p.words, words...), p.placed || len(p.words) > 0 && len(words) > 0
		if len(words) > 0 && len(p.parts) < maxParts && (len(p.parts) > 0 || shapeOf(words) != code) {
			p.parts = append(p.parts, part{shapeOf(words), words})
		}
	}
	return p
}

func shapeOf(words []string) shape {
	switch {
	case hasDigit(words[0]) && len(words) > 1:
		return numberFirst
	case slices.ContainsFunc(words, hasDigit):
		return numberLast
	case len(strings.Join(words, "")) <= 2:
		return code
	}
	return named
}

// covers reports whether some words have all those of a part, which either may abbreviate.
func covers(words []string, p part) bool {
	has := found(p.words, words)
	for i, word := range p.words {
		has[i] = has[i] || initialsAt(word, words) >= 0 || slices.ContainsFunc(words, func(other string) bool {
			return abbreviates(word, other) || abbreviates(other, word)
		})
	}
	for _, other := range words {
		if at := initialsAt(other, p.words); at >= 0 {
			for i := range len(other) {
				has[at+i] = true
			}
		}
	}
	return !slices.Contains(has, false)
}

// abbreviates reports whether a word is another with letters left out, as "blvd" and "w" are.
func abbreviates(short, long string) bool {
	if len(short) > 4 || len(short) == 4 && strings.ContainsAny(short[1:], "aeiou") || len(short)+2 > len(long) || short[0] != long[0] || hasDigit(long) {
		return false
	}
	for _, letter := range short {
		var ok bool
		if _, long, ok = strings.Cut(long, string(letter)); !ok {
			return false
		}
	}
	return true
}

// initialsAt returns where the words start of which short has the first letters, or -1.
func initialsAt(short string, words []string) int {
	for at := 0; len(short) > 1 && !hasDigit(short) && at+len(short) <= len(words); at++ {
		if slices.EqualFunc([]byte(short), words[at:at+len(short)], func(letter byte, word string) bool { return word[0] == letter }) {
			return at
		}
	}
	return -1
}

// A bearing is what two places say of each other.
type bearing int

const (
	elsewhere bearing = iota // two streets, two rooms, or one name in two towns
	unlike                   // two names, which may be a hall's and its building's
	unknown                  // one is missing, or a name in one and an address in the other
	samePlace
)

// A comparison of two places has their bearing, and counts what they agree in.
type comparison struct {
	bearing      bearing
	parts, words int
	// numbered says that one has a street or a room, so that they agree in more than a town.
	numbered bool
}

// comparePlaces compares the places of two listings. A title may name the place, too.
func comparePlaces(a, b *listing) (c comparison) {
	var rest [2][]int // the parts of each that the other lacks
	var headFound, doorFound bool
	for side, pair := range [2][2]*listing{{a, b}, {b, a}} {
		own, other := pair[0].place, pair[1]
		parts, words := 0, 0
		for i, p := range own.parts {
			if covers(other.place.words, p) || i == 0 && !slices.Contains(found(p.words, other.title), false) {
				parts, words = parts+1, words+len(p.words)
				headFound, doorFound = headFound || i == 0, doorFound || p.shape >= numberFirst && len(p.words) > 1
			} else {
				rest[side] = append(rest[side], i)
			}
		}
		c.parts, c.words = max(c.parts, parts), max(c.words, words)
	}
	x, y := a.place, b.place
	if !headFound {
		c.words = max(c.words, min(x.wordsIn(y), y.wordsIn(x)))
	}
	switch {
	case x.link != "" && y.link != "" && x.link != y.link, contradict(x, y, rest, headFound):
		c.bearing = elsewhere
	case x.link != "" && x.link == y.link && (headFound || len(x.parts) == 0 || len(y.parts) == 0):
		c = comparison{samePlace, maxParts, maxParts, true}
	case headFound:
		c.bearing, c.numbered = samePlace, x.hasNumber() || y.hasNumber()
	case doorFound, len(x.parts) == 0 || len(y.parts) == 0 || x.startsWithNumber() || y.startsWithNumber():
		c.bearing = unknown
	case siblings(x.parts[0].words, y.parts[0].words), c.words == 0 && x.placed && y.placed:
		c.bearing = elsewhere
	default:
		c.bearing = unlike
	}
	return c
}

// siblings reports whether two different names are of one kind, as those of two libraries are.
func siblings(a, b []string) bool { return a[0] == b[0] || a[len(a)-1] == b[len(b)-1] }

// wordsIn counts the different words of a place that another has too.
func (p *place) wordsIn(other *place) (n int) {
	for i, word := range p.words {
		if slices.Contains(other.words, word) && !slices.Contains(p.words[:i], word) {
			n++
		}
	}
	return n
}

func (p *place) hasNumber() bool {
	return slices.ContainsFunc(p.parts, func(p part) bool { return p.shape >= numberFirst })
}

func (p *place) startsWithNumber() bool { return len(p.parts) > 0 && p.parts[0].shape == numberFirst }

// contradict reports whether each place has a part in whose stead the other has another.
func contradict(a, b *place, rest [2][]int, oneName bool) bool {
	followsShared := func(side, i int) bool { return i > 0 && !slices.Contains(rest[side], i-1) }
	for _, i := range rest[0] {
		for _, j := range rest[1] {
			x, y := a.parts[i], b.parts[j]
			switch {
			case x.shape != y.shape:
			case x.shape == numberFirst && oneName && i > 0 && j > 0 && x.words[1] == y.words[1]: // a large hall has several doors
			case x.shape >= numberFirst, followsShared(0, i) && followsShared(1, j) && a.parts[i-1].shape == b.parts[j-1].shape:
				return true
			}
		}
	}
	return false
}

func isFrontPage(link string) bool {
	return !strings.ContainsAny(strings.Trim(address.Canonical(link), "/"), "/?")
}
