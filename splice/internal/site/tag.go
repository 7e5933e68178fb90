package site

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

const (
	// A tag is common if it is on this many posts, and among the most used.
	minTagPosts = 2
	maxTagPages = 60
	// tagFeedEntries is the length of a tag's feed.
	tagFeedEntries = 15
	// maxTaggedBytes is the most text that one post adds to the feeds of all its tags together.
	maxTaggedBytes = 512 << 10
	// maxTagsShown keeps a post that is tagged with everything from filling the page.
	maxTagsShown = 12
)

// A tag is the posts whose categories differ only in case.
type tag struct {
	key   string // in lower case
	name  string // as its oldest post spells it, which a new post does not change
	slug  string
	items []*catalog.Item
}

func (t *tag) page() string { return "tags/" + t.slug + ".html" }
func (t *tag) feed() string { return "tags/" + t.slug + ".xml" }

// tagSet is the tags that have a page.
type tagSet struct {
	list  []*tag // the most used first
	byKey map[string]*tag
	// left are the tags that have had a page, and whose posts are all outside the main edition.
	left []*tag
}

// isTag is false for what blog software calls a post that has no tag.
func isTag(key string) bool { return key != "" && key != "uncategorized" && key != "uncategorised" }

// A tally is a tag being counted.
type tally struct {
	key    string
	ranks  []int32 // of its posts, in no order
	name   string
	oldest int32 // the rank of the post that name is from
}

// tallyTags goes source by source and not by date, which reads the index in the order in which
// it lies in memory, and is several times faster.
func tallyTags(sources []*catalog.Source) map[string]*tally {
	bySpelling, byKey := map[string]*tally{}, map[string]*tally{}
	for _, source := range sources {
		for _, it := range source.Posts {
			for name := range it.Tags() {
				t := bySpelling[name]
				if t == nil {
					key := strings.ToLower(name)
					t = cmp.Or(byKey[key], &tally{key: key, oldest: -1})
					bySpelling[name], byKey[key] = t, t
				}
				if n := len(t.ranks); n == 0 || t.ranks[n-1] != it.Rank {
					t.ranks = append(t.ranks, it.Rank)
				}
				if it.Rank > t.oldest {
					t.name, t.oldest = name, it.Rank
				}
			}
		}
	}
	return byKey
}

// tallyHalves is tallyTags on two cores.
func tallyHalves(sources []*catalog.Source) map[string]*tally {
	second := make(chan map[string]*tally)
	go func() { second <- tallyTags(sources[len(sources)/2:]) }()
	all := tallyTags(sources[:len(sources)/2])
	for key, t := range <-second {
		if first := all[key]; first != nil {
			t.ranks = append(t.ranks, first.ranks...)
			if first.oldest > t.oldest {
				t.name = first.name
			}
		}
		all[key] = t
	}
	return all
}

// tagsWithPages returns the common tags, and those that were once and still have a post.
func (s *Site) tagsWithPages() tagSet {
	var common, kept []*tally
	published := s.hadTagPage()
	for _, t := range tallyHalves(s.front.Sources) {
		switch {
		case !isTag(t.key):
		case len(t.ranks) >= minTagPosts:
			common = append(common, t)
		case published(t.key):
			kept = append(kept, t)
		}
	}
	mostUsed := func(a, b *tally) int { return cmp.Or(len(b.ranks)-len(a.ranks), strings.Compare(a.key, b.key)) }
	slices.SortFunc(common, mostUsed)
	slices.SortFunc(kept, mostUsed)
	set := tagSet{byKey: map[string]*tag{}}
	for i, tally := range slices.Concat(common, kept) {
		if i < maxTagPages || published(tally.key) {
			t := &tag{key: tally.key, name: tally.name, slug: slug(tally.key), items: s.front.Ranked(tally.ranks)}
			set.list, set.byKey[t.key] = append(set.list, t), t
		}
	}
	if s.whole != nil {
		for key, t := range tallyHalves(s.catalog.Sources) {
			if isTag(key) && set.byKey[key] == nil && published(key) {
				set.left = append(set.left, &tag{key: key, name: t.name, slug: slug(key)})
			}
		}
	}
	return set
}

// slug returns a tag's name in paths. Where letters, digits and hyphens cannot spell the tag,
// as with "c++" and "c#", a hash tells it from the others.
func slug(key string) string {
	words := strings.FieldsFunc(catalog.Fold(key), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	device := len(name) == 4 && (strings.HasPrefix(name, "com") || strings.HasPrefix(name, "lpt")) && name[3] <= '9' ||
		slices.Contains([]string{"con", "prn", "aux", "nul", "index"}, name) // Windows, and web servers, reserve these
	if strings.Join(words, " ") == key && len(name) <= 60 && !device {
		return name
	}
	return fmt.Sprintf("%s_%.8s", cmp.Or(name[:min(len(name), 40)], "tag"), atomstore.KeyOfEntry(key))
}

func (set *tagSet) pagesDigest() (sum digest.Sum) {
	for _, t := range set.list {
		sum += digest.Sum(0).Text(t.key) // in any order
	}
	return sum
}

func (r *rendering) tagsOf(it *catalog.Item) []view.Tag {
	var tags []view.Tag
	for name := range it.Tags() {
		key := strings.ToLower(name)
		if !isTag(key) || len(tags) == maxTagsShown || slices.ContainsFunc(tags, func(t view.Tag) bool { return strings.EqualFold(t.Name, name) }) {
			continue
		}
		r.use(tagPagesFact)
		v := view.Tag{Name: name, Root: r.root, Planet: &r.planet}
		if t := r.tags.byKey[key]; t != nil {
			v.Page = r.link(t.page())
		}
		tags = append(tags, v)
	}
	return tags
}

func (s *Site) addTagPages() {
	for _, t := range slices.Concat(s.tags.list, s.tags.left) {
		name, whole := digest.Sum(0).Text(t.name), archivesPath
		if s.whole != nil && s.whole.tags.byKey[t.key] != nil {
			whole = t.page()
		}
		s.addList(list{kind: "tag", pages: paginate(t.page(), t.items), digest: name.Text(whole),
			fill: func(r *rendering, p *view.Page) {
				p.Title, p.Feed, p.Whole = t.name, r.link(t.feed()), r.wholeLink(whole)
			}})

		newest := t.items[:min(len(t.items), tagFeedEntries)]
		s.add(t.feed(), s.sum(newest).Add(uint64(name)), func(*rendering) ([]byte, error) {
			f := s.feedOf(t.feed(), s.entriesOfTag(newest))
			f.Title, f.Link, f.Hub = f.Title+": "+t.name, s.URL(t.page()), ""
			return feeds.Atom(f), nil
		})
	}
}
