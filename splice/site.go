package splice

import (
	"io/fs"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// A Site is a planet at one moment. Its files are rendered when they are asked for.
// It is safe for concurrent use.
type Site struct {
	catalog *catalog.Catalog
	routes  *site.Site
	// templates is what Venus's templates had published before.
	templates *published.Templates
}

// A File is one rendering of a site's file. It does not keep the site in memory.
type File struct {
	Data []byte

	path   string
	facts  site.Facts
	digest uint64
}

// Render renders the file at a path, such as "index.html". If the site has none there, the error
// is fs.ErrNotExist.
func (s *Site) Render(path string) (*File, error) {
	route := s.routes.Route(path)
	if route == nil {
		return nil, fs.ErrNotExist
	}
	data, facts, err := s.routes.Render(route)
	if err != nil {
		return nil, err
	}
	return &File{Data: data, path: path, facts: facts, digest: s.routes.Digest(route, facts)}, nil
}

// Has reports whether the site has a file at a path.
func (s *Site) Has(path string) bool { return s.routes.Route(path) != nil }

// SameIn reports, without rendering, whether another site has the same bytes at the file's path.
func (f *File) SameIn(other *Site) bool {
	route := other.routes.Route(f.path)
	return route != nil && other.routes.Digest(route, f.facts) == f.digest
}

// NotFound renders the theme's page for a path that has no file.
func (s *Site) NotFound(path string) ([]byte, error) { return s.routes.NotFound(path) }

// URL returns the public address of a path, or "" if the planet has no link.
func (s *Site) URL(path string) string { return s.routes.URL(path) }

// PagesOf returns the paths of the pages that show an entry, the most prominent first.
func (s *Site) PagesOf(source string, key atomstore.EntryKey) []string {
	for _, src := range s.catalog.Sources {
		for i := range src.Items {
			if src.Address == source && src.Items[i].Key == key {
				return s.routes.PagesOf(&src.Items[i])
			}
		}
	}
	return nil
}
