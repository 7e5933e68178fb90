package site

import (
	"cmp"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/excerpt"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/theme"
)

const (
	weeksKept = 12
	// A week that is older than leapWeeks when it leaves the digest stays on record: the clock has leapt, and may be wrong.
	leapWeeks = 40
	// lateDays is how long after its week a post may arrive and still be in the next entry.
	lateDays = 14
	// Above maxWithText posts, a mail with their first sentences would be cut short by mail programs.
	maxWithText = 40
	// An entry has up to maxWeekEvents of the next week's events. If those are fewer than
	// minWeekEvents, it looks as far as a month ahead.
	minWeekEvents, maxWeekEvents = 10, 100
)

func nameOf(it *catalog.Item) published.Post {
	return published.Post{Source: it.Source.Key, Entry: it.Key}
}

// keepWeeks adds the weeks that have ended to those on record, and drops what has left the store.
// It returns the digest's weeks, and the item of each of their lines.
func (s *Site) keepWeeks() (weeks []published.Week, items map[published.Post]*catalog.Item) {
	recorded := s.options.Published.Weeks[s.folder]
	// A clock that was once years ahead must not stop the digest until then.
	weeks = slices.DeleteFunc(slices.Clone(recorded), func(w published.Week) bool { return w.End.After(agenda.Day(s.now, 7)) })
	monday := agenda.Day(s.now, -int(s.now.Weekday()+6)%7)
	for ago := weeksKept - 1; ago >= 0; ago-- {
		// Some days' margin keeps a new time zone from making a second entry of one week.
		if end := agenda.Day(monday, -7*ago); len(weeks) == 0 || agenda.Day(end, -3).After(weeks[0].End) {
			weeks = slices.Insert(weeks, 0, s.newWeek(end, weeks))
		}
	}
	items = map[published.Post]*catalog.Item{}
	for _, w := range weeks {
		for _, l := range slices.Concat(w.Posts, w.Events) {
			items[l.Post] = nil
		}
	}
	for _, source := range s.top.catalog.Sources {
		for i := range source.Items {
			it := &source.Items[i]
			if _, named := items[nameOf(it)]; named {
				items[nameOf(it)] = it
			}
		}
	}
	var kept []published.Week
	for i, w := range weeks {
		if i < weeksKept || w.End.Before(agenda.Day(monday, -7*leapWeeks)) {
			kept = append(kept, w.Without(func(p published.Post) bool { return items[p] == nil }))
		}
	}
	// A planet that has fetched nothing yet has no past to fix.
	if len(items) > 0 || recorded != nil {
		if s.top.weeks == nil {
			s.top.weeks = map[string][]published.Week{}
		}
		s.top.weeks[s.folder] = kept
	}
	return kept[:min(len(kept), weeksKept)], items
}

func (s *Site) newWeek(end time.Time, earlier []published.Week) published.Week {
	r, start := s.newRendering(weeklyPath), agenda.Day(end, -7)
	anchor, dateText := start.Format("week-2006-01-02"), s.theme.DateFormat("plain")
	w := published.Week{
		ID: s.feed(weeklyPath, nil).ID + ":" + anchor, End: end.UTC(),
		Title:  s.options.Name + ": " + dateText(start) + " – " + dateText(agenda.Day(end, -1)),
		Events: r.eventsAfter(end),
	}
	if front := s.URL(""); front != "" {
		w.ID, w.Link = front+weeklyPath+"#"+anchor, front+"#"+anchor
	}
	told := map[published.Post]bool{}
	for _, before := range earlier {
		for _, l := range before.Posts {
			told[l.Post] = true
		}
	}
	if len(earlier) > 0 {
		start = agenda.Day(start, -min(lateDays, 7*len(earlier)))
	}
	posts := s.front.Posts[countSince(s.front.Posts, end):countSince(s.front.Posts, start)]
	posts = slices.DeleteFunc(slices.Clone(posts), func(it *catalog.Item) bool { return told[nameOf(it)] || it.Marks.Has(atomstore.Backlog) })
	for i, line := range r.lines(posts) {
		it := posts[i]
		l := published.Line{
			Post: nameOf(it), Name: it.Source.Name, Title: line.Headline, Link: r.Absolute(line.Link),
			Lang: line.Lang, Start: line.Date.UTC(), Author: line.Author, Show: it.Source.Show,
		}
		if l.Link = cmp.Or(l.Link, it.PublicLink()); len(posts) <= maxWithText {
			l.Text = firstSentences(s.entry(it))
		}
		w.Posts = append(w.Posts, l)
	}
	return w
}

// firstSentences is empty for a post with no title, whose headline has them.
func firstSentences(e *atomstore.Entry) string {
	if e == nil || e.Title.HTML == "" {
		return ""
	}
	if warning, _ := excerpt.Warning(e.Title.HTML, e.Body().HTML); warning != "" {
		return warning
	}
	return theme.FirstWords(excerptWidth, cmp.Or(e.Excerpt.HTML, e.Summary.HTML, e.Content.HTML))
}

func (r *rendering) eventsAfter(end time.Time) (lines []published.Line) {
	if r.calendar == nil {
		return nil
	}
	nextWeek, nextMonth := agenda.Day(end, 7), agenda.Day(end, 31)
	for _, o := range r.calendar.merged() {
		if !o.Start.Before(nextMonth) || len(lines) == maxWeekEvents || len(lines) >= minWeekEvents && !o.Start.Before(nextWeek) {
			break
		}
		if o.Cancelled || o.Start.Before(end) {
			continue
		}
		e := r.event(o, "event")
		lines = append(lines, published.Line{
			Post: nameOf(o.Item), UID: o.UID, Name: e.Source.Name, Title: sanitize.Text(string(e.Title)), Link: cmp.Or(o.Link, r.Absolute(e.Permalink()), r.Absolute(e.Link)), Lang: e.Lang,
			Start: e.Start.UTC(), End: e.End.UTC(), AllDay: e.AllDay, MultiDay: e.MultiDay, Location: e.Location,
		})
	}
	return lines
}
