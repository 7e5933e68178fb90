package site

import (
	"cmp"
	"fmt"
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
// main edition has no folder. It narrows only the planet's front, since the archives, sources and
// tags there must keep their addresses, and are the only place for a post that is in no edition.
func planEditions(c *catalog.Catalog, t *theme.Theme, o Options, now time.Time) []*Site {
	entries := new(entryCache)
	plan := func(e edition.Edition) *Site {
		s := &Site{edition: e.Name, options: o, theme: t, now: now.In(o.Zone), byPath: map[string]*Route{}, entries: entries}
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
	for _, s := range sites {
		s.top = planet
	}
	return sites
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
