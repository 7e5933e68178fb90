package site

import (
	"cmp"
	"fmt"
	"sort"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// linesPerPage is the length of the older pages of a list. The first page has up to twice as many.
const linesPerPage = 100

// chunks cuts items, newest first, into pieces counted from the oldest, so that a new post
// changes only the first. The first has from size to twice that, and there is always one.
func chunks(items []*catalog.Item, size int) [][]*catalog.Item {
	first := len(items)
	if first >= 2*size {
		first = size + first%size
	}
	pieces := [][]*catalog.Item{items[:first]}
	for i := first; i < len(items); i += size {
		pieces = append(pieces, items[i:i+size])
	}
	return pieces
}

// A list is a run of pages of titles, rendered from the index alone.
type list struct {
	kind  string
	page  string // the path of the first
	items []*catalog.Item
	// newer and older are where the ends of the run lead.
	newer, older string
	// fill adds what the list is about, and digest sums that up.
	fill   func(*rendering, *view.Page)
	digest digest.Sum
}

func (s *Site) addList(l list) {
	pieces := chunks(l.items, linesPerPage)
	path := func(i int) string {
		switch i {
		case -1:
			return l.newer
		case 0:
			return l.page
		case len(pieces):
			return l.older
		}
		return fmt.Sprintf("%s.%d.html", strings.TrimSuffix(l.page, ".html"), len(pieces)-i)
	}
	for i, items := range pieces {
		newer, older := path(i-1), path(i+1)
		sum := l.digest.Text(newer, older)
		s.addPage(path(i), "list.html", l.kind, sum, func(r *rendering, p *view.Page) {
			p.Lines, p.Newer, p.Older = r.lines(items), r.link(newer), r.link(older)
			l.fill(r, p)
		}).items = items
	}
}

func (r *rendering) lines(items []*catalog.Item) []view.Line {
	lines := make([]view.Line, len(items))
	for i, it := range items {
		l := &lines[i]
		*l = view.Line{
			Headline: cmp.Or(it.Headline(), it.Link(), it.Source.Name),
			Link:     cmp.Or(r.link(pagePath(it)), it.Link()),
			Date:     r.date(it),
			Author:   it.Byline(),
			Lang:     it.Lang(),
			Source:   r.source(it.Source),
		}
		if !l.Date.IsZero() {
			l.Day = l.Date.Format(time.DateOnly)
		}
		if strings.EqualFold(l.Author, it.Source.Name) {
			l.Author = ""
		}
	}
	return lines
}

func (s *Site) addSourcePages() {
	s.addPage("sources/index.html", "sources.html", "sources", 0, func(*rendering, *view.Page) {})
	for _, source := range s.sources {
		if page := s.looks[source.Rank].source.Page; page != "" {
			s.addList(list{kind: "source", page: page, items: source.Posts, digest: s.fullDigest(source),
				fill: func(r *rendering, p *view.Page) { p.Title, p.Source = source.Name, r.fullSource(source) }})
		}
	}
}

// A month is the posts of one month, or the undated ones.
type month struct {
	name  string
	start time.Time
	items []*catalog.Item
}

func (m *month) page() string { return "archive/" + m.name + ".html" }

// byMonth cuts posts, newest first, into months.
func byMonth(posts []*catalog.Item, zone *time.Location) []month {
	var months []month
	for len(posts) > 0 {
		m := month{name: "undated", items: posts}
		if place := posts[0].Place(); !place.IsZero() {
			place = place.In(zone)
			m.name, m.start = place.Format("2006-01"), agenda.Day(place, 1-place.Day())
			m.items = posts[:max(1, countSince(posts, m.start))]
		}
		months, posts = append(months, m), posts[len(m.items):]
	}
	return months
}

// countSince returns how many of the posts, newest first, are not before t.
func countSince(posts []*catalog.Item, t time.Time) int {
	return sort.Search(len(posts), func(i int) bool { return posts[i].Place().Before(t) })
}

func (s *Site) monthOf(it *catalog.Item) *month {
	i := sort.Search(len(s.months), func(i int) bool { return !it.Place().Before(s.months[i].start) })
	return &s.months[i]
}

func (s *Site) addArchives() {
	s.addPage("archive/index.html", "archives.html", "archives", 0, func(*rendering, *view.Page) {})
	for i, m := range s.months {
		l := list{kind: "archive", page: m.page(), items: m.items, fill: func(_ *rendering, p *view.Page) { p.Month = m.start }}
		if i > 0 {
			l.newer = s.months[i-1].page()
		}
		if i+1 < len(s.months) {
			l.older = s.months[i+1].page()
		}
		s.addList(l)
	}
}
