package site

import (
	"slices"
	"sync"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// latest returns the posts of the feeds: those of the front page, with no regard to pins.
func (s *Site) latest() []*catalog.Item {
	pages, _ := s.front.Pages(1, s.options.ItemsPerPage, s.options.DaysPerPage)
	return pages[0]
}

func (s *Site) latestDigest() digest.Sum {
	items := s.latest()
	return s.sum(items).Add(s.copiesDigest(items))
}

// latestPosts are the same for all pages at one depth, and a layout may ask for them on thousands.
type latestPosts struct {
	once  sync.Once
	posts []*view.Post
	used  Facts
}

func (r *rendering) Posts() []*view.Post {
	found, _ := r.latestByRoot.LoadOrStore(r.root, new(latestPosts))
	latest := found.(*latestPosts)
	latest.once.Do(func() {
		shared := &rendering{Site: r.Site, root: r.root}
		for it, e := range r.entriesOnPage(r.latest()) {
			latest.posts = append(latest.posts, shared.withCopies(it, shared.post(it, e)))
		}
		latest.used = shared.used
	})
	r.use(latestFact)
	r.used |= latest.used
	return slices.Clip(latest.posts)
}

func (s *Site) lastPostsDigest() (sum digest.Sum) {
	for _, source := range s.sources {
		sum = sum.Add(uint64(s.looks[source.Rank].source.LastPost.Unix()))
	}
	return sum
}
