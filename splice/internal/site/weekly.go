package site

import (
	"cmp"
	"html"
	"html/template"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

const weeklyPath = "digest.xml"

// addWeekly adds the digest: a feed with an entry for each week on record that has something to show.
func (s *Site) addWeekly() {
	if !s.options.WeeklyDigest {
		return
	}
	var shown []published.Week
	weeks, items := s.keepWeeks()
	for _, w := range weeks {
		w.Posts, w.Events = s.stillShown(w.Posts, items), s.stillShown(w.Events, items)
		if len(w.Posts)+len(w.Events) > 0 {
			shown = append(shown, w)
		}
	}
	s.add(weeklyPath, digest.Of(shown), func(r *rendering) ([]byte, error) {
		feed := r.feed(r.path, nil)
		feed.Owner, feed.Title = cmp.Or(feed.Owner, feed.Title), feed.Title+": "+r.theme.Word("digest")
		var issues []feeds.Issue
		for _, w := range shown {
			content, err := r.page("digest-entry.html", "digest", func(r *rendering, p *view.Page) { p.Title, p.Week = w.Title, r.week(w) })
			if err != nil {
				return nil, err
			}
			issues = append(issues, feeds.Issue{ID: w.ID, Title: w.Title, Link: w.Link, Date: w.End, Content: string(content)})
		}
		return feeds.Digest(feed, issues), nil
	})
}

// stillShown returns the lines less all that has been taken down since they were recorded.
func (s *Site) stillShown(lines []published.Line, items map[published.Post]*catalog.Item) (shown []published.Line) {
	for _, l := range lines {
		it := items[l.Post]
		if it.Hidden || s.top.catalog.Hides(l.UID, l.Link) {
			continue
		}
		if source := it.Source; !source.ShowsAll() && source.Show != l.Show {
			l.Text = ""
		}
		for _, text := range []*string{&l.Link, &l.Text, &l.Location} {
			*text = it.Source.WithoutKey(*text)
		}
		shown = append(shown, l)
	}
	return shown
}

func (r *rendering) week(w published.Week) *view.Week {
	v, zone := new(view.Week), r.options.Timezone
	for _, l := range w.Posts {
		v.Posts = append(v.Posts, view.WeekPost{
			Headline: l.Title, Link: l.Link, Lang: l.Lang, Source: l.Name, Author: l.Author, Date: l.Start.In(zone), Text: l.Text,
		})
	}
	for _, l := range w.Events {
		source := &view.Source{Name: l.Name, Planet: &r.planet}
		start, end := l.Start.In(zone), cmp.Or(l.End, l.Start).In(zone)
		v.Events = append(v.Events, &view.Event{
			Title: template.HTML(html.EscapeString(l.Title)), Link: l.Link, Lang: l.Lang, Location: l.Location,
			Start: start, End: end, AllDay: l.AllDay, MultiDay: l.MultiDay, Source: source, Sources: []*view.Source{source},
		})
	}
	return v
}
