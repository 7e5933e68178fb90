package agenda

import (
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
	link           string // of a meeting online
	name           []string
	room           string
	street, number string
	postcode       string
	areas          []string // from the town outwards, without the country
	// noTown says that the name cannot be a town's: it has "the", or a street and a town after it.
	noTown bool
}

var (
	partBreak   = regexp.MustCompile(`[,;|()\[\]·•、，\n]| [-–—/@] `)
	houseNumber = regexp.MustCompile(`^\d{1,5}(?:[a-z]|bis)?$`)
	// blockNumber ends an address in Japan, China or Korea, which has no spaces to go by.
	blockNumber = regexp.MustCompile(`\p{Han}.*\d(?:-\d|番|号)`)
	spellings   = strings.NewReplacer("ß", "ss", "'", "", "’", "", "&", " and ")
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
		if link = strings.TrimRight(link, ",.)>"); !isFrontPage(link) {
			v.link = address.Canonical(link)
		}
		location = location[:from] + "," + rest
	}
	loose := "" // a number on its own, as in "12, rue de la Paix" and "Via Roma, 12"
	for _, part := range partBreak.Split(location, -1) {
		w := words(part)
		switch {
		case len(w) == 0:
		case len(w) == 1 && houseNumber.MatchString(w[0]) && len(w[0]) < 5 && v.number == "":
			if loose = w[0]; v.street != "" {
				v.number = loose
			}
		case isRoom(w):
			v.room = strings.Join(w, " ")
		case v.street == "" && blockNumber.MatchString(part):
			v.street, v.number = strings.Join(w, " "), "-"
		case v.street == "" && isStreet(w) && (v.name != nil || loose != "" || slices.ContainsFunc(w, hasDigit) || !isVenueName(w)):
			v.setStreet(w, loose)
		case v.street == "" && v.areas == nil && (v.name == nil || isVenueName(w) && !isVenueName(v.name)) && !hasDigit(w[0]):
			v.name = w
		case v.street == "" && v.areas == nil && isCommon(v.name) && isVenueName(w): // "Main hall, Stadthaus"
			v.room, v.name = strings.Join(v.name, " "), w
		default:
			v.addArea(w)
		}
	}
	v.noTown = v.name != nil && v.street != "" && (v.areas != nil || v.postcode != "")
	if len(v.name) > 1 && slices.Contains(articles, v.name[0]) {
		v.name, v.noTown = v.name[1:], v.noTown || v.name[0] == "the" && v.name[1] != "hague"
	}
	return v
}

// setStreet takes a street and its number, and whatever follows them without a comma.
func (v *venue) setStreet(w []string, number string) {
	var street []string
	for i, word := range w {
		switch {
		case houseNumber.MatchString(word) && (len(word) < 5 || i == 0):
			number = strings.TrimSpace(number + " " + word)
		case slices.Contains(numberSigns, word) && i+1 < len(w) && hasDigit(w[i+1]):
		case number != "" && isStreet(street) && (hasDigit(word) || hasDigit(w[i-1])):
			v.addArea(w[i:])
			v.street, v.number = strings.Join(street, ""), number
			return
		default:
			street = append(street, spellOut(word))
		}
	}
	v.street, v.number = strings.Join(street, ""), number
}

func (v *venue) addArea(w []string) {
	var area []string
	for i, word := range w {
		// A Dutch postcode ends in two letters.
		if hasDigit(word) || i == 1 && len(word) == 2 && len(w[0]) == 4 && hasDigit(w[0]) {
			v.postcode += word
		} else if len(word) > 1 {
			area = append(area, word)
		}
	}
	if text := strings.Join(area, " "); text != "" && !slices.Contains(countries, text) {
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

// compare needs proof for sameVenue: the venue's name, or its street and number, and nothing against.
func (a *venue) compare(b *venue) likeness {
	differ := func(x, y string) bool { return x != "" && y != "" && x != y }
	name, areasA, areasB := sharedName(a, b)
	switch {
	case a.link != "" && a.link == b.link:
		return sameVenue
	case differ(a.link, b.link), differ(a.street, b.street), differ(a.number, b.number), differ(a.room, b.room),
		!strings.HasPrefix(a.postcode, b.postcode) && !strings.HasPrefix(b.postcode, a.postcode), areasDiffer(areasA, areasB):
		return otherVenue
	}
	sameTown := len(areasA) > 0 && len(areasB) > 0 || a.postcode != "" && b.postcode != ""
	rivalNames := name == nil && a.name != nil && b.name != nil // which may be two towns'
	switch {
	case a.street != "" && a.street == b.street && a.number != "" && a.number == b.number && (sameTown || !rivalNames):
		return sameVenue
	case rivalNames && a.isNamed() && b.isNamed():
		return otherVenue
	case name == nil || isPlaceholder(name) || !isVenueName(name) && !a.noTown && !b.noTown || a.isTown() || b.isTown():
		return unproven
	case isCommon(name) && (len(name) == 1 || !sameTown) && (a.street == "" || b.street == ""):
		return unproven
	}
	return sameVenue
}

func (v *venue) isNamed() bool {
	return (v.noTown || isVenueName(v.name)) && !isCommon(v.name) && !isPlaceholder(v.name)
}

// isTown recognizes the towns whose names sound like a venue's, as in "Menlo Park, CA".
func (v *venue) isTown() bool {
	return v.street == "" && len(v.areas) > 0 && len(v.areas[0]) == 2 || slices.Contains(venueLikeTowns, strings.Join(v.name, " "))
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
	if strings.Join(a.name, "") == strings.Join(b.name, "") {
		return a.name, a.areas, b.areas
	}
	rest := b.name[len(a.name):]
	switch {
	case !slices.Equal(a.name, b.name[:len(a.name)]):
	case len(rest) == 1 && slices.Contains(optionalKinds, rest[0]):
		return b.name, a.areas, b.areas
	case len(rest) <= 2 && !isVenueName(rest) && !slices.ContainsFunc(rest, isNoTown):
		return a.name, a.areas, append([]string{strings.Join(rest, " ")}, b.areas...)
	}
	return nil, a.areas, b.areas
}

// areasDiffer compares the towns, and the states where both are abbreviated.
func areasDiffer(a, b []string) bool {
	if len(a) == 0 || len(b) == 0 {
		return false
	}
	stateA, stateB := a[len(a)-1], b[len(b)-1]
	return a[0] != b[0] && !isTownAndState(a[0], b) && !isTownAndState(b[0], a) || len(stateA) == 2 && len(stateB) == 2 && stateA != stateB
}

// isTownAndState reports whether an area is the first of a list, followed by a state without a comma.
func isTownAndState(area string, list []string) bool {
	state, ok := strings.CutPrefix(area, list[0]+" ")
	return ok && len(state) <= 3 && (len(list) == 1 || list[1] == state)
}

func isFrontPage(link string) bool {
	return !strings.ContainsAny(strings.Trim(address.Canonical(link), "/"), "/?")
}
