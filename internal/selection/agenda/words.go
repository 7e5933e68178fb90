package agenda

import (
	"html"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vesper-planet/vesper/internal/entry/match"
)

// maxText is how many bytes of a title or a place are compared.
const maxText = 300

var spellings = strings.NewReplacer("ß", "ss", "'", "", "’", "")

// joiners are the words that copies of a title swap freely. One that is missing here is merely
// taken for a difference, so the list need not be complete.
var joiners = strings.Fields(`an and at by feat featuring for from ft in of on present presents the to v vs w with
	am das dem den der die im mit und von  au avec de des du et la le les  con del el en y  het met van`)

// wordsOf returns the words of a text in a form for comparing, without joiners.
func wordsOf(text string) []string {
	words := match.Words(spellings.Replace(html.UnescapeString(text[:min(len(text), maxText)])))
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(joiners, word) })
	for i, word := range words {
		if len(word) > 3 && !hasDigit(word) {
			words[i] = stem(word)
		}
	}
	return words
}

// stem evens out plurals, and the two spellings of "centre" and "theatre".
func stem(word string) string {
	word = strings.TrimSuffix(word, "s")
	if rest, ok := strings.CutSuffix(word, "tre"); ok {
		return rest + "ter"
	}
	return word
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// found reports for each of some words whether others have it, also written together or apart.
func found(words, others []string) []bool {
	has := make([]bool, len(words))
	for i, word := range words {
		for j, other := range others {
			switch {
			case word == other, j > 0 && isCompound(word, others[j-1], other):
				has[i] = true
			case i > 0 && isCompound(other, words[i-1], word):
				has[i-1], has[i] = true, true
			}
		}
	}
	return has
}

func isCompound(word, first, second string) bool {
	return len(word) == len(first)+len(second) && strings.HasPrefix(word, first) && strings.HasSuffix(word, second) && !hasDigit(word)
}

// A lexicon knows how rare each word is among a planet's titles.
type lexicon struct {
	// uses has the numbers of the titles that have a word, in order.
	uses   map[string][]int32
	titles int32
}

func (l *lexicon) add(words []string) {
	for _, word := range words {
		if uses := l.uses[word]; len(uses) == 0 || uses[len(uses)-1] != l.titles {
			l.uses[word] = append(uses, l.titles)
		}
	}
	l.titles++
}

// weight is the logarithm of how unlikely a title is to have a word. Two of its uses may be the
// copies in question. A planet of few events knows little, so no word weighs much there.
func (l *lexicon) weight(word string) float64 {
	const unseenTitles = 10
	w := math.Log(float64(l.titles+unseenTitles) / float64(max(1, len(l.uses[word])-1)))
	if utf8.RuneCountInString(word) == 1 { // also each letter of Chinese
		return w / 2
	}
	return w
}

// count returns how many titles have all of some words.
func (l *lexicon) count(words []string) (n int) {
	rarest := slices.MinFunc(words, func(a, b string) int { return len(l.uses[a]) - len(l.uses[b]) })
	for _, title := range l.uses[rarest] {
		lacks := func(word string) bool {
			_, has := slices.BinarySearch(l.uses[word], title)
			return !has
		}
		if !slices.ContainsFunc(words, lacks) {
			n++
		}
	}
	return n
}
