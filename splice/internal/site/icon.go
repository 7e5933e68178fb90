package site

import (
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/copies"
)

// icon returns the picture that a source's feed names for itself.
func (s *Site) icon(source *catalog.Source) string {
	return s.iconAt(source, source.Publishable(copies.IconAddress(&source.State.Feed)))
}

// face returns where a source's face is. As in Venus, a bare file name is one in images/.
func (s *Site) face(source *catalog.Source) string {
	switch remote := copies.FaceAddress(source.Face); {
	case source.CopyImages && remote != "" && address.Site(remote) != address.Site(s.options.Link):
		return s.iconAt(source, remote)
	case source.Face == "" || strings.Contains(source.Face, "/"):
		return source.Face
	}
	return "images/" + source.Face
}

// iconAt returns a picture's address or, under copy_images, the path of its copy. Until there is a
// copy it is "", so that readers ask no other host for it.
func (s *Site) iconAt(source *catalog.Source, at string) string {
	if at == "" || !source.CopyImages {
		return at
	}
	for _, p := range s.top.pictures.finder.Copies(copies.IconOf(source.Key)) {
		if p.Address == copies.AddressOf(at) {
			return picturesFolder + p.File
		}
	}
	return ""
}

// addIcons adds the copies of the sources' icons and faces.
func (s *Site) addIcons() {
	for _, source := range s.sources {
		look := &s.looks[source.Rank].source
		for _, path := range []string{look.Icon, look.Face} {
			if file, ok := strings.CutPrefix(path, picturesFolder); ok && source.CopyImages && path != source.Face {
				s.add(path, 0, func(*rendering) ([]byte, error) { return s.catalog.ReadCopy(file) })
			}
		}
	}
}
