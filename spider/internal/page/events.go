package page

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/dates"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/spider/internal/calendar"
)

const (
	maxEvents = 50_000
	// maxLine limits, in characters, the text that many events can share, such as a place's name.
	maxLine = 500
)

// A listing is an event as a page gives it. All but content is plain text.
type listing struct {
	name, start, end string
	url, content     string
	location         string
	organizer        string
	categories       []string
	cancelled        bool
}

func readEvents(doc string, s *scan, title, address, base string) batch.Batch {
	listings, problems := readJSONLD(s.scripts)
	// A page that marks its events up in both ways means the same ones.
	named := map[string]bool{}
	for _, l := range listings {
		named[l.name] = true
	}
	marked, err := readHEvents(doc)
	if err != nil {
		problems = append(problems, err)
	}
	listings = append(listings, slices.DeleteFunc(marked, func(l listing) bool { return named[l.name] })...)

	b := batch.Batch{Problems: problems}
	if len(listings) > maxEvents {
		b.Problems = append(b.Problems, fmt.Errorf("the page has more than %d events", maxEvents))
		return b
	}
	b.Feed.Title = atomstore.Text{HTML: html.EscapeString(clip(title)), Base: base}
	if link := sanitize.URL(address, ""); link != "" {
		b.Feed.Links = []atomstore.Link{{Rel: "alternate", Href: link}}
	}
	// A script that cannot be read may hold any event. One without a date is only itself.
	b.Snapshot = len(b.Problems) == 0
	for _, l := range listings {
		e, err := l.entry(base, clip(s.lang))
		if err != nil {
			b.Undated = append(b.Undated, l.name)
			b.Problems = append(b.Problems, problem.Errorf("event", "event %.80q: %w", l.name, err))
			continue
		}
		if _, ok := dates.EventEnd(l.start, l.end); !ok && l.end != "" {
			fault := fmt.Errorf("the end %.40q is not a date or a time, so it is shown without one", l.end)
			b.Problems = append(b.Problems, problem.Errorf("event", "event %.80q: %w", l.name, fault))
		}
		e.Source.Feed = b.Feed
		b.Entries = append(b.Entries, e)
	}
	b.Entries = identify(b.Entries, b.Feed.Link())
	return b
}

func clip(s string) string {
	if len(s) <= maxLine {
		return s
	}
	return fmt.Sprintf("%.*s", maxLine, s)
}

func (l listing) entry(base, lang string) (*atomstore.Entry, error) {
	// The Events Calendar writes whole days from their first second to their last.
	firstDay, from, _ := strings.Cut(l.start, "T")
	lastDay, to, _ := strings.Cut(l.end, "T")
	if strings.HasPrefix(from, "00:00") && strings.HasPrefix(to, "23:59") {
		l.start, l.end = firstDay, lastDay
	}
	name, ok := calendar.CutCancelled(l.name)
	ev := &atomstore.Event{Location: l.location, Cancelled: l.cancelled || ok}
	if l.start == "" {
		return nil, errors.New("no start")
	}
	if ev.Start, ok = dates.EventTime(l.start); !ok || ev.Start.IsZero() {
		return nil, fmt.Errorf("the start %.40q is not a date or a time", l.start)
	}
	ev.End, _ = dates.EventEnd(l.start, l.end)
	e := &atomstore.Entry{
		Title: atomstore.Text{HTML: html.EscapeString(name), Lang: lang, Base: base},
		Event: ev, Marks: atomstore.CalendarOnly,
	}
	if l.content != "" {
		e.Content = atomstore.Text{HTML: l.content, Lang: lang, Base: base}
	}
	if link := sanitize.URL(l.url, base); link != "" {
		e.Links = []atomstore.Link{{Rel: "alternate", Href: link}}
	}
	if l.organizer != "" {
		e.Authors = []atomstore.Person{{Name: l.organizer}}
	}
	for _, term := range l.categories {
		e.Categories = append(e.Categories, atomstore.Category{Term: term})
	}
	return e, nil
}

// identify names each event by its start and its own address, or else its title. The start is
// part of it because a group reuses one address for each month's meeting. Events that
// share both are told apart by title and place, and one that is listed twice is kept once.
func identify(entries []*atomstore.Entry, pageLink string) []*atomstore.Entry {
	type key struct{ start, name string }
	type detail struct{ title, location string }
	keyOf := func(e *atomstore.Entry) (key, detail) {
		k := key{e.Event.Start.Wall.Format("20060102T150405"), e.Link()}
		if k.name == "" || k.name == pageLink {
			k.name = e.Title.HTML
		}
		return k, detail{e.Title.HTML, e.Event.Location}
	}
	first, shared := map[key]detail{}, map[key]bool{}
	for _, e := range entries {
		k, d := keyOf(e)
		if other, ok := first[k]; !ok {
			first[k] = d
		} else if other != d {
			shared[k] = true
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(e *atomstore.Entry) bool {
		k, d := keyOf(e)
		if shared[k] {
			k.name += "\n" + d.title + "\n" + d.location
		}
		sum := sha256.Sum256([]byte(k.name))
		e.ID = "event-" + k.start + "-" + hex.EncodeToString(sum[:8])
		if e.Links == nil && pageLink != "" {
			e.Links = []atomstore.Link{{Rel: "alternate", Href: pageLink}}
		}
		twice := seen[e.ID]
		seen[e.ID] = true
		return twice
	})
}

// joinPlace joins the parts of an address, less those that an earlier part already says.
func joinPlace(parts []string) string {
	var place string
	for _, part := range parts {
		if part != "" && len(place) < maxLine && !strings.Contains(", "+place+",", ", "+part+",") {
			place = strings.TrimPrefix(place+", "+part, ", ")
		}
	}
	return clip(place)
}
