package site

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/selection/edition"
	"github.com/vesper-planet/vesper/splice/internal/theme"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// planEditions returns the planet and then its editions, with no routes yet.
//
// An edition is laid out as the planet is, below its folder, so that any theme can render it. The
// main edition has no folder. It narrows the planet's front, archive, tags and search. The whole
// planet then becomes an edition, since it is the only place for a post that is in no other.
func planEditions(c *catalog.Catalog, t *theme.Theme, o Options, now time.Time) []*Site {
	entries := new(entryCache)
	plan := func(e edition.Edition) *Site {
		s := &Site{edition: e.Name, options: o, theme: t, now: now.In(o.Timezone), byPath: map[string]*Route{}, entries: entries}
		s.front = c.Edition(e.Name)
		s.options.Name, s.options.Description = cmp.Or(e.Title, o.Name), cmp.Or(e.Description, o.Description)
		if e.Locales != nil {
			s.options.Locales, s.theme = e.Locales, t.In(e.Locales)
		}
		return s
	}
	main := edition.Edition{Name: edition.Main}
	sites := []*Site{nil}
	for _, e := range c.Editions() {
		if e.Is(edition.Main) {
			main = e
			continue
		}
		s := plan(e)
		s.catalog, s.folder, s.label = s.front, e.Name+"/", cmp.Or(e.Title, e.Name)
		s.options.Name = cmp.Or(e.Title, o.Name+": "+e.Name)
		sites = append(sites, s)
	}
	planet := plan(main)
	planet.catalog, planet.label, planet.editions, sites[0] = c, planet.options.Name, sites, planet
	if planet.front != c {
		whole := plan(edition.Edition{Name: wholeName(c)})
		whole.front, whole.catalog, whole.folder, whole.label = c, c, whole.edition+"/", t.Word("whole_planet")
		sites = append(sites, whole)
		planet.whole, planet.editions = whole, sites
	}
	for _, s := range sites {
		s.top = planet
	}
	return sites
}

// wholeName returns a folder for the whole planet that no edition has taken.
func wholeName(c *catalog.Catalog) string {
	name := "all"
	for n := 2; slices.ContainsFunc(c.Editions(), func(e edition.Edition) bool { return e.Is(name) }); n++ {
		name = fmt.Sprint("all-", n)
	}
	return name
}

// wholeLink returns the way from a page of the main edition to a path in the whole planet, or "" on any other page.
func (r *rendering) wholeLink(path string) string {
	if r.whole == nil {
		return ""
	}
	return r.root + r.whole.folder + path
}

// inWhole is wholeLink for the kinds of page of which there is one. A list sets its own.
func (r *rendering) inWhole(kind string) string {
	if kind == "archives" || kind == "search" {
		return r.wholeLink(r.path)
	}
	return ""
}

// adopt makes an edition's routes the planet's.
func (s *Site) adopt(e *Site) error {
	for _, r := range e.Routes {
		if clash := cmp.Or(s.byPath[r.Path], s.byPath[e.edition]); clash != nil {
			return fmt.Errorf("[edition:%s]: the name clashes with the site's own %s", e.edition, clash.Path)
		}
		s.byPath[r.Path] = r
	}
	s.Routes = append(s.Routes, e.Routes...)
	return nil
}

// editionAt returns the edition in whose folder a path lies, or else the planet.
func (s *Site) editionAt(path string) *Site {
	for _, e := range s.editions[1:] {
		if strings.HasPrefix(path, e.folder) {
			return e
		}
	}
	return s
}

// borrows reports whether a path leads out of an edition. What an edition has no route for is the
// planet's: a post's own page, its record, a face.
func (s *Site) borrows(path string) bool {
	if s == s.top || path == "" {
		return false
	}
	file, _, _ := strings.Cut(path, "#")
	return s.byPath[file] == nil
}

// locate returns a path as seen from the top of the planet.
func (s *Site) locate(path string) string {
	if s.borrows(path) {
		return path
	}
	return s.folder + path
}

// reach returns a path as seen from this site's folder.
func (s *Site) reach(path string) string {
	if s.borrows(path) {
		return "../" + path
	}
	return path
}

// editionLinks returns the front pages, as seen from a page with this root. A planet without editions has none.
func (s *Site) editionLinks(root string) []view.Edition {
	if len(s.top.editions) == 1 {
		return nil
	}
	if s != s.top {
		root += "../"
	}
	links := make([]view.Edition, len(s.top.editions))
	for i, e := range s.top.editions {
		links[i] = view.Edition{Name: e.label, Page: root + e.folder + "index.html", Current: e == s}
		links[i].Lang = e.theme.Language()
	}
	return links
}
