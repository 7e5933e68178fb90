package site

import (
	"cmp"
	"math"
	"slices"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// blogrollLength is about two screens of a sidebar.
const blogrollLength = 30

// members returns the sources of the front page, by name: those that the blogroll and the OPML list.
func (s *Site) members() []*catalog.Source {
	return slices.DeleteFunc(slices.Clone(s.front.Sources), func(source *catalog.Source) bool {
		return source.IsList || source.Outside || source.Retired
	})
}

// blogroll returns the members that have posted last, by name, and whether there are others.
func (s *Site) blogroll() (sources []*catalog.Source, more bool) {
	sources = s.members()
	if len(sources) <= blogrollLength {
		return sources, false
	}
	latest := func(source *catalog.Source) int64 {
		if len(source.Posts) == 0 {
			return math.MinInt64
		}
		return source.Posts[0].Order()
	}
	slices.SortStableFunc(sources, func(a, b *catalog.Source) int { return cmp.Compare(latest(b), latest(a)) })
	sources = sources[:blogrollLength]
	slices.SortFunc(sources, func(a, b *catalog.Source) int { return a.Rank - b.Rank })
	return sources, true
}

func (s *Site) blogrollDigest() (sum digest.Sum) {
	sources, more := s.blogroll()
	for _, source := range sources {
		sum = sum.Add(uint64(s.fullDigest(source)))
	}
	if more {
		sum = sum.Add(1)
	}
	return sum.Add(uint64(len(s.sources)))
}

func (r *rendering) Blogroll() view.Blogroll {
	r.use(blogrollFact)
	sources, more := r.blogroll()
	v := view.Blogroll{More: more, Total: len(r.sources)}
	for _, source := range sources {
		v.Sources = append(v.Sources, r.fullSource(source))
	}
	return v
}
