package site

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/splice/internal/search"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// addSearch adds the search page and its index.
func (s *Site) addSearch() {
	segments, posts := s.addEventSearch(), s.front.Posts
	sources := s.searchedSources()
	for _, l := range search.Cut(len(posts), func(i int) int64 { return posts[i].Place().Unix() }) {
		packs := make([]digest.Sum, len(l.Packs))
		for i, p := range l.Packs {
			for _, it := range posts[p.From:p.To] {
				if packs[i] = packs[i].Add(it.Revision ^ uint64(sources[it.Source.Rank])); leadsToPage(it) {
					packs[i] = packs[i].Text(it.Source.PostPages) // which says whether an edition has the page itself
				}
			}
		}
		listing := s.addSegment(l, postDocuments{s}, packs)
		listing.First, listing.Last = s.date(posts[l.To-1]).Year(), s.date(posts[l.From]).Year()
		segments = append(segments, listing)
	}
	s.add(searchPath(search.ListName), digest.Of(segments), func(*rendering) ([]byte, error) { return search.List(segments) })
	choices := s.searchChoices()
	s.addPage("search.html", "search.html", "search", digest.Of(choices), func(_ *rendering, p *view.Page) { p.Search = choices })
}

// searchedSources returns, by rank, a digest of all that a source gives to its posts' documents. It is
// no more than that, since a source's posts are in every segment, and a change has all posts read again.
func (s *Site) searchedSources() []digest.Sum {
	sums := make([]digest.Sum, len(s.front.Sources))
	for i, source := range s.front.Sources {
		sums[i] = source.KeyDigest().Text(source.Name, groupID(source), source.Language, source.Show, s.options.Timezone.String())
	}
	return sums
}

func searchPath(name string) string { return "search/" + name + ".js" }

// addSegment adds a segment's files, given a digest of each pack's documents.
func (s *Site) addSegment(l search.Layout, documents search.Documents, packs []digest.Sum) search.Listing {
	whole := digest.Sum(l.Shards).Text(s.folder)
	for i, p := range l.Packs {
		packs[i] = packs[i].Add(uint64(p.Files))
		whole = whole.Add(uint64(packs[i])).Text(p.Name)
	}
	_, ofPosts := documents.(postDocuments)
	for file := range search.NewSegment(l, documents, s.options.Shelf.Work(whole)).Files {
		sum := whole
		if file.Pack >= 0 {
			sum = packs[file.Pack]
		}
		s.add(searchPath(file.Name), sum, func(*rendering) ([]byte, error) { return file.Render() }).standsAlone = ofPosts
	}
	return search.Listing{Name: l.Name, Version: search.Stamp(whole), Old: l.IsOld()}
}

func (s *Site) searchChoices() *view.Search {
	v := new(view.Search)
	for _, source := range s.sources {
		if len(s.front.Sources[source.Rank].Posts)+len(s.front.Sources[source.Rank].Events) > 0 {
			v.Sources = append(v.Sources, view.Choice{ID: groupID(source), Name: source.Name})
		}
	}
	for _, m := range s.months {
		if !m.start.IsZero() {
			v.Years = append(v.Years, m.start.Year())
		}
	}
	if c := s.calendar; c != nil {
		for _, month := range c.months[:len(c.months)-1] {
			v.Years = append(v.Years, month.Year())
		}
	}
	slices.Sort(v.Years)
	slices.Reverse(v.Years)
	v.Years = slices.Compact(v.Years)
	return v
}

// postDocuments are the posts that a site's search finds.
type postDocuments struct{ *Site }

func (s postDocuments) Len() int { return len(s.front.Posts) }

func (s postDocuments) Document(i int) *search.Document {
	it := s.front.Posts[i]
	e := s.catalog.ReadPublic(it) // not through the cache, which the pages need
	if e == nil {
		return nil
	}
	d := &search.Document{Text: it.Text(e), SourceIDs: []string{groupID(it.Source)}}
	d.Card = search.Card{Headline: cmp.Or(s.catalog.Headline(it), it.PublicLink(), it.Source.Name), Link: s.target(it), By: it.Source.Name, Lang: it.Lang()}
	if author := it.Byline(); author != "" && !strings.EqualFold(author, d.By) {
		d.By += " · " + author
	}
	if date := s.date(it); !date.IsZero() {
		d.Dates, d.Years = []search.Date{{At: date.Format(time.DateOnly)}}, []int{date.Year()}
	}
	return d
}
