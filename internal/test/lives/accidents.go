package lives

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"
)

// postAccidents each befall a share of the posts. Begin may spoil the post before it is published,
// and returns the later change, or nil if the post is not fit for one.
var postAccidents = []struct {
	name  string
	share float64
	begin func(*life, *post) func()
}{
	{"a paragraph is added", 0.04, addParagraph},
	{"a word is mended", 0.04, mendWord},
	{"a typo in the title is mended", 0.01, func(l *life, p *post) func() { return mendTitle(l, p, false) }},
	{"a typo in the title and slug is mended", 0.015, func(l *life, p *post) func() { return mendTitle(l, p, true) }},
	{"the title is rewritten", 0.005, retitle},
	{"the date is changed", 0.01, redate},
	{correctedYear, 0.004, mistypeYear},
	{"the author deletes it", 0.006, deletePost},
}

const correctedYear = "a mistyped year is corrected"

func addParagraph(l *life, p *post) func() {
	return func() {
		note := "<p>Update: " + l.phrase(4, 20) + ".</p>\n"
		p.body, p.edited = pick(l.dice, p.body+note, p.body+note, note+p.body), l.momentBefore(l.now)
	}
}

func mendWord(l *life, p *post) func() {
	words := strings.Split(p.body, " ")
	i := l.IntN(len(words))
	if strings.ContainsAny(words[i], `<>&="`) {
		return nil
	}
	right := p.body
	words[i] = l.mistype(words[i])
	wrong := strings.Join(words, " ")
	p.body = wrong
	return func() { p.body, p.edited = strings.Replace(p.body, wrong, right, 1), l.momentBefore(l.now) }
}

// mistype doubles a letter. It spares digits, since another number reads as another post.
func (d dice) mistype(text string) string {
	letters := []rune(text)
	if len(letters) == 0 {
		return text
	}
	i := d.IntN(len(letters))
	if !unicode.IsLetter(letters[i]) {
		return text
	}
	return string(slices.Insert(letters, i, letters[i]))
}

func mendTitle(l *life, p *post, slugToo bool) func() {
	right := p.title
	if right == "" {
		return nil
	}
	p.title = l.mistype(right)
	return func() {
		p.title = right
		if slugToo {
			l.giveSlug(p)
		}
	}
}

func retitle(l *life, p *post) func() {
	if p.title == "" || p.link != "" {
		return nil
	}
	return func() { p.title = pick(l.dice, p.title+": "+l.phrase(1, 3), l.phrase(3, 7)) }
}

func redate(l *life, p *post) func() {
	return func() { p.date = p.date.AddDate(0, 0, pick(l.dice, -3, -1, 1, 2, 7)) }
}

func mistypeYear(_ *life, p *post) func() {
	p.date = p.date.AddDate(-1, 0, 0)
	return func() { p.date = p.date.AddDate(1, 0, 0) }
}

func deletePost(l *life, p *post) func() {
	return func() { l.posts = slices.DeleteFunc(l.posts, func(other *post) bool { return other == p }) }
}

// lapses are the answers of a domain that may have changed hands. The 200 is a parked page.
var lapses = []int{http.StatusNotFound, http.StatusGone, http.StatusOK}

// blogAccidents each befall a blog so many times a year. They return what happened, if anything did.
var blogAccidents = []struct {
	perYear float64
	happen  func(*life) string
}{
	{0.08, (*life).secure},
	{0.04, (*life).moveDomain},
	{0.06, (*life).changeEngine},
	{0.02, (*life).rename},
	{0.01, (*life).startAfresh},
	{0.06, (*life).resize},
	{0.10, (*life).goStale},
	{0.15, (*life).refuse},
	{0.04, (*life).letLapse},
	{0.012, (*life).loseDomain},
	{0.03, (*life).addFilter},
	{0.025, (*life).takeDown},
}

// suffer lets the month's accidents happen.
func (l *life) suffer() {
	for _, a := range blogAccidents {
		if l.outage > 0 || !l.chance(a.perYear/12) {
			continue
		}
		if what := a.happen(l); what != "" {
			l.history = append(l.history, event{l.now, what})
		}
	}
}

func (l *life) secure() string {
	if l.scheme == "https" {
		return ""
	}
	l.scheme = "https"
	l.idHome = pick(l.dice, l.idHome, l.home())
	return "http becomes https"
}

func (l *life) moveDomain() string {
	l.month.address++
	l.host = fmt.Sprintf("%s-%d-%d.example", l.word(), l.number, l.month.address)
	l.idHome = pick(l.dice, l.idHome, l.home())
	how := "with a redirect"
	if l.month.move = l.chance(0.5); l.month.move {
		how = "with vesper move"
	}
	if l.chance(0.3) {
		how += "; " + l.changeEngine()
	}
	return "it moves to a new domain, " + how
}

// changeEngine numbers the posts anew, so that an old ?p= may come to mean another post.
func (l *life) changeEngine() string {
	old := l.site
	l.engine, l.idHome, l.blurbs, l.window = pickEngine(l.dice, l.archive), l.home(), l.chance(0.35), l.pickWindow()
	l.install++
	l.zone = time.Duration(pick(l.dice, 0, 0, 0, -8, -5, 1, 2, 9)) * time.Hour
	l.counter = 0
	for _, p := range l.posts {
		l.counter++
		p.number = l.counter
	}
	return fmt.Sprintf("a new engine (from %v to %v, dates shifted by %v)", old, l.site, l.zone-old.zone)
}

func (l *life) rename() string {
	l.title = l.phrase(2, 4)
	return "it gets a new title"
}

func (l *life) startAfresh() string {
	l.posts, l.counter = nil, 0
	l.install++
	what := "it drops all its posts, and its ids restart"
	if l.chance(0.3) {
		what += "; " + l.rename() + "; " + l.moveDomain()
	}
	return what
}

func (l *life) resize() string {
	old := l.window
	if l.window = l.pickWindow(); old != wholeArchive && l.chance(0.3) {
		l.window = wholeArchive
	}
	return fmt.Sprintf("the window goes from %d to %d", old, l.window)
}

func (l *life) goStale() string {
	l.stale = true
	return "a cache serves an old copy"
}

func (l *life) refuse() string {
	l.outage = pick(l.dice, 1, 1, 1, 2, 4, 9)
	l.outageStatus = pick(l.dice, http.StatusForbidden, http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable)
	return fmt.Sprintf("it answers %d for %d months", l.outageStatus, l.outage)
}

func (l *life) letLapse() string { return l.lapseFor(pick(l.dice, 1, 1, 2, 3, 6)) }

func (l *life) lapseFor(months int) string {
	l.outage, l.outageStatus = months, pick(l.dice, lapses...)
	if l.outageStatus == http.StatusOK {
		return fmt.Sprintf("it is parked for %d months", months)
	}
	return fmt.Sprintf("it answers %d for %d months", l.outageStatus, months)
}

// loseDomain ends the blog. After a lapse a stranger serves a feed in its place.
func (l *life) loseDomain() string {
	const (
		newTitle  = "under a new title"
		oneByOne  = "under the old title, starting with one post"
		archived  = "under the old title, with one archived post"
		addresses = "under the old title, at the old posts' ids and addresses"
	)
	trick, old := pick(l.dice, newTitle, oneByOne, archived, addresses), l.lastRead
	f, n := feed{title: old.title, home: old.home, atom: old.atom}, 0
	if trick == newTitle {
		f.title = "Best casino bonuses"
	}
	spam := func() *entry {
		n++
		p := &post{name: fmt.Sprintf("spam-%d-%d", l.number, n), spam: true}
		e := &entry{post: p, id: fmt.Sprintf("%s/?p=%d", f.home, n), title: "Casino " + l.phrase(3, 6), body: l.essay(), date: l.momentBefore(l.now)}
		e.link, e.updated = f.home+"/"+slugOf(e.title)+"/", e.date
		p.listed = []*entry{e}
		return e
	}
	l.thief = func() *feed {
		switch {
		case n > 0 || trick == oneByOne:
			f.entries = append([]*entry{spam()}, f.entries[:min(len(f.entries), 19)]...)
		case trick == addresses:
			for _, was := range old.entries[:min(len(old.entries), 10)] {
				e := spam()
				e.id, e.link = was.id, was.link
				f.entries = append(f.entries, e)
			}
		default:
			for range 9 {
				f.entries = append(f.entries, spam())
			}
			if trick == archived {
				f.entries = append(f.entries, old.entries[0])
			}
		}
		current := f
		return &current
	}
	return l.lapseFor(l.between(3, 12)) + ", and then a stranger serves spam " + trick
}

func (l *life) addFilter() string {
	l.filter = pick(l.dice, 1, 2, 8)
	return fmt.Sprintf("a filter drops its asides for %d months", l.filter)
}

// takeDown has the operator hide or erase a post of last month's feed, which often changes afterwards.
func (l *life) takeDown() string {
	e := pick(l.dice, l.lastRead.entries[:min(len(l.lastRead.entries), 3)]...)
	p := e.post
	// The address has to name this post and no other.
	if p.link != "" && e.id == "" {
		return ""
	}
	if p.link == "" && !p.repeated && l.chance(0.4) {
		l.befall(p, "its slug is changed", func() { l.giveSlug(p) })
	}
	if p.link == "" && l.chance(0.5) {
		l.month.hide = e
		return "its author wants " + p.name + " hidden"
	}
	l.month.erase = e
	return "its author wants " + p.name + " erased"
}
