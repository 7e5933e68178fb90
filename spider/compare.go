package spider

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/sanitize"
)

// A verdict is how one trait of two entries compares.
type verdict int

const (
	unknown verdict = iota // one of them lacks it
	agrees
	differs
)

func verdictOn(a, b string) verdict {
	switch {
	case a == "" || b == "":
		return unknown
	case a == b:
		return agrees
	}
	return differs
}

// A comparison holds an entry from a feed against a stored one.
type comparison struct {
	link, title, date, text verdict
	// longText says that the texts agree, and are too long to do so by chance.
	// sameText says that they are equal word for word, if only in being empty.
	longText, sameText bool
	// sameLetters says that they are not empty, and differ at most in case, spaces and punctuation.
	sameLetters bool
	// cut says that one text is the start of the other, and longCut that it is too long to be so by chance.
	cut, longCut bool
	// rounded says that the dates differ only as those of two blog engines do.
	rounded bool
}

func compare(e, old *atomstore.Entry) comparison {
	link, oldLink := ownLink(e), ownLink(old)
	if link == "" && oldLink == "" {
		link, oldLink = enclosureOf(e), enclosureOf(old)
	}
	text, oldText := textOf(e), textOf(old)
	c := comparison{
		link:     verdictOn(link, oldLink),
		title:    verdictOn(titleOf(e), titleOf(old)),
		text:     verdictOn(text, oldText),
		longText: resemble(text, oldText),
		sameText: text == oldText,
	}
	if c.longText {
		c.text = agrees
	}
	letters, oldLetters := lettersOf(text), lettersOf(oldText)
	c.sameLetters = text != "" && (c.sameText || letters != "" && letters == oldLetters)
	shared := max(startOf(text, oldText), startOf(oldText, text))
	c.longCut = shared >= minWords || isExcerpt(letters, oldLetters) || isExcerpt(oldLetters, letters)
	c.cut, c.rounded = shared > 0 || c.longCut || c.sameLetters, isRounded(dateOf(e), old.Place)
	switch date := dateOf(e); {
	case sameSecond(date, old.Place), sameSecond(date, old.Published):
		c.date = agrees
	case old.Published.IsZero() && !e.Published.IsZero(): // it lay in the future, and was not stored
	case !date.IsZero() && !old.Marks.Has(atomstore.Imported): // Venus makes up dates, and misreads zones
		c.date = differs
	}
	// A blog that has moved to another domain keeps its paths.
	if c.link == differs && (c.title == agrees || c.title == unknown && c.longText) && pathOf(link) != "" && pathOf(link) == pathOf(oldLink) {
		c.link = agrees
	}
	return c
}

var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "–", "-", "—", "-", "---", "-", "--", "-", "…", "...", "\u00a0", " ")

// plainMarks undoes the typography that one blog engine adds, and the next does not.
func plainMarks(title string) string { return typography.Replace(title) }

func titleOf(e *atomstore.Entry) string {
	return strings.ToLower(plainMarks(sanitize.Text(e.Title.HTML)))
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func enclosureOf(e *atomstore.Entry) string {
	for _, l := range e.Links {
		if l.Rel == "enclosure" {
			file, _, _ := strings.Cut(l.Href, "?") // hosts of podcasts sign each download anew
			return canonical(file)
		}
	}
	return ""
}

// pathOf returns what follows the host in a canonical address.
func pathOf(link string) string {
	_, rest, _ := strings.Cut(strings.TrimPrefix(link, "//"), "/")
	return rest
}

var pictureAddress = regexp.MustCompile(`(?i)<img\s(?:[^>]*\s)?src=["']?([^\s"'>?]+)`)

// textOf returns an entry's words. Where there are none, as in a photo blog, the file name of its
// first picture stands in: sanitizing changes the rest of the address.
func textOf(e *atomstore.Entry) string {
	body := e.Body().HTML
	if text := sanitize.Text(body); text != "" {
		return text
	}
	if m := pictureAddress.FindStringSubmatch(body); m != nil {
		return path.Base(m[1])
	}
	return ""
}

// minWords is the length of the shortest text that two posts are unlikely to have in common.
const minWords = 10

// resemble reports whether two texts are long, three in four of the longer one's words are in the
// other, and no number has changed.
func resemble(a, b string) bool {
	left, words := map[string]int{}, [2]int{}
	for word := range strings.FieldsSeq(a) {
		left[word]++
		words[0]++
	}
	shared := 0
	for word := range strings.FieldsSeq(b) {
		if words[1]++; left[word] > 0 {
			left[word]--
			shared++
		}
	}
	longer := max(words[0], words[1])
	return longer >= minWords && 4*shared >= 3*longer && !renumbered(a, b)
}

// renumbered reports whether two texts both have numbers, and not the same ones. That is all that
// sets apart the release notes, reports and episodes that are cast from one mould.
func renumbered(a, b string) bool {
	noDigit := func(r rune) bool { return !unicode.IsDigit(r) }
	as, bs := strings.FieldsFunc(a, noDigit), strings.FieldsFunc(b, noDigit)
	return len(as) > 0 && len(bs) > 0 && !slices.Equal(as, bs)
}

// maxTrailer is the most words that an excerpt is taken to end with, such as "Continue reading".
const maxTrailer = 30

var trailer = regexp.MustCompile(`\s*[\[(]?(…|\.\.\.)|\s(Continue reading|Read more|Read More|The post )`)

// startOf returns the length in words of an excerpt if it is the start of a text, and otherwise 0.
// It may break off in a word, and go on after an ellipsis.
func startOf(excerpt, text string) int {
	ends := append(trailer.FindAllStringIndex(excerpt, -1), []int{len(excerpt)})
	for _, end := range slices.Backward(ends) {
		if start := excerpt[:end[0]]; strings.HasPrefix(text, start) && len(strings.Fields(excerpt[end[0]:])) <= maxTrailer {
			// Chinese and Japanese have no spaces, and say as much in fewer letters.
			return max(len(strings.Fields(start)), len(start)/8)
		}
	}
	return 0
}

// isExcerpt is startOf for the letters of longer texts, as any engine cuts them in any language:
// perhaps without a caption or a heading at the start, and with a link such as "Weiterlesen" at the end.
func isExcerpt(excerpt, text string) bool {
	const minLetters, maxSkipped, maxLink = 60, 300, 24
	if len(excerpt) < minLetters {
		return false
	}
	at := strings.Index(text, excerpt[:minLetters])
	if at < 0 || at > maxSkipped {
		return false
	}
	text = text[at:]
	for excerpt != "" && text != "" && excerpt[0] == text[0] {
		excerpt, text = excerpt[1:], text[1:]
	}
	// Two texts that differ only in their last words are two reports.
	return excerpt == "" || len(excerpt) <= maxLink && len(text) > 2*maxLink && !strings.ContainsAny(excerpt, "0123456789")
}

// isRounded reports whether two times are one, given as a day, without seconds or in a wrong zone. Two that are both
// whole days are not: a daily post may have the same title and text each time.
func isRounded(a, b time.Time) bool {
	const day, step = 24 * 60 * 60, 15 * 60 // every zone's offset is a multiple of step
	apart := max(a.Unix()-b.Unix(), b.Unix()-a.Unix())
	if a.IsZero() || b.IsZero() || apart%day == 0 {
		return false
	}
	first := min(a.Unix(), b.Unix())
	asDay := (a.Unix()%day == 0 || b.Unix()%day == 0) && apart < day+day/2 || first%step == 0 && apart < day
	asNoon := (a.Unix()%day == day/2 || b.Unix()%day == day/2) && apart <= day/2
	return asDay || asNoon || first%60 == 0 && apart < 60 || apart%step == 0 && apart <= 14*60*60
}

func sameSecond(a, b time.Time) bool { return !a.IsZero() && a.Unix() == b.Unix() }
