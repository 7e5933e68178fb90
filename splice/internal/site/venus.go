package site

import (
	"cmp"
	"html"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
	"github.com/vesper-planet/vesper/splice/internal/htmltmpl"
	"github.com/vesper-planet/vesper/splice/internal/venus"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// bareNotFound is for a site that has none of the theme's pages or styles.
const bareNotFound = "<!doctype html>\n<html lang=\"en\">\n<title>Not found</title>\n<h1>Not found</h1>\n</html>\n"

// themed reports whether the site has the theme's pages. Venus's templates cannot show a calendar,
// an edition or a post of the planet's own, and the pages that can link to all the others.
func (s *Site) themed() bool {
	return !s.options.Venus.Alone || s.planet.HasCalendar || len(s.top.editions) > 1 ||
		slices.ContainsFunc(s.sources, func(source *catalog.Source) bool { return source.Authoritative })
}

// addVenus adds the outputs of template_files, and the bill of materials. They come first, and so
// win over the theme's files of the same paths.
func (s *Site) addVenus() {
	layout, themed := s.options.Venus, s.themed()
	sources := sync.OnceValue(s.venusSources)
	for _, t := range layout.Templates {
		items, pins := s.itemsFor(t), 0
		if isPage(t.Output) && strings.HasPrefix(t.Output, "index.") {
			items, pins = s.pinnedFirst(items)
		}
		sum := t.Digest.Add(uint64(s.sum(items))).Add(uint64(pins)).Add(uint64(sources())).Add(uint64(layout.Digest()))
		if themed { // posts without a link then have a page
			sum = sum.Add(1)
		}
		if isPage(t.Output) {
			sum = sum.Add(s.addPictures(items))
		}
		for _, path := range t.Outputs() {
			route := s.add(path, sum, func(r *rendering) ([]byte, error) {
				r.path, r.root = t.Output, ""
				page, err := r.runTemplate(t, items, pins)
				if err != nil {
					return nil, err
				}
				return t.Finish(page, path)
			})
			if !t.IsStock() && path == t.Output {
				route.items = items
			}
		}
	}
	settings := make([]catalog.Settings, len(s.sources))
	for i, source := range s.sources {
		settings[i] = source.Settings
	}
	for _, m := range layout.Materials(settings, themed) {
		s.add(m.Path, m.Digest(), func(*rendering) ([]byte, error) { return os.ReadFile(m.File) })
	}
}

func (s *Site) itemsFor(t *venus.Template) []*catalog.Item {
	items, days := t.Limits()
	pages, _ := s.front.Pages(1, items, days)
	return pages[0]
}

func (s *Site) venusSources() (sum digest.Sum) {
	for _, source := range s.sources {
		sum = sum.Add(uint64(venus.SourceDigest(source)))
	}
	return sum
}

func (r *rendering) runTemplate(t *venus.Template, items []*catalog.Item, pins int) ([]byte, error) {
	switch {
	case t.IsThemePage():
		return r.page(t.Output, "river", func(r *rendering, p *view.Page) { p.Days = r.days(items, pins) })
	case t.IsStock():
		return r.stockFeed(t.StockFormat(), items), nil
	}
	return t.Execute(r.venusInput(items))
}

func (r *rendering) stockFeed(format published.Format, items []*catalog.Item) []byte {
	o := &r.options
	switch format {
	case venus.OPML:
		return feeds.OPML(o.Name, o.OwnerName, r.sources)
	case venus.FOAF:
		return feeds.FOAF(o.Name, r.URL(""), r.sources)
	case venus.RSS1:
		return feeds.RSS1(credited(r.feed(r.path, items)))
	case venus.RSS2:
		return feeds.RSS(credited(r.feed(r.path, items)))
	}
	return feeds.Atom(r.feed(r.path, items))
}

// addKeptFeeds adds the feeds that Venus's templates once published, where the theme has none.
func (s *Site) addKeptFeeds() {
	if len(s.options.KeptFeeds) == 0 {
		return
	}
	items, sum := s.itemsFor(s.options.Venus.For("")), s.venusDigest()
	for path, f := range s.options.KeptFeeds {
		s.add(path, sum, func(r *rendering) ([]byte, error) { return r.stockFeed(f.Format, items), nil })
	}
}

// credited puts the source's name before each title, as Venus's RSS feeds did. Some readers take
// a post with another title for a new one.
func credited(f *feeds.Feed) *feeds.Feed {
	for _, e := range f.Entries {
		e.Title.HTML = strings.TrimSuffix(html.EscapeString(e.Source.Name)+": "+e.Title.HTML, ": ")
	}
	return f
}

func (r *rendering) venusInput(items []*catalog.Item) *venus.Input {
	o := &r.options
	in := &venus.Input{
		Name: o.Name, Link: o.Link, OwnerName: o.OwnerName, OwnerEmail: o.OwnerEmail, Hub: o.Hub,
		Zone: o.Timezone, Locales: o.Locales,
		Path: r.path, Folder: r.URL(""), Sources: r.sources, Now: r.Now, Publish: publicMessage,
	}
	ids := map[string]bool{}
	for it, stored := range r.entriesOnPage(items) {
		if it.Marks.Has(atomstore.Stub) {
			continue
		}
		e := *stored
		if isPage(r.path) {
			r.forVenusPage(it, &e)
		}
		if ids[e.ID] { // readers would show only one of the two
			e.ID = feeds.ScopedID(it.Source.Key, e.ID)
		}
		if page := pagePath(it); e.Link() == "" && r.top.byPath[page] != nil {
			e.Links = append([]atomstore.Link{{Rel: "alternate", Href: cmp.Or(r.URL(page), r.link(page))}}, e.Links...)
		}
		ids[e.ID], in.Posts = true, append(in.Posts, venus.Post{Entry: &e, From: it.Source})
	}
	return in
}

// venusDigest sums up what Venus gives a page that template_files does not name.
func (s *Site) venusDigest() digest.Sum {
	layout := s.options.Venus
	items := s.itemsFor(layout.For(""))
	return s.sum(items).Add(s.copiesDigest(items)).Add(uint64(s.venusSources())).Add(uint64(layout.Digest()))
}

func (r *rendering) Venus() (htmltmpl.Vars, error) {
	if r.venus == nil {
		r.use(venusFact)
		t := r.options.Venus.For(r.path)
		r.venus = t.Vars(r.venusInput(r.itemsFor(t)))
	}
	return r.venus, nil
}

// VenusDocument returns the Atom feed that a stylesheet with no section gets.
func (s *Site) VenusDocument() ([]byte, error) {
	t := s.options.Venus.For("")
	return t.Document(s.newRendering("").venusInput(s.itemsFor(t)))
}
