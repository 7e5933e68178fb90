// Package site lays a planet out as routes. A route is a path, a digest of what the file there
// is made from, and the way to render it. The static build writes every route whose digest has
// changed, and the server renders one.
package site

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/internal/version"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/announce"
	"github.com/vesper-planet/vesper/splice/internal/datefmt"
	"github.com/vesper-planet/vesper/splice/internal/search"
	"github.com/vesper-planet/vesper/splice/internal/theme"
	"github.com/vesper-planet/vesper/splice/internal/venus"
	"github.com/vesper-planet/vesper/splice/internal/view"
	"github.com/vesper-planet/vesper/splice/options"
)

// Options are the planet's, and what it has published before.
type Options struct {
	options.Site

	Announce announce.Options `json:"-"`
	Venus    *venus.Layout    `json:"-"`
	// KeptFeeds are those, by path, that Venus's templates have published and no longer write.
	KeptFeeds map[string]published.Feed
	// Published is what earlier builds have made public.
	Published published.Record `json:"-"`
	// Shelf holds the unfinished work on the search index.
	Shelf *search.Shelf `json:"-"`
}

// sum returns the digest of the options whose change renders every page anew. It leaves out those
// that reach a page only through the catalog or the theme, which have digests of their own.
func (o Options) sum() digest.Sum {
	o.Hide, o.Corrections, o.Editions = nil, nil, nil
	o.OutputDir, o.ThemeDir, o.Logo = "", "", ""
	return digest.Of(o)
}

// A Site is a planet, or one of its editions, at one moment. It is safe for concurrent use.
type Site struct {
	// Routes are in no order. No two have the same path.
	Routes []*Route

	options Options
	catalog *catalog.Catalog
	// front is what the river, the feeds, the blogroll, the archive, the tags and the search show: the main edition, or else the catalog.
	front  *catalog.Catalog
	theme  *theme.Theme
	now    time.Time
	planet view.Planet
	digest digest.Sum
	byPath map[string]*Route // by the path below the folder

	edition  string  // its name
	label    string  // its name in the header
	folder   string  // "" for the planet, and "NAME/" for an edition
	top      *Site   // the planet
	editions []*Site // of the planet, itself first
	// whole is the edition with every post. Only a planet whose main edition leaves some out has one.
	whole *Site
	weeks map[string][]published.Week // the planet's

	sources  []*catalog.Source // those that are shown: all but reading lists
	looks    []*look           // by rank
	months   []month
	tags     tagSet
	authors  []authorSet // by rank
	calendar *calendar   // nil without events
	pictures *pictureSet // the planet's; nil in an edition, and without copy_images
	facts    [factCount]func() digest.Sum
	entries  *entryCache
	// lineMemos are by rank, for the lists one folder down, where all of them are.
	lineMemos    func() []view.Memo
	latestByRoot sync.Map // a page's Root to its *latestPosts
}

// A Route is one file of the site.
type Route struct {
	Path string
	// Extra marks a file that nobody asked for. It never replaces one that Vesper did not write.
	Extra bool

	site   *Site
	digest digest.Sum
	render func(*rendering) ([]byte, error)
	// standsAlone says that digest has all that the file depends on, whatever the options and the theme.
	standsAlone bool
	// items are the entries that the file shows. Digest adds them to digest, on whichever core asks.
	items []*catalog.Item
	// month is the start and end of a calendar page.
	month [2]time.Time
}

// New lays out the site. It renders nothing, and reads no entry but events, if those have changed.
func New(c *catalog.Catalog, t *theme.Theme, o Options, now time.Time) (*Site, error) {
	o.Shelf.Turn()
	editions := planEditions(c, t, o, now)
	planet := editions[0]
	if err := planet.findCopies(); err != nil {
		return nil, err
	}
	for _, s := range editions {
		s.describe()
	}
	planet.addPlanet()
	for _, s := range editions[1:] {
		s.addPages()
		if err := planet.adopt(s); err != nil {
			return nil, err
		}
	}
	return planet, nil
}

// describe works out what all routes share.
func (s *Site) describe() {
	o := &s.options
	s.describeSources()
	s.describePlanet()
	s.digest = o.sum().Add(s.theme.Fingerprint()).Add(uint64(digest.Of(s.planet))).Add(uint64(digest.Of(s.editionLinks("")))).
		Text(Program(), o.Announce.Service, o.Announce.Planet)
	var wg sync.WaitGroup
	wg.Go(s.planAuthors)
	s.tags, s.months = s.tagsWithPages(), byMonth(s.front.Posts, o.Timezone)
	s.lineMemos = sync.OnceValue(func() []view.Memo { return make([]view.Memo, min(len(s.catalog.Posts), maxLineMemos)) })
	s.planCalendar()
	wg.Wait()
	s.defineFacts()
}

// addPlanet adds the routes outside the editions' folders.
func (s *Site) addPlanet() {
	s.addVenus()
	s.addRegistry()
	if !s.themed() {
		return
	}
	asked := len(s.Routes)
	s.addPages()
	s.addKeptFeeds()
	s.addIcons()
	s.markExtras(s.Routes[asked:])
	s.addNotFound()
}

// addPages adds the routes that the planet and each edition have.
func (s *Site) addPages() {
	s.addSearch() // first, so that a build has let go of its memory before the lists fill their memos
	archive := s.archiveLists()
	older := s.addRiver(archive)
	s.addFeeds()
	s.addArchives(archive)
	s.addSourcePages()
	s.addAuthorPages()
	s.addTagPages()
	s.addList(older)
	s.addStatus()
	s.addCalendar()
	s.addPostPages()
	s.addThemeFiles()
	s.addEmbeds()
	s.addWeekly()
}

// add adds a route, unless its path has one.
func (s *Site) add(path string, sum digest.Sum, render func(*rendering) ([]byte, error)) *Route {
	r := &Route{Path: s.folder + path, site: s, digest: sum, render: render}
	if s.byPath[path] == nil {
		s.byPath[path], s.Routes = r, append(s.Routes, r)
	}
	return r
}

// addPage adds a route that a template of the theme renders.
func (s *Site) addPage(path, template, kind string, sum digest.Sum, fill func(*rendering, *view.Page)) *Route {
	return s.add(path, sum.Text(template), func(r *rendering) ([]byte, error) { return r.page(template, kind, fill) })
}

func (r *rendering) page(template, kind string, fill func(*rendering, *view.Page)) ([]byte, error) {
	page := &view.Page{Kind: kind, Path: r.path, Root: r.root, Planet: &r.planet, Editions: r.editionLinks(r.root), Site: r}
	page.Whole = r.inWhole(kind)
	// A Source is shared between pages, so it cannot tell which of them asks.
	if r.theme.AsksForLastPost(template) {
		r.use(lastPostsFact)
	}
	fill(r, page)
	var b bytes.Buffer
	err := r.theme.Render(&b, template, page)
	return b.Bytes(), err
}

// Route returns the route of a path, or nil.
func (s *Site) Route(path string) *Route { return s.byPath[path] }

// Render returns the content of a route, and the facts that went into it.
func (s *Site) Render(route *Route) ([]byte, Facts, error) {
	r := route.site.newRendering(strings.TrimPrefix(route.Path, route.site.folder))
	data, err := route.render(r)
	if err != nil {
		return nil, 0, fmt.Errorf("rendering %s: %w", route.Path, err)
	}
	return data, r.used, nil
}

// Digest sums up all that a route's content depends on, given the facts that it used when it
// was last rendered. While the digest is the same, so is the content.
func (s *Site) Digest(route *Route, used Facts) uint64 {
	if route.standsAlone {
		return uint64(route.digest.Text(Program()))
	}
	sum := route.site.digest.Add(uint64(route.digest)).Add(uint64(route.site.sum(route.items)))
	for fact, digest := range route.site.facts {
		if used&(1<<fact) != 0 {
			sum = sum.Add(uint64(digest()))
		}
	}
	if s.outOfHours(used) {
		sum = sum.Add(1)
	}
	return uint64(sum)
}

// PagesOf returns the paths of the pages that show an item.
func (s *Site) PagesOf(it *catalog.Item) []string {
	var paths []string
	same := func(other *catalog.Item) bool { return other.Row == it.Row }
	for _, r := range s.Routes {
		inMonth := !r.month[0].IsZero() && slices.ContainsFunc(r.site.catalog.Events, same) && r.site.showsIn(r, it)
		if !strings.HasSuffix(r.Path, ".js") && slices.ContainsFunc(r.items, same) || inMonth {
			paths = append(paths, r.Path)
		}
	}
	return paths
}

// URL returns the public address of a path, or "" if the planet has no link.
func (s *Site) URL(path string) string {
	folder := address.Folder(s.options.Link)
	if folder == "" {
		return ""
	}
	return folder + s.locate(path)
}

func (s *Site) describePlanet() {
	o := &s.options
	hosts := o.EmbedHosts
	if hosts == nil {
		hosts = sanitize.DefaultEmbedHosts()
	}
	var frames []string
	for _, host := range hosts {
		frames = append(frames, "https://"+host, "https://*."+host)
	}
	// A post can name no style sheet or font, and may show a picture from any host.
	assets := strings.Join(append([]string{"'self'"}, o.AssetHosts...), " ")
	s.planet = view.Planet{
		Name: o.Name, Link: o.Link, Description: o.Description,
		OwnerName: o.OwnerName, OwnerEmail: o.OwnerEmail,
		Timezone: o.Timezone.String(),
		CSP: "default-src 'none'; script-src 'self'; style-src " + assets + "; font-src " + assets + "; img-src 'self' http: https: data:; " +
			"media-src 'self' http: https:; frame-src " + cmp.Or(strings.Join(frames, " "), "'none'") + "; base-uri 'none'; form-action 'self'",
		Generator:   "Vesper",
		HasCalendar: slices.ContainsFunc(s.sources, hasCalendar) || s.keepsCalendar(),
		HasRegistry: o.PublishRegistry != "" && s == s.top,
		HasDigest:   o.WeeklyDigest,
		Options:     o.Options,
	}
	s.planet.HasPosts = len(s.catalog.Posts) > 0 || !s.planet.HasCalendar
	s.planet.Lang, s.planet.Dir = datefmt.Language(o.Locales)
}

// Program tells one build of Vesper from another, since each may render differently.
var Program = sync.OnceValue(func() string {
	name := version.Number() + version.Commit()
	if path, err := os.Executable(); err == nil {
		if info, err := os.Stat(path); err == nil {
			name += fmt.Sprint(info.Size())
		}
	}
	return name
})

func (s *Site) addThemeFiles() {
	for _, asset := range s.theme.Assets() {
		s.add(asset.Path, 0, func(*rendering) ([]byte, error) { return asset.Data, nil })
	}
}
