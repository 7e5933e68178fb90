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

const archivesPath = "archive/index.html"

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
	pages []listPage // newest first
	// fill adds what the list is about, and digest sums that up.
	fill   func(*rendering, *view.Page)
	digest digest.Sum
}

type listPage struct {
	path string
	// number counts from the oldest page, so that it never changes. The newest has none.
	number       int
	items        []*catalog.Item
	newer, older string
}

// paginate cuts items into pages that lead to each other. The first is at path.
func paginate(path string, items []*catalog.Item) []listPage {
	pieces := chunks(items, linesPerPage)
	pages := make([]listPage, len(pieces))
	for i, items := range pieces {
		pages[i] = listPage{path: path, items: items}
		if i > 0 {
			pages[i].number = len(pieces) - i
			pages[i].path = fmt.Sprintf("%s.%d.html", strings.TrimSuffix(path, ".html"), pages[i].number)
			join(&pages[i-1], &pages[i])
		}
	}
	return pages
}

func join(newer, older *listPage) { newer.older, older.newer = older.path, newer.path }

func (s *Site) addList(l list) {
	for _, page := range l.pages {
		s.addPage(page.path, "list.html", l.kind, l.digest.Text(page.newer, page.older), func(r *rendering, p *view.Page) {
			p.Lines, p.Number, p.Newer, p.Older = r.lines(page.items), page.number, r.link(page.newer), r.link(page.older)
			l.fill(r, p)
		}).items = page.items
	}
}

// maxLineMemos bounds the memory of rendered lines to some 15 MB. Older ones are rendered for each list.
const maxLineMemos = 75_000

func (r *rendering) lines(items []*catalog.Item) []view.Line {
	lines, dateText, memos := make([]view.Line, len(items)), r.theme.DateFormat("plain"), r.lineMemos()
	for i, it := range items {
		l := &lines[i]
		*l = view.Line{
			Headline: cmp.Or(r.catalog.Headline(it), it.PublicLink(), it.Source.Name),
			Link:     r.target(it),
			Page:     r.link(pagePath(it)),
			Date:     r.date(it),
			Author:   it.Byline(),
			Lang:     it.Lang(),
			Source:   r.source(it.Source),
		}
		if !l.Date.IsZero() {
			l.Day, l.DateText = l.Date.Format(time.DateOnly), dateText(l.Date)
		}
		if strings.EqualFold(l.Author, it.Source.Name) {
			l.Author = ""
		}
		// The main edition has items and ranks of its own.
		if posts := r.catalog.Posts; r.root == "../" && int(it.Rank) < len(memos) && posts[it.Rank] == it {
			view.SetMemo(l, &memos[it.Rank])
		}
	}
	return lines
}

func (s *Site) addSourcePages() {
	s.addPage("sources/index.html", "sources.html", "sources", 0, func(*rendering, *view.Page) {})
	for _, source := range s.sources {
		page := s.looks[source.Rank].source.Page
		if page == "" {
			continue
		}
		trouble, authors := s.trouble(source), s.authors[source.Rank]
		sum := s.fullDigest(source).Add(uint64(statusDigest(&trouble))).Add(uint64(authors.digest()))
		s.addList(list{kind: "source", pages: paginate(page, source.Posts), digest: sum, fill: func(r *rendering, p *view.Page) {
			p.Title, p.Source, p.Authors = source.Name, r.fullSource(source), r.authorLinks(authors)
			if isTrouble(p.Source.State) {
				p.Status = r.status(source, trouble)
			}
		}})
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

func (s *Site) monthList(m month) list {
	return list{kind: "archive", pages: paginate(m.page(), m.items), fill: func(r *rendering, p *view.Page) {
		p.Month, p.Whole = m.start, r.wholeLink(m.page())
	}}
}

// archiveLists returns a list for each month. Together their pages hold every post once, in order.
func (s *Site) archiveLists() []list {
	lists := make([]list, len(s.months))
	for i, m := range s.months {
		lists[i] = s.monthList(m)
		if i > 0 {
			newer := lists[i-1].pages
			join(&newer[len(newer)-1], &lists[i].pages[0])
		}
	}
	return lists
}

func (s *Site) addArchives(months []list) {
	s.addPage(archivesPath, "archives.html", "archives", 0, func(*rendering, *view.Page) {})
	for _, l := range months {
		s.addList(l)
	}
	// A month of which the main edition has no post keeps its address, and leads to the whole.
	if s.whole != nil {
		for _, m := range s.whole.months {
			m.items = nil
			s.addList(s.monthList(m))
		}
	}
}
