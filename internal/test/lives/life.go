package lives

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// A blog is a whole life, written before the first run.
type blog struct {
	number  int
	genre   string
	months  []month
	all     []*post // deleted ones too
	seen    int     // the posts that some run can see
	history []event
	pruned  bool // expunge keeps only its newest posts
	tagged  bool // its server sends an ETag
	delay   int  // the months that the operator takes to look at a hold
}

// A month is what a run finds at a blog, and what the operator does about the blog.
type month struct {
	status  int
	feed    *feed // nil with status 200 is a parked page
	style   string
	address int // counts the moves; the earlier addresses redirect

	lapsed   bool // the domain is not the author's, for now or for good
	stolen   bool // the feed is a stranger's
	mayHold  bool // no one could tell from this feed that the blog is the same
	filtered bool // a filter drops the asides

	move        bool   // before the run
	hide, erase *entry // after it
}

// A post is the truth behind any number of entries.
type post struct {
	draft
	name    string // its category
	slug    string
	number  int
	written time.Time // its true date
	edited  time.Time
	aside   bool // it has the category that the operator's filter drops
	spam    bool

	history []event
	listed  []*entry // each form in which a run could see it
}

type event struct {
	at   time.Time
	what string
}

// A life is a blog while it is being written.
type life struct {
	*blog
	dice
	site
	archive archive
	now     time.Time
	month   month // the one being written

	posts   []*post // those on the site, in the order of writing
	written int
	counter int
	slugs   map[string]bool
	later   map[int][]func()

	outage, outageStatus int // the months that are left of it, and its answer
	filter               int // likewise, of the filter
	stale                bool
	thief                func() *feed

	lastRead *feed
	lastSite site
	lapse    int // the months of lapse since then
}

// live writes the life of a blog.
func live(number int, a archive, c calendar, d dice) *blog {
	l := &life{dice: d, archive: a, slugs: map[string]bool{}, later: map[int][]func(){}}
	l.blog = &blog{number: number, genre: a.genre, pruned: d.chance(0.15), tagged: d.chance(0.7), delay: d.between(1, 6)}
	l.site = site{
		engine: pickEngine(d, a), title: d.phrase(2, 4), scheme: pick(d, "http", "http", "https"),
		host: fmt.Sprintf("blog%d.example", number), install: 1000 * number, blurbs: d.chance(0.15), window: l.pickWindow(),
	}
	l.idHome = l.home()
	for m := range c.months {
		l.now = c.run(m)
		l.month = month{status: http.StatusOK, address: l.month.address}
		if l.thief == nil {
			l.write()
			for _, change := range l.later[m] {
				change()
			}
			// The last year is quiet, so that what was begun can end.
			if l.lastRead != nil && l.outage == 0 && m < c.months-12 {
				l.suffer()
			}
		}
		l.serve()
		l.months = append(l.months, l.month)
	}
	return l.blog
}

// wholeArchive is a window that few blogs fill.
const wholeArchive = 400

func (l *life) pickWindow() int {
	return pick(l.dice, 1, 2, 3, 5, 10, 10, 10, 10, 10, 10, 15, 20, 20, 25, 50, wholeArchive)
}

func (l *life) after(months int, change func()) {
	m := len(l.months) + months
	l.later[m] = append(l.later[m], change)
}

// write publishes the drafts whose time has come.
func (l *life) write() {
	for ; l.written < len(l.archive.drafts) && l.archive.drafts[l.written].date.Before(l.now); l.written++ {
		d := l.archive.drafts[l.written]
		l.counter += l.between(1, 4)
		p := &post{draft: d, name: fmt.Sprintf("post-%d-%d", l.number, l.written), number: l.counter, written: d.date, aside: l.chance(0.3)}
		for _, a := range postAccidents {
			if !d.repeated && l.chance(a.share) {
				l.befall(p, a.name, a.begin(l, p))
			}
		}
		l.giveSlug(p)
		l.all = append(l.all, p)
		l.posts, l.built = append(l.posts, p), d.date
	}
}

// befall has a change happen to a post soon after it is published. A nil change does not.
func (l *life) befall(p *post, name string, change func()) {
	if change != nil {
		l.after(pick(l.dice, 1, 1, 1, 2, 5), func() {
			change()
			p.history = append(p.history, event{l.now, name})
		})
	}
}

// giveSlug gives a post a slug that no other has had.
func (l *life) giveSlug(p *post) {
	base := cmp.Or(slugOf(p.title), fmt.Sprint(p.written.Unix()))
	p.slug = base
	for n := 2; l.slugs[p.slug]; n++ {
		p.slug = fmt.Sprint(base, "-", n)
	}
	l.slugs[p.slug] = true
}

// serve decides what this month's run finds.
func (l *life) serve() {
	m := &l.month
	m.style, m.filtered = l.String(), l.filter > 0
	l.filter = max(l.filter-1, 0)
	switch {
	case l.outage > 0:
		l.outage--
		m.status = l.outageStatus
		if m.lapsed = slices.Contains(lapses, m.status); m.lapsed {
			l.lapse++
		}
	case l.thief != nil:
		m.feed, m.lapsed, m.stolen = l.thief(), true, true
	case l.stale:
		m.feed = l.months[max(len(l.months)-l.between(2, 3), 0)].feed
		if m.feed == nil {
			m.feed = l.lastRead
		}
	default:
		m.feed = l.list()
	}
	l.stale = false
	if m.feed != nil && !m.stolen && len(m.feed.entries) > 0 {
		l.read(m.feed)
	}
}

// list returns the feed as it is now.
func (l *life) list() *feed {
	posts := slices.Clone(l.posts)
	if l.byDate {
		slices.SortStableFunc(posts, func(a, b *post) int { return a.date.Compare(b.date) })
	}
	slices.Reverse(posts)
	f := &feed{title: l.title, home: l.home(), atom: l.atom}
	for _, p := range posts[:min(len(posts), l.window)] {
		e := l.entry(p)
		if n := len(p.listed); n > 0 && *p.listed[n-1] == e {
			f.entries = append(f.entries, p.listed[n-1])
		} else {
			f.entries = append(f.entries, &e)
		}
	}
	if last := l.lastRead; last != nil && last.title == f.title && last.home == f.home && last.atom == f.atom && slices.Equal(last.entries, f.entries) {
		return last
	}
	return f
}

// read notes what a run learns from the author's own feed, and whether it has cause to doubt it.
func (l *life) read(f *feed) {
	known := 0
	for _, e := range f.entries {
		if len(e.post.listed) > 0 {
			known++
		} else {
			l.seen++
		}
		if !slices.Contains(e.post.listed, e) {
			e.post.listed = append(e.post.listed, e)
		}
	}
	if l.lastRead != nil {
		unproven := l.lapse >= 2 && (2*known <= len(f.entries) || l.install != l.lastSite.install)
		anotherSite := known == 0 && f.title != l.lastRead.title && f.home != l.lastRead.home
		l.month.mayHold = unproven || anotherSite
	}
	l.lastRead, l.lastSite, l.lapse = f, l.site, 0
}
