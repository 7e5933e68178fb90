package site

import (
	"cmp"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/excerpt"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/theme"
)

const (
	weeksKept = 12
	// lateDays is how long after its week a post may arrive and still be in the next entry.
	lateDays = 14
	// Above maxWithText posts, a mail with their first sentences would be cut short by mail programs.
	maxWithText = 40
	// An entry has up to maxWeekEvents of the next week's events. If those are fewer than
	// minWeekEvents, it looks as far as a month ahead.
	minWeekEvents, maxWeekEvents = 10, 100
)

// A WeekRecord holds the finished weeks of the planet and of each edition, by folder, newest first.
// It has their words, since edits must not reach an entry that has been mailed. Every build drops
// those of a post that has left the store.
type WeekRecord map[string][]week

type week struct {
	ID     string     `json:"id"`
	Title  string     `json:"title"`
	Link   string     `json:"link,omitempty"`
	End    time.Time  `json:"end"`
	Posts  []weekLine `json:"posts,omitempty"`
	Events []weekLine `json:"events,omitempty"`
}

// A weekLine is a post or an occurrence.
type weekLine struct {
	entryName
	// Name is the source's.
	Name     string    `json:"name"`
	Title    string    `json:"title"`
	Link     string    `json:"link,omitempty"`
	Lang     string    `json:"lang,omitempty"`
	Start    time.Time `json:"start"`
	Author   string    `json:"author,omitempty"`
	Text     string    `json:"text,omitempty"`
	Show     string    `json:"show,omitempty"` // the source's, when Text was taken
	UID      string    `json:"uid,omitempty"`
	End      time.Time `json:"end,omitzero"`
	Location string    `json:"location,omitempty"`
	AllDay   bool      `json:"all_day,omitempty"`
	MultiDay bool      `json:"multi_day,omitempty"`

	item *catalog.Item
}

type entryName struct {
	Source atomstore.SourceKey `json:"source"`
	Entry  atomstore.EntryKey  `json:"entry"`
}

func nameOf(it *catalog.Item) entryName { return entryName{it.Source.Key, it.Key} }

// WeekRecord returns the record as it is once this site has been written. It is nil without a digest.
func (s *Site) WeekRecord() WeekRecord { return s.weeks }

// keepWeeks adds the weeks that have ended to those on record, drops what has left the store, and returns them.
func (s *Site) keepWeeks() []week {
	// A clock that was once years ahead must not stop the digest until then.
	weeks := slices.DeleteFunc(slices.Clone(s.options.Weeks[s.folder]), func(w week) bool { return w.End.After(agenda.Day(s.now, 7)) })
	items := map[entryName]*catalog.Item{}
	for _, w := range weeks {
		for _, l := range slices.Concat(w.Posts, w.Events) {
			items[l.entryName] = nil
		}
	}
	monday := agenda.Day(s.now, -int(s.now.Weekday()+6)%7)
	for ago := weeksKept - 1; ago >= 0; ago-- {
		// Some days' margin keeps a new time zone from making a second entry of one week.
		if end := agenda.Day(monday, -7*ago); len(weeks) == 0 || agenda.Day(end, -3).After(weeks[0].End) {
			w := s.newWeek(end, weeks)
			for _, l := range slices.Concat(w.Posts, w.Events) {
				items[l.entryName] = nil
			}
			weeks = slices.Insert(weeks, 0, w)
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
	weeks = weeks[:min(len(weeks), weeksKept)]
	for i := range weeks {
		weeks[i].Posts, weeks[i].Events = stored(weeks[i].Posts, items), stored(weeks[i].Events, items)
	}
	// A planet that has fetched nothing yet has no past to fix.
	if len(items) > 0 || s.options.Weeks[s.folder] != nil {
		if s.top.weeks == nil {
			s.top.weeks = WeekRecord{}
		}
		s.top.weeks[s.folder] = weeks
	}
	return weeks
}

// stored returns the lines that still have an item, with that.
func stored(lines []weekLine, items map[entryName]*catalog.Item) (kept []weekLine) {
	for _, l := range lines {
		if l.item = items[l.entryName]; l.item != nil {
			kept = append(kept, l)
		}
	}
	return kept
}

func (s *Site) newWeek(end time.Time, earlier []week) week {
	r, start := s.newRendering(weeklyPath), agenda.Day(end, -7)
	anchor, dateText := start.Format("week-2006-01-02"), s.theme.DateFormat("plain")
	w := week{
		ID: s.feed(weeklyPath, nil).ID + ":" + anchor, End: end.UTC(),
		Title:  s.options.Name + ": " + dateText(start) + " – " + dateText(agenda.Day(end, -1)),
		Events: r.eventsAfter(end),
	}
	if front := s.URL(""); front != "" {
		w.ID, w.Link = front+weeklyPath+"#"+anchor, front+"#"+anchor
	}
	told := map[entryName]bool{}
	for _, before := range earlier {
		for _, l := range before.Posts {
			told[l.entryName] = true
		}
	}
	if len(earlier) > 0 {
		start = agenda.Day(start, -min(lateDays, 7*len(earlier)))
	}
	posts := s.front.Posts[countSince(s.front.Posts, end):countSince(s.front.Posts, start)]
	posts = slices.DeleteFunc(slices.Clone(posts), func(it *catalog.Item) bool { return told[nameOf(it)] || it.Marks.Has(atomstore.Backlog) })
	for i, line := range r.lines(posts) {
		it := posts[i]
		l := weekLine{
			entryName: nameOf(it), Name: it.Source.Name, Title: line.Headline, Link: r.Absolute(line.Link),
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

func (r *rendering) eventsAfter(end time.Time) (lines []weekLine) {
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
		lines = append(lines, weekLine{
			entryName: nameOf(o.Item), UID: o.UID, Name: e.Source.Name, Title: sanitize.Text(string(e.Title)), Link: cmp.Or(o.Link, r.Absolute(e.Permalink()), r.Absolute(e.Link)), Lang: e.Lang,
			Start: e.Start.UTC(), End: e.End.UTC(), AllDay: e.AllDay, MultiDay: e.MultiDay, Location: e.Location,
		})
	}
	return lines
}
