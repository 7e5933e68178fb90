package site

import (
	"cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/display"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// isAtHome reports whether an item is the planet's own, or came with no address elsewhere.
func isAtHome(it *catalog.Item) bool {
	return it.Source.Authoritative || it.Keys.Link == 0 && !it.Marks.Has(atomstore.CalendarOnly)
}

// keepsPages reports whether post_pages gives a page to each of a source's posts.
func keepsPages(source *catalog.Source) bool {
	return source.PostPages == catalog.PagesForAll || source.PostPages == catalog.PagesForGone && source.Dead
}

func hasPage(it *catalog.Item) bool {
	return (isAtHome(it) || keepsPages(it.Source) && !it.Marks.Has(atomstore.CalendarOnly)) && it.Shown()
}

// pagePath returns the path of an item's own page, or "" if it has none.
func pagePath(it *catalog.Item) string {
	if !hasPage(it) {
		return ""
	}
	return "posts/" + it.Name() + ".html"
}

// isGone reports whether an item's page stands in for an original that has gone with its source.
// A link that the editor gave is taken to work.
func isGone(it *catalog.Item) bool {
	return it.Source.Dead && hasPage(it) && !isAtHome(it) && (it.Correction == nil || it.Correction.Link == "")
}

// gonePosts are a source's posts whose pages stand in for their originals, by the key of their link.
// A link that several have is there with nil.
type gonePosts map[uint64]*catalog.Item

func gonePostsOf(source *catalog.Source) gonePosts {
	gone := gonePosts{}
	for i := range source.Items {
		if it := &source.Items[i]; isGone(it) {
			if _, shared := gone[it.Keys.Link]; shared {
				gone[it.Keys.Link] = nil
			} else {
				gone[it.Keys.Link] = it
			}
		}
	}
	return gone
}

func (g gonePosts) digest() (sum uint64) {
	for link, it := range g {
		if it != nil {
			sum += uint64(digest.Sum(link).Text(it.Name()))
		}
	}
	return sum
}

// amongPages has the links between a dead blog's posts lead to their pages, so that a series can still be read.
func (r *rendering) amongPages(it *catalog.Item, body string) string {
	gone := r.looks[it.Source.Rank].gone
	if len(gone) == 0 {
		return body
	}
	return display.Relink(body, func(link string) string {
		name := match.NameOf(0, link)
		if other := cmp.Or(gone[name.Address], gone[name.Page]); other != nil {
			return r.link(pagePath(other))
		}
		return ""
	})
}

// wayback returns the Wayback Machine's address for the copy of an item that is nearest to its date,
// since a later one may show what took the site's place. The planet's own posts need none.
func wayback(it *catalog.Item) string {
	link := it.PublicLink()
	if !hasPage(it) || isAtHome(it) || !address.IsWeb(link) {
		return ""
	}
	if date := it.Place(); !date.IsZero() {
		link = date.Format("20060102150405/") + link
	}
	return "https://web.archive.org/web/" + link
}

// leadsToPage reports whether lists lead to an item's page, and not to its original.
func leadsToPage(it *catalog.Item) bool {
	return hasPage(it) && (it.Source.Authoritative || it.Link() == "" || isGone(it))
}

// target returns where a list leads for a post: its original, or its page as seen from the site's folder.
func (s *Site) target(it *catalog.Item) string {
	if leadsToPage(it) {
		return s.reach(pagePath(it))
	}
	return it.PublicLink()
}

// target is Site.target, as seen from this page.
func (r *rendering) target(it *catalog.Item) string {
	if leadsToPage(it) {
		return r.link(pagePath(it))
	}
	return it.PublicLink()
}

// addPostPages adds the posts' own pages. An edition has those that post_pages asks for, so that
// its reader stays in it, and borrows the others from the planet.
func (s *Site) addPostPages() {
	for _, source := range s.sources {
		if s != s.top && source.PostPages == "" {
			continue
		}
		for i := range source.Items {
			it := &source.Items[i]
			if !hasPage(it) {
				continue
			}
			items := []*catalog.Item{it}
			s.addPage(pagePath(it), "post.html", "post", digest.Sum(s.addPictures(items)), func(r *rendering, p *view.Page) {
				p.Title = r.catalog.Headline(it)
				p.Post = r.withCopies(it, r.post(it, cmp.Or(r.catalog.ReadPublic(it), &unreadable)))
			}).items = items
		}
	}
}
