package agenda

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// maxPlace is how many bytes of a location are read.
const maxPlace = 300

// A venue is a location taken apart. Each field may be empty, and holds folded words.
type venue struct {
	link            string // of a meeting online
	name            []string
	article         bool // whether "the" stood before the name
	room            string
	street, number  string
	postcode        string
	areas           []string // from the town outwards, short of the region
	region, country string
}

var (
	partBreak   = regexp.MustCompile(`[,;|()\[\]·•、，\n]| [-–—/@] `)
	houseNumber = regexp.MustCompile(`^\d{1,5}(?:[a-z]|bis)?$`)
	// numberSuffix finds "12 a" and "12 bis". The letters stop short of "12 E Main St".
	numberSuffix = regexp.MustCompile(`(?i)(\d) (bis\b|[a-h]$)`)
	// blockNumber ends an address in Japan, China or Korea, which has no spaces to go by.
	blockNumber = regexp.MustCompile(`\p{Han}.*\d(?:-\d|番|号)`)
	spellings   = strings.NewReplacer("ß", "ss", "'", "", "’", "", "&", " and ")
	umlauts     = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")
)

func words(text string) []string {
	return strings.FieldsFunc(spellings.Replace(catalog.Fold(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r)
	})
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

func parseVenue(location string) *venue {
	v := new(venue)
	location = location[:min(len(location), maxPlace)]
	if at := strings.Index(location, "://"); at >= 0 {
		from := strings.LastIndexAny(location[:at], " (<") + 1
		link, rest, _ := strings.Cut(location[from:], " ")
		if link = strings.TrimRight(link, ",.)>"); !isFrontPage(link) && !endsInAny(link, lobbies) {
			v.link = address.Canonical(link)
		}
		location = location[:from] + "," + rest
	}
	parts := partsOf(location)
	loose := "" // a number on its own, as in "12, rue de la Paix" and "Via Roma, 12"
	for i, w := range parts {
		switch beforeTown := v.street == "" && v.areas == nil; {
		case len(w) == 1 && isHouseNumber(w[0], v.street) && v.number == "":
			if loose = w[0]; v.street != "" {
				v.number = loose
			}
		case isRoom(w):
			v.room = strings.TrimSpace(v.room + " " + strings.Join(w, " "))
		case v.street == "" && len(w) == 1 && blockNumber.MatchString(w[0]):
			v.street, v.number = w[0], "-"
		case v.street == "" && isStreet(w) && (v.name != nil || loose != "" || slices.ContainsFunc(w, hasDigit) || !isVenueName(w)),
			beforeTown && isNumbered(w) && i+1 < len(parts) && !isRegionOrCountry(parts[i+1]):
			v.setStreet(w, loose)
		case beforeTown && v.name == nil && !hasDigit(w[0]) && !isRegionOrCountry(w) && !isPostal(w):
			v.name = w
		case beforeTown && v.name != nil && isVenueName(w) && (!isVenueName(v.name) || isCommon(v.name)): // "Main hall, Stadthaus"
			if isVenueName(v.name) || v.name[0] == "the" {
				v.room = strings.Join(v.name, " ")
			} else {
				v.addArea(v.name) // "Ulm, Stadthaus"
			}
			v.name = w
		default:
			v.addArea(w)
		}
	}
	if len(v.name) > 1 && slices.Contains(articles, v.name[0]) {
		v.name, v.article = v.name[1:], v.name[0] == "the"
	}
	return v
}

// partsOf cuts a location at its commas and the like, and between a name and a street that lack one.
func partsOf(location string) (parts [][]string) {
	for _, part := range partBreak.Split(location, -1) {
		w := words(numberSuffix.ReplaceAllString(strings.TrimSpace(part), "$1$2"))
		if blockNumber.MatchString(part) {
			w = []string{strings.Join(w, "-")}
		}
		for i, word := range w {
			w[i] = cmp.Or(variants[word], word)
		}
		if len(w) == 3 && w[1] == "in" && isVenueName(w[:1]) { // "Stadthaus in Ulm"
			w = slices.Delete(w, 1, 2)
		}
		at := slices.IndexFunc(w, func(word string) bool { return houseNumber.MatchString(word) || endsInAny(word, streetEndings) })
		if at > 0 && isVenueName(w[:at]) && !isStreet(w[:at]) && isStreet(w[at:]) && slices.ContainsFunc(w[at:], hasDigit) {
			parts, w = append(parts, w[:at:at]), w[at:]
		}
		if len(w) > 0 {
			parts = append(parts, w)
		}
	}
	return parts
}

// setStreet takes a street and its number, and whatever follows them without a comma.
func (v *venue) setStreet(w []string, number string) {
	var street []string
	for i, word := range w {
		last := w[max(i-1, 0)]
		ended := isStreet(street) && !isBareStreet(street) && !slices.Contains(months, last)
		switch {
		case len(street) == 0 && houseNumber.MatchString(word),
			isHouseNumber(word, last) && (ended || i == len(w)-1 && !isStreet(street)) && (number == "" || len(word) < 4):
			number = strings.TrimSpace(number + " " + word)
		case slices.Contains(numberSigns, word) && i+1 < len(w) && hasDigit(w[i+1]):
		case ended && (hasDigit(word) || number != "" && !isNoTown(word) && (hasDigit(last) || isBareStreet(street[len(street)-1:]))):
			v.addArea(w[i:])
			v.street, v.number = umlauts.Replace(strings.Join(street, "")), number
			return
		default:
			street = append(street, spellOut(word))
		}
	}
	v.street, v.number = umlauts.Replace(strings.Join(street, "")), number
}

func (v *venue) addArea(w []string) {
	if w[0] == "the" && len(w) == 2 && v.name != nil && v.street == "" && v.areas == nil && !slices.Contains(venueLikeTowns, w[1]) { // "The College, Ely"
		v.street = w[1]
		return
	}
	var area []string
	for i, word := range w {
		// A Dutch postcode ends in two letters.
		if hasDigit(word) || i == 1 && len(word) == 2 && len(w[0]) == 4 && hasDigit(w[0]) {
			v.postcode += word
		} else if len(word) > 1 {
			area = append(area, word)
		}
	}
	if n := len(area); n > 1 && isRegion(area[n-1]) && !isRegionOrCountry(area) { // "Akron OH"
		area, v.region = area[:n-1], area[n-1]
	}
	switch text := strings.Join(area, " "); {
	case text == "":
	case countryOf(text) != "":
		v.country = countryOf(text)
	case isRegion(text):
		v.region = text
	default:
		v.areas = append(v.areas, text)
	}
}

// A likeness is what two locations say of each other.
type likeness int

const (
	sameVenue likeness = iota
	unproven
	otherVenue
)

func differ(a, b string) bool { return a != "" && b != "" && a != b }

// compare needs proof for sameVenue: the venue's name, or its street and number, and nothing against.
func (a *venue) compare(b *venue) likeness {
	name, areasA, areasB := sharedName(a, b)
	sameDoor := a.street != "" && a.street == b.street && a.number != "" && a.number == b.number
	sameTown := len(areasA) > 0 && len(areasB) > 0 || a.postcode != "" && b.postcode != ""
	rivals := name == nil && a.name != nil && b.name != nil // which may be two towns'
	bothNamed := rivals && a.isNamed() && b.isNamed()
	switch {
	case a.contradicts(b), areasDiffer(areasA, areasB), bothNamed && !sameDoor:
		return otherVenue
	case a.link != "" && a.link == b.link:
		return sameVenue
	case sameDoor && (!rivals || sameTown && (!bothNamed || shareAWord(a.name, b.name))):
		return sameVenue
	case name == nil || isPlaceholder(name) || a.isTown(name) || b.isTown(name) || !a.showsVenue(name) && !b.showsVenue(name):
		return unproven
	case isCommon(name) && (a.street == "" || b.street == "" || !sameTown) && (!sameTown || !isOnePerTown(name)):
		return unproven
	}
	return sameVenue
}

func (a *venue) contradicts(b *venue) bool {
	abbreviated := len(a.region) <= 3 != (len(b.region) <= 3) && a.region != "" && b.region != "" && a.region[0] == b.region[0]
	return differ(a.link, b.link) || differ(a.street, b.street) || differ(a.number, b.number) || differ(a.room, b.room) ||
		differ(a.country, b.country) || differ(a.region, b.region) && !abbreviated ||
		!strings.HasPrefix(a.postcode, b.postcode) && !strings.HasPrefix(b.postcode, a.postcode)
}

func (v *venue) isNamed() bool {
	return v.showsVenue(v.name) && !v.isTown(v.name) && !isCommon(v.name) && !isPlaceholder(v.name)
}

// showsVenue reports whether anything shows that a name is a venue's rather than a town's or a district's.
func (v *venue) showsVenue(name []string) bool {
	return isVenueName(name) || v.article || v.street != "" && v.areas != nil
}

// isTown recognizes the towns whose names sound like a venue's.
func (v *venue) isTown(name []string) bool {
	text, last := strings.Join(name, " "), name[len(name)-1]
	switch {
	case v.street != "" && v.areas != nil:
		return slices.Contains(v.areas, text)
	case slices.Contains(venueLikeTowns, text), len(name) > 1 && isRegion(last),
		len(name) > 1 && slices.Contains(townPrefixes, name[0]) && name[1] != "of" && !isVenueName(name[1:]):
		return true
	}
	// "Menlo Park, CA" and "The Woodlands, Texas"
	return v.areas == nil && v.region != "" && (!isVenueName(name) || last == "park" || last == "square" || last == "centre")
}

// sharedName returns the name that two venues have in common, or nil, and the areas of each.
// A name may run on into its town: "Stadthaus Ulm" is "Stadthaus, Ulm".
func sharedName(a, b *venue) (name, areasA, areasB []string) {
	if len(a.name) > len(b.name) {
		name, areasB, areasA = sharedName(b, a)
		return name, areasA, areasB
	}
	if a.name == nil {
		return nil, a.areas, b.areas
	}
	if slices.Equal(a.name, b.name) || len(a.name) < len(b.name) && strings.Join(a.name, "") == strings.Join(b.name, "") {
		return a.name, a.areas, b.areas
	}
	rest := b.name[len(a.name):]
	town := strings.Join(rest, " ")
	switch {
	case !slices.Equal(a.name, b.name[:len(a.name)]):
	case len(rest) == 1 && slices.Contains(optionalKinds, rest[0]) && (a.article || a.street != "" || a.areas != nil || isVenueName(a.name)):
		return b.name, a.areas, b.areas
	case slices.Contains(b.areas, town):
		return a.name, a.areas, b.areas
	// "The Royal Oak" is not "The Royal" of Oak.
	case slices.Contains(a.areas, town), isVenueName(a.name) && len(rest) <= 2 && !isVenueName(rest) && !slices.ContainsFunc(rest, isNoTown):
		return a.name, a.areas, append([]string{town}, b.areas...)
	}
	return nil, a.areas, b.areas
}

// areasDiffer reports whether two lists start with different towns, or each has a place that the other lacks.
func areasDiffer(a, b []string) bool {
	exceeds := func(x, y []string) bool {
		return slices.ContainsFunc(x, func(area string) bool { return !slices.Contains(y, area) })
	}
	return len(a) > 0 && len(b) > 0 && (a[0] != b[0] || exceeds(a, b) && exceeds(b, a))
}

func shareAWord(a, b []string) bool {
	return slices.ContainsFunc(a, func(word string) bool {
		return len(word) > 3 && slices.Contains(b, word) && !isCommon([]string{word})
	})
}

func isFrontPage(link string) bool {
	return !strings.ContainsAny(strings.Trim(address.Canonical(link), "/"), "/?")
}
