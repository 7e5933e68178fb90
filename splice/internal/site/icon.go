package site

import (
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/copies"
)

// icon returns the picture that a source's feed names for itself: its address or, under copy_images,
// the path of its copy. Until there is a copy it has none, so that readers ask no other host for it.
func (s *Site) icon(source *catalog.Source) string {
	address := source.Publishable(copies.IconAddress(&source.State.Feed))
	if address == "" || !source.CopyImages {
		return address
	}
	for _, p := range s.top.pictures.finder.Copies(copies.IconOf(source.Key)) {
		if p.Address == copies.AddressOf(address) {
			return picturesFolder + p.File
		}
	}
	return ""
}

// addIcons adds the copies of the sources' icons.
func (s *Site) addIcons() {
	for _, source := range s.sources {
		if path := s.looks[source.Rank].source.Icon; path != "" && source.CopyImages {
			s.add(path, 0, func(*rendering) ([]byte, error) { return s.catalog.ReadCopy(path[len(picturesFolder):]) })
		}
	}
}
