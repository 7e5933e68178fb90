package site

import (
	"fmt"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// riverPath returns the path of a page of the river, counted from 0.
func riverPath(n int) string {
	if n == 0 {
		return "index.html"
	}
	return fmt.Sprintf("page/%d.html", n+1)
}

// addRiver adds the front page and the older ones. Each new post moves every post on them down,
// so there are only a few, and lists of titles take over from there. It returns the first of those.
func (s *Site) addRiver(archive []list) list {
	o := &s.options
	pages, _ := s.front.Pages(1+o.OlderPages, o.ItemsPerPage, o.DaysPerPage)
	last := listPage{path: riverPath(len(pages) - 1)}
	shown := slices.Concat(pages...)
	rest := s.readOn(&last, shown, archive)
	for n, items := range pages {
		newer, older, number := "", last.older, 0
		if n > 0 {
			newer, number = riverPath(n-1), n+1
		}
		if n+1 < len(pages) {
			older = riverPath(n + 1)
		}
		pins := 0
		if n == 0 {
			items, pins = s.pinnedFirst(items)
		}
		sum := s.sum(items).Text(newer, older).Add(s.addPictures(items)).Add(uint64(pins))
		fill := func(r *rendering, p *view.Page) {
			p.Days, p.Number, p.Newer, p.Older = r.days(items, pins), number, r.link(newer), r.link(older)
		}
		if s.planet.HasPosts {
			s.addPage(riverPath(n), "index.html", "river", sum, fill).items = items
		}
		if n == 0 {
			for _, extra := range s.theme.Extras() {
				s.addPage(extra, extra, "river", sum, fill)
			}
		}
	}
	var reached time.Time
	if len(shown) > 0 {
		reached = s.date(shown[len(shown)-1])
	}
	return list{kind: "older", pages: rest, digest: digest.Sum(reached.Unix()), fill: func(r *rendering, p *view.Page) {
		// The month is for the themes that know no such page, and head it as one of the archive.
		p.Title, p.Month = r.theme.Word("older_posts"), p.Lines[0].Date
		p.HeldBack = p.Month.After(reached)
	}}
}

// pinnedFirst returns the front page's items after those that are pinned, and the number of those.
func (s *Site) pinnedFirst(items []*catalog.Item) (all []*catalog.Item, pins int) {
	pinned := s.front.Pinned(s.now)
	rest := slices.DeleteFunc(slices.Clone(items), func(it *catalog.Item) bool { return slices.Contains(pinned, it) })
	return slices.Concat(pinned, rest), len(pinned)
}

// readOn leads from the river's last page through every post that the river has not shown, those
// that it held back included. It returns the pages that do so until the archive can take over,
// which is at its first page that is older than all of the river.
func (s *Site) readOn(last *listPage, shown []*catalog.Item, archive []list) []listPage {
	rest, onward := s.front.Posts, pageAfter(archive, shown)
	if onward != nil {
		rest = rest[:onward.items[0].Rank]
	}
	var unseen []*catalog.Item
	for _, it := range rest {
		if len(shown) > 0 && it == shown[0] {
			shown = shown[1:]
		} else {
			unseen = append(unseen, it)
		}
	}
	var pages []listPage
	if len(unseen) > 0 {
		pages = paginate("page/older.html", unseen)
		join(last, &pages[0])
		last = &pages[len(pages)-1]
	}
	if onward != nil {
		join(last, onward)
	}
	return pages
}

// pageAfter returns the archive's first page that comes after all the posts, or nil.
func pageAfter(archive []list, posts []*catalog.Item) *listPage {
	for _, month := range archive {
		for i, page := range month.pages {
			if len(posts) == 0 || page.items[0].Rank > posts[len(posts)-1].Rank {
				return &month.pages[i]
			}
		}
	}
	return nil
}

// days sorts items into days. Each of the first few, which are pinned, has one to itself.
func (r *rendering) days(items []*catalog.Item, pins int) []view.Day {
	var days []view.Day
	for it, e := range r.entriesOnPage(items) {
		post := r.withCopies(it, r.post(it, e))
		date := post.Date
		if !date.IsZero() {
			date = agenda.Day(date, 0)
		}
		pinned := slices.Contains(items[:pins], it)
		if last := len(days) - 1; last < 0 || days[last].Pinned || !days[last].Date.Equal(date) {
			days = append(days, view.Day{Date: date, Pinned: pinned})
		}
		day := &days[len(days)-1]
		day.Posts = append(day.Posts, post)
	}
	return days
}
