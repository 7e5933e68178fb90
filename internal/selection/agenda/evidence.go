package agenda

import (
	"math"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/sanitize"
)

// Evidence is counted as Fellegi and Sunter do, in logarithms of how unlikely an agreement is by
// chance. A word of a title weighs 2.5 on the smallest planet, and up to 8 in a large town.
const (
	enough = 9.0

	perPlaceWord = 2.4
	mostForPlace = 7.2 // a hall has many events, so the title must say something too
	forOnePage   = 9.0
	forOneList   = 2.0
	forText      = 6.0

	perLackedWeight = 0.15
	mostForLacked   = 2.5
	againstUnlike   = 9.0
	againstTwoSites = 2.0
	againstBareName = 3.2
	againstOwnSites = 6.0
)

// A listing is what one source says of an event, apart from its times. A series' occurrences share one.
type listing struct {
	listed
	title []string
	keys  []string // of which a like title has one: its words, and each with the next
	place *place
	group []string // the words of the name that is credited
	// page is the link, in a form for comparing. It is specific if it can be taken to be about this event alone.
	page, site string
	specific   bool
	sketch     *match.Sketch // of the description, once it has been needed
}

type listed struct {
	source                     *catalog.Source
	credit                     string
	name, location, link, html string
	onOwnSite                  bool
}

func (l *listing) text() match.Sketch {
	if l.sketch == nil {
		const start = 4000 // bytes of HTML, which hold more words than a sketch takes
		l.sketch = new(match.SketchOf(match.Words(sanitize.Text(l.html[:min(len(l.html), start)]))))
	}
	return *l.sketch
}

// A verdict is what two listings with one start say of each other.
type verdict struct {
	score float64
	proof Proof
	// apart says that something contradicts, so that no third copy can join the two either.
	apart  bool
	places bearing
	// verbatim says that title and description agree, and nothing but the place speaks against.
	verbatim bool
}

// A judge weighs listings against what is usual on their planet.
type judge struct {
	words    lexicon
	titles   map[string][]string
	general  map[string]bool // the links that a source has for several titles
	places   map[string]*place
	listings map[listed]*listing
	phrases  map[string]int
	verdicts map[[2]*listing]verdict
}

// newJudge goes by all the planet's events, so that the span asked for changes no verdict.
func newJudge(events []*catalog.Item) *judge {
	j := &judge{
		words: lexicon{uses: map[string][]int32{}}, titles: map[string][]string{}, general: map[string]bool{},
		places: map[string]*place{}, listings: map[listed]*listing{}, phrases: map[string]int{}, verdicts: map[[2]*listing]verdict{},
	}
	type use struct {
		link   string
		source *catalog.Source
	}
	titleAt := map[use]string{}
	for _, it := range events {
		name, u := it.Headline(), use{address.Canonical(it.Link()), it.Source}
		if _, seen := j.titles[name]; !seen {
			j.words.add(memoized(j.titles, name, wordsOf))
		}
		if first, seen := titleAt[u]; !seen {
			titleAt[u] = name
		} else if !slices.Equal(j.titles[first], j.titles[name]) {
			j.general[u.link] = true
		}
	}
	return j
}

func (j *judge) listing(o *Occurrence, location string) *listing {
	s := o.Item.Source
	key := listed{s, Credit{s, o.Group()}.Name(), o.Name, location, o.Link, o.Content.HTML, o.Item.Nearness() >= catalog.OwnSite}
	return memoized(j.listings, key, func(key listed) *listing {
		l := &listing{
			listed: key, title: memoized(j.titles, o.Name, wordsOf), place: memoized(j.places, location, placeOf),
			page: address.Canonical(o.Link), site: address.Site(o.Link), group: memoized(j.titles, key.credit, wordsOf),
		}
		l.keys = slices.Clone(l.title)
		for i := 1; i < len(l.title); i++ {
			l.keys = append(l.keys, l.title[i-1]+l.title[i])
		}
		l.specific = l.site != "" && !j.general[l.page] && !isFrontPage(o.Link) && l.page != address.Canonical(s.Link) && l.page != address.Canonical(s.Address)
		return l
	})
}

func memoized[K comparable, V any](memo map[K]V, key K, convert func(K) V) V {
	v, ok := memo[key]
	if !ok {
		v = convert(key)
		memo[key] = v
	}
	return v
}

func (j *judge) compare(a, b *listing) verdict {
	return memoized(j.verdicts, [2]*listing{a, b}, func([2]*listing) verdict { return j.weigh(a, b) })
}

func (j *judge) weigh(a, b *listing) verdict {
	title, places, links := j.compareTitles(a, b), comparePlaces(a, b), compareLinks(a, b)
	v := verdict{places: places.bearing}
	v.apart = title.replaced || places.bearing == elsewhere || places.bearing == unlike && links.contradict()
	if title.shared == 0 || title.replaced {
		return v
	}
	const fewWords, alike = 8, 0.8 // "All are welcome" describes anything
	wordy := min(a.text().Len(), b.text().Len()) >= fewWords
	sameText := wordy && a.text().Likeness(b.text()) >= alike
	// The branches of a library have one description for their story times, and a page for each.
	doubts := places.bearing <= unlike && links.contradict() || places.bearing == elsewhere && links == twoSites ||
		!wordy && (places.bearing == elsewhere || links == ownSites)
	// Without a description it takes one place, word for word, and more of one than "Online".
	described := a.text().Len() > 0 || len(a.place.words) > 1 && slices.Equal(a.place.words, b.place.words) && links != twoSites
	v.verbatim = title.equal && described && a.text() == b.text() && !doubts

	lighter, heavier := min(title.lacked[0], title.lacked[1]), max(title.lacked[0], title.lacked[1])
	switch {
	case v.apart, heavier > 0 && links == twoPages && !sameText: // "Chess" and "Chess for teens"
		return v
	// If each title says something of its own, they are likely two items of one programme.
	case lighter > title.shared/3, lighter > 0 && (links == twoPages || places.bearing != samePlace && links != onePage && !sameText):
		return v
	}
	v.score, v.proof = support(places, links, title.equal)
	v.score += title.shared - lighter - min(perLackedWeight*(lighter+heavier), mostForLacked)
	if sameText {
		v.score += forText
	}
	// Copies that agree in all that they say need no rare word, which a small planet cannot tell.
	if title.equal && places.bearing == samePlace && places.words > 1 && links <= oneList { // "Online" is no place
		v.score = max(v.score, enough)
	}
	return v
}

// support returns what places and links add to like titles, or take away.
func support(places comparison, links linkage, equalTitles bool) (score float64, proof Proof) {
	agreed := min(perPlaceWord*float64(places.words), mostForPlace)
	// A name alone may be that of a hall in each of two towns.
	bare := places.bearing != samePlace || places.parts == 1
	switch proof = LikeTitle; {
	case places.bearing == unlike:
		score = agreed - againstUnlike
	case bare && links == ownSites:
		score = -againstOwnSites
	case places.bearing == unknown && links == twoSites && !equalTitles:
		score = -againstTwoSites
	case places.bearing == unknown:
	case bare && links == twoSites:
		score, proof = max(agreed-againstBareName, 0), SamePlace
	case places.numbered:
		score, proof = min(agreed+perPlaceWord, mostForPlace), SamePlace
	default:
		score, proof = agreed, SamePlace
	}
	switch {
	case links == onePage && (places.bearing != unlike || equalTitles):
		return score + forOnePage, SameLink
	case links == onePage, links == oneList:
		score += forOneList
	}
	return score, proof
}

// A linkage is how the links of two listings are related.
type linkage int

const (
	unlinked linkage = iota
	onePage          // about this event alone
	oneList          // about others too
	twoPages         // of one site
	twoSites
	ownSites // each on its own source's
)

func (l linkage) contradict() bool { return l == twoPages || l == ownSites }

func compareLinks(a, b *listing) linkage {
	switch specific := a.specific && b.specific; {
	case a.site == "" || b.site == "":
	case a.page == b.page && specific:
		return onePage
	case a.page == b.page:
		return oneList
	case a.site != b.site && a.onOwnSite && b.onOwnSite:
		return ownSites
	case a.site != b.site:
		return twoSites
	case specific:
		return twoPages
	}
	return unlinked
}

// A resemblance is what two titles have in common.
type resemblance struct {
	shared float64
	// lacked weighs the words of each that the other has neither in its title, nor in its place or its group's name.
	lacked [2]float64
	// replaced says that each has a word where the other has another, as in "Men's …" and "Women's …".
	replaced bool
	equal    bool
}

func (j *judge) compareTitles(a, b *listing) (r resemblance) {
	var common [2][]string
	var gaps [2][][2]string // the shared words before and after each word that the other lacks
	equal := true
	for side, pair := range [2][2]*listing{{a, b}, {b, a}} {
		own, other := pair[0], pair[1]
		inTitle, inPlace := found(own.title, other.title), found(own.title, other.place.words)
		before, inGroup := "", found(own.title, other.group)
		for i, word := range own.title {
			switch equal = equal && inTitle[i]; {
			case inTitle[i]:
				if before = word; !slices.Contains(common[side], word) {
					common[side] = append(common[side], word)
				}
			case !inPlace[i] || hasDigit(word):
				after := ""
				if next := slices.Index(inTitle[i:], true); next >= 0 {
					after = own.title[i+next]
				}
				if gaps[side] = append(gaps[side], [2]string{before, after}); !inGroup[i] {
					r.lacked[side] += j.words.weight(word)
				}
			}
		}
	}
	if len(common[0]) == 0 || len(common[1]) == 0 {
		return r
	}
	r.equal, r.shared = equal, min(j.weighPhrase(common[0], a, b, equal), j.weighPhrase(common[1], a, b, equal))
	r.replaced = slices.ContainsFunc(gaps[0], func(x [2]string) bool {
		return slices.ContainsFunc(gaps[1], func(y [2]string) bool { return x[0] == y[0] || x[1] == y[1] })
	})
	return r
}

// weighPhrase weighs the words that two titles share. Words that go together, as in "open mic",
// say less than their sum: the less, the more other titles have them all.
func (j *judge) weighPhrase(words []string, a, b *listing, whole bool) (weight float64) {
	for _, word := range words {
		// A part of a title that only names the place says nothing of what happens there.
		if whole || !slices.Contains(a.place.words, word) && !slices.Contains(b.place.words, word) {
			weight += j.words.weight(word)
		}
	}
	others := memoized(j.phrases, strings.Join(words, " "), func(string) int { return j.words.count(words) }) - 2
	return weight / (1 + math.Log1p(float64(max(others, 0)))/2)
}
