package site

import (
	"cmp"
	"fmt"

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
// so there are only a few, and the archives take over from there.
func (s *Site) addRiver() {
	o := &s.options
	pages, more := s.catalog.Pages(1+o.OlderPages, o.ItemsPerPage, o.DaysPerPage)
	for n, items := range pages {
		var newer, older string
		if n > 0 {
			newer = riverPath(n - 1)
		}
		if n+1 < len(pages) {
			older = riverPath(n + 1)
		} else if more {
			older = s.monthOf(items[len(items)-1]).page()
		}
		sum := s.sum(items).Text(newer, older)
		fill := func(r *rendering, p *view.Page) {
			p.Days, p.Newer, p.Older = r.days(items), r.link(newer), r.link(older)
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
}

func (r *rendering) days(items []*catalog.Item) []view.Day {
	var days []view.Day
	for _, it := range items {
		e := r.entry(it)
		if e == nil {
			continue
		}
		post := r.post(it, e)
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

// addPostPages gives a page to each entry that is the planet's own, or that has none elsewhere.
func (s *Site) addPostPages() {
	for _, source := range s.sources {
		for i := range source.Items {
			it := &source.Items[i]
			if !hasPage(it) {
				continue
			}
			items := []*catalog.Item{it}
			s.addPage(pagePath(it), "post.html", "post", 0, func(r *rendering, p *view.Page) {
				p.Title = it.Headline()
				p.Post = r.post(it, cmp.Or(r.catalog.Read(it), &unreadable))
			}).items = items
		}
	}
}
