package site

import (
	"fmt"
	"slices"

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
	rest := s.readOn(&last, slices.Concat(pages...), archive)
	for n, items := range pages {
		newer, older, number := "", last.older, 0
		if n > 0 {
			newer, number = riverPath(n-1), n+1
		}
		if n+1 < len(pages) {
			older = riverPath(n + 1)
		}
		sum := s.sum(items).Text(newer, older).Add(s.addPictures(items))
		fill := func(r *rendering, p *view.Page) {
			p.Days, p.Number, p.Newer, p.Older = r.days(items), number, r.link(newer), r.link(older)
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
	return list{kind: "older", pages: rest, fill: func(r *rendering, p *view.Page) {
		// The month is for the themes that know no such page, and head it as one of the archive.
		p.Title, p.Month = r.theme.Word("older_posts"), p.Lines[0].Date
	}}
}

// readOn leads from the river's last page through every post that the river has not shown, those
// that it held back included. It returns the pages that do so until the archive can take over,
// which is at its first page that is older than all of the river.
func (s *Site) readOn(last *listPage, shown []*catalog.Item, archive []list) []listPage {
	rest := s.front.Posts
	var onward *listPage
	if s.front == s.catalog { // or the archive has posts that the front page leaves out
		if onward = pageAfter(archive, shown); onward != nil {
			rest = rest[:onward.items[0].Rank]
		}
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

func (r *rendering) days(items []*catalog.Item) []view.Day {
	var days []view.Day
	for it, e := range r.entriesOnPage(items) {
		post := r.withCopies(it, r.post(it, e))
		date := post.Date
		if !date.IsZero() {
			date = agenda.Day(date, 0)
		}
		if len(days) == 0 || !days[len(days)-1].Date.Equal(date) {
			days = append(days, view.Day{Date: date})
		}
		day := &days[len(days)-1]
		day.Posts = append(day.Posts, post)
	}
	return days
}
