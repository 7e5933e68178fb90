package site

import (
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/splice/internal/htmltmpl"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// Facts is a set of facts about the whole site. Any template may ask for any, so what a page
// depends on is learned by rendering it: a page that did not ask for a fact will not ask the next
// time either, unless something that it did use has changed.
type Facts uint64

// The facts, as bits of Facts.
const (
	sourcesFact = iota
	tagPagesFact
	tagCountsFact
	monthsFact
	upcomingFact
	todayFact
	nowFact
	venusFact
	blogrollFact
	authorPagesFact
	latestFact
	lastPostsFact
	factCount
)

func (s *Site) defineFacts() {
	s.facts = [...]func() digest.Sum{
		sourcesFact: func() (sum digest.Sum) {
			for _, source := range s.sources {
				sum = sum.Add(uint64(s.fullDigest(source)))
			}
			return sum
		},
		tagPagesFact: s.tags.pagesDigest,
		tagCountsFact: func() (sum digest.Sum) {
			for _, t := range s.tags.list {
				sum = sum.Text(t.name, t.slug).Add(uint64(len(t.items)))
			}
			return sum
		},
		monthsFact: func() (sum digest.Sum) {
			for _, m := range s.months {
				sum = sum.Text(m.name).Add(uint64(len(m.items)))
			}
			return sum
		},
		upcomingFact: func() digest.Sum {
			if s.calendar == nil {
				return 0
			}
			return s.calendar.pageDigest()
		},
		todayFact:       func() digest.Sum { return digest.Sum(0).Text(s.now.Format(time.DateOnly)) },
		nowFact:         func() digest.Sum { return digest.Sum(s.now.UnixNano()) },
		venusFact:       s.venusDigest,
		blogrollFact:    s.blogrollDigest,
		authorPagesFact: s.authorPagesDigest,
		latestFact:      s.latestDigest,
		lastPostsFact:   s.lastPostsDigest,
	}
	for i, fact := range s.facts {
		s.facts[i] = sync.OnceValue(fact)
	}
}

// A rendering is the making of one file. It is the page's view.Site, and notes the facts asked for.
type rendering struct {
	*Site
	path, root string
	used       Facts
	venus      htmltmpl.Vars // once a template has asked
}

func (s *Site) newRendering(path string) *rendering {
	return &rendering{Site: s, path: path, root: strings.Repeat("../", strings.Count(path, "/"))}
}

func (r *rendering) use(fact int) { r.used |= 1 << fact }

// link returns the way from this page to a path of the site, or "" for none.
func (r *rendering) link(path string) string {
	if path == "" {
		return ""
	}
	return r.root + r.reach(path)
}

func (r *rendering) Sources() []*view.Source {
	r.use(sourcesFact)
	sources := make([]*view.Source, len(r.sources))
	for i, source := range r.sources {
		sources[i] = r.fullSource(source)
	}
	return sources
}

func (r *rendering) Tags() []view.Tag {
	r.use(tagCountsFact)
	tags := make([]view.Tag, len(r.tags.list))
	for i, t := range r.tags.list {
		tags[i] = view.Tag{Name: t.name, Page: r.link(t.page()), Count: len(t.items), Root: r.root, Planet: &r.planet}
	}
	return tags
}

func (r *rendering) Months() []view.Month {
	r.use(monthsFact)
	months := make([]view.Month, len(r.months))
	for i, m := range r.months {
		months[i] = view.Month{Date: m.start, Page: r.link(m.page()), Count: len(m.items)}
	}
	return months
}

func (r *rendering) Now() time.Time {
	r.use(nowFact)
	return r.now
}
