package site

import (
	"cmp"
	"html/template"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/pictures"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/splice/internal/display"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

const picturesFolder = "pictures/"

// A pictureSet is the copies that the site serves: those of the posts that a page shows in full.
// The others wait in the store. Feeds keep the authors' addresses, which stay when a copy leaves.
type pictureSet struct {
	finder *copies.Finder
	ofPost map[copies.PostID][]copies.Picture
}

func (s *Site) findCopies() (err error) {
	if slices.ContainsFunc(s.catalog.Sources, func(source *catalog.Source) bool { return source.CopyImages }) {
		s.pictures = &pictureSet{ofPost: map[copies.PostID][]copies.Picture{}}
		s.pictures.finder, err = s.catalog.FindCopies()
	}
	return err
}

// addPictures adds the copies of the items that a page shows in full, and returns their digest.
// A copy's name stands for its bytes.
func (s *Site) addPictures(items []*catalog.Item) uint64 {
	top := s.top
	for _, it := range items {
		if !it.Source.CopyImages || !it.Source.ShowsAll() {
			continue
		}
		id := copies.IDOf(it.Source.Key, it.Key)
		if _, added := top.pictures.ofPost[id]; added {
			continue
		}
		top.pictures.ofPost[id] = top.ofShownVersion(it, top.pictures.finder.Copies(id))
		for _, p := range top.pictures.ofPost[id] {
			top.add(picturesFolder+p.File, 0, func(*rendering) ([]byte, error) { return top.catalog.ReadCopy(p.File) })
		}
	}
	return s.copiesDigest(items)
}

// ofShownVersion leaves out the copies that only an item's other versions have.
func (s *Site) ofShownVersion(it *catalog.Item, copied []copies.Picture) []copies.Picture {
	if !it.WasReplaced || len(copied) == 0 {
		return copied
	}
	shown := map[copies.Address]bool{}
	if e := s.catalog.Read(it); e != nil {
		for _, address := range pictures.Of(e, math.MaxInt) {
			shown[copies.AddressOf(address)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(copied), func(p copies.Picture) bool { return !shown[p.Address] })
}

func (s *Site) copiesOf(it *catalog.Item) []copies.Picture {
	if !it.Source.CopyImages {
		return nil
	}
	return s.top.pictures.ofPost[copies.IDOf(it.Source.Key, it.Key)]
}

func (s *Site) copiesDigest(items []*catalog.Item) uint64 {
	var sum digest.Sum
	for _, it := range items {
		for _, p := range s.copiesOf(it) {
			sum = sum.Add(uint64(it.Key)).Add(uint64(p.Address)).Text(string(it.Source.Key), p.File)
		}
	}
	return uint64(sum)
}

// copyFinder returns the way from a picture's address to its copy, or nil if the item shows its pictures from their hosts.
func (r *rendering) copyFinder(it *catalog.Item) func(address string) (pictures.Copy, bool) {
	if !it.Source.CopyImages {
		return nil
	}
	copied, stored := r.copiesOf(it), map[string]string{}
	if len(copied) > 0 && it.Source.HasKey() { // the page has the addresses without their keys
		if e := r.catalog.ReadShown(it); e != nil {
			for _, address := range pictures.Of(e, math.MaxInt) {
				stored[it.Source.WithoutKey(address)] = address
			}
		}
	}
	return func(address string) (pictures.Copy, bool) {
		wanted := copies.AddressOf(cmp.Or(stored[address], address))
		for _, p := range copied {
			if p.Address == wanted {
				return pictures.Copy{Link: r.link(picturesFolder + p.File), Width: p.Width, Height: p.Height}, true
			}
		}
		return pictures.Copy{}, false
	}
}

// withCopies has a theme's post show the copies of its pictures.
func (r *rendering) withCopies(it *catalog.Item, post *view.Post) *view.Post {
	copyOf := r.copyFinder(it)
	if copyOf == nil {
		return post
	}
	post.Content = template.HTML(pictures.Replace(string(post.Content), copyOf))
	post.Excerpter = excerptWithCopies{post.Excerpter, copyOf}
	for i := range post.Enclosures {
		e := &post.Enclosures[i]
		if c, ok := copyOf(e.Link); ok {
			e.Link = c.Link
		} else if e.Kind == "image" {
			e.Kind = "file" // which is a link
		}
	}
	return post
}

// forVenusPage prepares an entry for a Venus template that writes a page, as a theme's post is.
func (r *rendering) forVenusPage(it *catalog.Item, e *atomstore.Entry) {
	copyOf := r.copyFinder(it)
	for _, text := range []*atomstore.Text{&e.Content, &e.Summary, &e.Excerpt} {
		if text.HTML = display.Body(text.HTML); copyOf != nil {
			text.HTML = pictures.Replace(text.HTML, copyOf)
		}
	}
}

// isPage tells what a Venus template writes from a feed or a list.
func isPage(file string) bool {
	return slices.Contains([]string{".html", ".htm", ".xhtml", ".shtml", ".php"}, strings.ToLower(path.Ext(file)))
}

type excerptWithCopies struct {
	view.Excerpter
	copyOf func(string) (pictures.Copy, bool)
}

func (x excerptWithCopies) Excerpt() template.HTML {
	return template.HTML(pictures.Replace(string(x.Excerpter.Excerpt()), x.copyOf))
}
