package splice

import (
	"io/fs"

	"github.com/vesper-planet/vesper/atomstore"
)

// File renders the file at a path, such as "index.html". If the site has none there, the error
// is fs.ErrNotExist.
func (s *Site) File(path string) ([]byte, error) {
	data, _, err := s.Render(path)
	return data, err
}

// Render is File for a cache. The function that it returns says cheaply whether a later
// site has the same bytes at that path. It does not keep s in memory.
func (s *Site) Render(path string) (data []byte, sameIn func(*Site) bool, err error) {
	route := s.routes.Route(path)
	if route == nil {
		return nil, nil, fs.ErrNotExist
	}
	data, facts, err := s.routes.Render(route)
	if err != nil {
		return nil, nil, err
	}
	digest := s.routes.Digest(route, facts)
	return data, func(later *Site) bool {
		route := later.routes.Route(path)
		return route != nil && later.routes.Digest(route, facts) == digest
	}, nil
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
