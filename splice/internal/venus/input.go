package venus

import (
	"cmp"
	"html"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/datefmt"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
)

// Input is what a template is given.
type Input struct {
	Name, Link, OwnerName, OwnerEmail, Hub string
	Zone                                   *time.Location
	Locales                                []string

	// Path is the file being written, and Folder the address of the site, with its final slash.
	Path, Folder string
	// Sources are by name, and Posts newest first.
	Sources []*catalog.Source
	Posts   []Post
	// Now is called only by a template that shows the time of the build.
	Now func() time.Time
	// Publish takes out of a source's message what is for the operator alone.
	Publish func(message string, source *catalog.Source) string
}

// A Post is an entry, with its place, and the subscription that it came from.
type Post struct {
	*atomstore.Entry
	From *catalog.Source
}

// formatter returns a function that writes a time on the planet's clock, and nothing for none.
func (in *Input) formatter(layout string) func(time.Time) string {
	format := datefmt.New(layout, in.Locales)
	return func(t time.Time) string {
		if t.IsZero() {
			return ""
		}
		return format(t.In(in.Zone))
	}
}

// feed returns the address and the kind of the planet's main feed: the first that is written.
func (t *Template) feed(in *Input) (link, kind string) {
	name := "atom.xml"
	if i := slices.IndexFunc(t.layout.Templates, func(t *Template) bool {
		return strings.Contains(t.Output, "atom") || strings.Contains(t.Output, "rss")
	}); i >= 0 {
		name = t.layout.Templates[i].Output
	} else if t.layout.Alone && t.Options["feed"] == "" {
		return "", ""
	}
	if kind = "atom"; strings.Contains(cmp.Or(t.Options["feed"], name), "rss") {
		kind = "rss"
	}
	return cmp.Or(t.Options["feed"], in.Folder+name), cmp.Or(t.Options["feedtype"], kind)
}

// SourceDigest sums up all that a template can see of a source.
func SourceDigest(s *catalog.Source) digest.Sum {
	return digest.Of(s.State.Feed).Add(uint64(digest.Of(s.Options))).Add(uint64(s.LastPost.Unix())).
		Text(s.Name, s.Link, s.Address, feeds.Address(s), message(s), string(s.State.Kind), sourceID(s))
}

func sourceID(s *catalog.Source) string {
	if id := cmp.Or(s.State.Feed.ID, s.State.Feed.Link(), feeds.Address(s)); s.Publishable(id) != "" {
		return id
	}
	return "urn:vesper:" + string(s.Key)
}

// message is a source's trouble. Templates grey out a source that has one, so it leaves out
// the lesser notes of the status page.
func message(s *catalog.Source) string {
	if i := s.Trouble.Find("inactive"); i >= 0 {
		return s.Trouble[i].Text
	}
	return s.State.Error
}

func first[T any](list []T) (item T) {
	if len(list) > 0 {
		return list[0]
	}
	return item
}

// Check runs each template on a made-up planet, and returns what fails.
func (l *Layout) Check() []error {
	p, date := l.spec, time.Date(2025, 6, 15, 12, 0, 0, 0, time.UTC)
	text := atomstore.Text{HTML: html.EscapeString("Salt & pepper")}
	links := []atomstore.Link{{Rel: "alternate", Href: "https://example.org/"}}
	source := &catalog.Source{Settings: catalog.Settings{Address: "https://example.org/feed", Name: "Sample", Link: links[0].Href}, LastPost: date}
	entry := &atomstore.Entry{ID: links[0].Href, Title: text, Content: text, Links: links, Place: date}
	var faults []error
	for _, t := range l.Templates {
		if t.kind != tmpl && t.kind != xslt {
			continue
		}
		_, err := t.Execute(&Input{
			Name: p.Name, Link: p.Link, Zone: time.UTC, Path: t.Output,
			Sources: []*catalog.Source{source}, Posts: []Post{{entry, source}},
			Now:     func() time.Time { return date },
			Publish: func(message string, _ *catalog.Source) string { return message },
		})
		if err != nil {
			faults = append(faults, err)
		}
	}
	return faults
}
