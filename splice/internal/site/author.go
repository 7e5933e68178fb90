package site

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// maxAuthorPages keeps a feed of papers or comments from making a page for each of thousands of
// names. The first to have posted get them, so that none is taken away by a new post.
const maxAuthorPages = 200

// An author is one name in a group blog's bylines.
type author struct {
	name, page string
	items      []*catalog.Item
}

// An authorSet holds a source's authors by their names in lower case. It is empty unless there are several.
type authorSet map[string]*author

func (s *Site) planAuthors() {
	s.authors = make([]authorSet, len(s.catalog.Sources))
	for _, source := range s.sources {
		if source.State.Kind != state.Registry && hasSeveralBylines(source.Posts) {
			s.authors[source.Rank] = authorsOf(source)
		}
	}
}

func hasSeveralBylines(posts []*catalog.Item) bool {
	first := ""
	for _, it := range posts {
		switch byline := it.Byline(); {
		case first == "":
			first = byline
		case byline != first && byline != "" && !strings.EqualFold(byline, first):
			return true
		}
	}
	return false
}

func authorsOf(source *catalog.Source) authorSet {
	bylines := map[string]bool{}
	for _, it := range source.Posts {
		bylines[it.Byline()] = true
	}
	set := authorSet{}
	for _, it := range slices.Backward(source.Posts) {
		for _, name := range namesIn(it.Byline(), bylines) {
			key := strings.ToLower(name)
			if set[key] == nil && name != "" && name != source.Name && len(set) < maxAuthorPages {
				set[key] = &author{name: name, page: "authors/" + string(source.Key) + "-" + slug(key) + ".html"}
			}
			if a := set[key]; a != nil && (len(a.items) == 0 || a.items[len(a.items)-1] != it) {
				a.items = append(a.items, it)
			}
		}
	}
	for _, a := range set {
		slices.Reverse(a.items)
	}
	return set
}

// namesIn takes a byline apart. The index joins names with commas, which a name such as "Doe, Jane"
// has too. So they part authors only if each part is a full name, or one of them also writes alone.
func namesIn(byline string, bylines map[string]bool) []string {
	names := slices.DeleteFunc(strings.Split(byline, ", "), func(name string) bool { return strings.HasSuffix(name, "…") })
	oneWord := func(name string) bool { return !strings.Contains(name, " ") }
	if slices.ContainsFunc(names, oneWord) && !slices.ContainsFunc(names, func(name string) bool { return bylines[name] }) {
		return []string{byline}
	}
	return names
}

func (set authorSet) digest() (sum digest.Sum) {
	for _, a := range set {
		sum += digest.Sum(0).Text(a.name, a.page) // in any order
	}
	return sum
}

func (s *Site) authorPagesDigest() (sum digest.Sum) {
	for _, set := range s.authors {
		sum += set.digest()
	}
	return sum
}

func (s *Site) addAuthorPages() {
	for _, source := range s.sources {
		for _, a := range s.authors[source.Rank] {
			s.addList(list{kind: "author", pages: paginate(a.page, a.items), digest: s.fullDigest(source).Text(a.name),
				fill: func(r *rendering, p *view.Page) { p.Title, p.Source = a.name, r.fullSource(source) }})
		}
	}
}

// authorPage returns the way to the posts of one of an item's authors, or "" if it is from no group blog.
func (r *rendering) authorPage(it *catalog.Item, name string) string {
	r.use(authorPagesFact)
	set := r.authors[it.Source.Rank]
	first, _, _ := strings.Cut(name, ", ") // some feeds give several names as one
	if a := cmp.Or(set[strings.ToLower(it.Byline())], set[strings.ToLower(first)]); a != nil {
		return r.link(a.page)
	}
	return ""
}

func (r *rendering) authorLinks(set authorSet) []view.Author {
	var links []view.Author
	for _, a := range set {
		links = append(links, view.Author{Name: a.name, Page: r.link(a.page)})
	}
	slices.SortFunc(links, func(a, b view.Author) int {
		return cmp.Or(strings.Compare(catalog.Fold(a.Name), catalog.Fold(b.Name)), strings.Compare(a.Name, b.Name))
	})
	return links
}
