package spider

import (
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/format/dates"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/sanitize"
)

// An identityChange says in what a feed describes itself otherwise than it did.
type identityChange struct {
	title, subtitle, site, language bool
	// unlike says that nothing is left of its title, its subtitle and its authors.
	unlike bool
}

func changeOfIdentity(was, is atomstore.Feed) identityChange {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	language := func(tag string) string {
		primary, _, _ := strings.Cut(strings.ToLower(tag), "-")
		return primary
	}
	oldTitle, title := nameWords(was.Title), nameWords(is.Title)
	c := identityChange{
		title:    len(oldTitle) > 0 && !slices.Equal(oldTitle, title),
		site:     differ(address.Site(was.Link()), address.Site(is.Link())),
		language: differ(language(was.Lang), language(is.Lang)),
	}
	const shortWord = 4 // "the", "and" and "blog" are in any title
	subtitle := nameWords(was.Subtitle)
	c.subtitle = !slices.Equal(subtitle, nameWords(is.Subtitle))
	c.unlike = c.title && len(title) > 0 &&
		!slices.ContainsFunc(oldTitle, func(word string) bool { return len(word) > shortWord && slices.Contains(title, word) }) &&
		(len(subtitle) == 0 || c.subtitle) &&
		!slices.ContainsFunc(was.Authors, func(p atomstore.Person) bool { return p.Name != "" && slices.Contains(is.Authors, p) })
	return c
}

// nameWords leaves out dates and counts, which a busy feed's title may hold.
func nameWords(t atomstore.Text) []string {
	return slices.DeleteFunc(match.Words(sanitize.Text(t.HTML)), func(word string) bool {
		return dates.IsName(word) || strings.ContainsAny(word, "0123456789")
	})
}

func (c identityChange) isNone() bool { return !c.title && !c.site && !c.language }

// isAnotherSite is for a feed that has worked all along, and lists none of the posts that it did.
// If it may just have moved on, a new title alone is only a new title.
func (c identityChange) isAnotherSite(movedOn bool) bool {
	return c.unlike && (!movedOn || c.subtitle || c.site || c.language) || c.language && (c.title || c.site)
}

func (c identityChange) first() problem.Problem {
	if c.title {
		return problem.New("new_title", "its title has changed")
	}
	return problem.New("new_site", "its site has changed")
}
