package site

import (
	"html/template"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/pictures"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

const picturesFolder = "pictures/"

// addPictures adds the copies that the shown posts have. A copy's name stands for its bytes.
func (s *Site) addPictures() {
	for _, it := range s.catalog.Posts {
		for _, p := range it.Copies() {
			s.add(picturesFolder+p.File, 0, func(*rendering) ([]byte, error) { return s.catalog.ReadCopy(p.File) })
		}
	}
}

// copiesDigest changes when one of an item's pictures is copied or lost.
func copiesDigest(it *catalog.Item) uint64 {
	var sum digest.Sum
	for _, p := range it.Copies() {
		sum = sum.Add(uint64(p.Address)).Text(p.File)
	}
	return uint64(sum)
}

// useCopies has a post show the copies of its pictures.
func (r *rendering) useCopies(it *catalog.Item, post *view.Post) {
	copied := it.Copies()
	if len(copied) == 0 {
		return
	}
	copyOf := func(address string) (pictures.Copy, bool) {
		wanted := copies.AddressOf(address)
		for _, p := range copied {
			if p.Address == wanted {
				return pictures.Copy{Link: r.link(picturesFolder + p.File), Width: p.Width, Height: p.Height}, true
			}
		}
		return pictures.Copy{}, false
	}
	post.Content = template.HTML(pictures.Replace(string(post.Content), copyOf))
	post.Excerpter = excerptWithCopies{post.Excerpter, copyOf}
	for i := range post.Enclosures {
		e := &post.Enclosures[i]
		if c, ok := copyOf(e.Link); ok {
			e.Link = c.Link
		}
	}
}

type excerptWithCopies struct {
	view.Excerpter
	copyOf func(string) (pictures.Copy, bool)
}

func (x excerptWithCopies) Excerpt() template.HTML {
	return template.HTML(pictures.Replace(string(x.Excerpter.Excerpt()), x.copyOf))
}
