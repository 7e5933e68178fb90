package catalog

import (
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/store/trace"
	"github.com/vesper-planet/vesper/sanitize"
)

// A hideList recognizes posts by their id, or by an address that they have or had, however it is spelt.
//
// An address without a fragment names a post with any. One with a fragment names the post that has
// just that one, since some blogs keep many posts on a page; if there is none, it names the page's own.
type hideList struct {
	hashes map[uint64]bool
	pages  map[uint64]bool // of the addresses that were given without a fragment
	keys   map[atomstore.EntryKey]bool
	digest digest.Sum
}

func hashOfLink(link string) uint64 { return atomstore.LikenessOf("", link, "").Link }

func withoutFragment(link string) string {
	page, _, _ := strings.Cut(link, "#")
	return page
}

func newHideList(names []string, sources []*Source) hideList {
	h := hideList{map[uint64]bool{}, map[uint64]bool{}, map[atomstore.EntryKey]bool{}, digest.Sum(0).Text(names...)}
	unmatched := map[uint64]uint64{} // from an address with a fragment to its page
	for _, name := range names {
		link := sanitize.URL(name, "")
		like := atomstore.LikenessOf(name, link, "")
		h.keys[atomstore.KeyOfEntry(name)], h.hashes[like.ID], h.hashes[like.Link] = true, true, true
		if page := withoutFragment(link); page == link {
			h.pages[like.Link] = true
		} else {
			unmatched[like.Link] = hashOfLink(page)
		}
	}
	for _, s := range sources {
		for i := 0; i < len(s.Items) && len(unmatched) > 0; i++ {
			delete(unmatched, s.Items[i].Likeness.ID)
			for _, alias := range s.Items[i].Aliases() {
				delete(unmatched, hashOfLink(alias))
			}
		}
	}
	for _, page := range unmatched {
		h.hashes[page] = true
	}
	delete(h.hashes, 0)
	delete(h.pages, 0)
	return h
}

func (h hideList) has(r *atomstore.Row) bool {
	return len(h.keys) > 0 && (h.keys[r.Key] || h.hashes[r.Likeness.Link] || h.hashes[r.Likeness.ID] || slices.ContainsFunc(r.Aliases(), h.hasLink))
}

func (h hideList) hasLink(link string) bool {
	return h.hashes[hashOfLink(link)] || h.pages[hashOfLink(withoutFragment(link))]
}

func (h hideList) names(id, link string) bool {
	return len(h.keys) > 0 && (h.keys[atomstore.KeyOfEntry(id)] || h.hashes[atomstore.LikenessOf(id, "", "").ID] || h.hasLink(link))
}

// dropHiddenProblems keeps the sources' messages, which the site shows, from naming a hidden post.
func (c *Catalog) dropHiddenProblems(now time.Time) {
	for _, s := range c.Sources {
		for i := 0; i < len(s.Items) && len(s.State.Problems) > 0; i++ {
			if it := &s.Items[i]; it.Hidden {
				s.State.Problems = slices.DeleteFunc(slices.Clone(s.State.Problems), trace.OfRow(s.Key, it.Row).IsSubjectOf)
				s.judge(now)
			}
		}
	}
}

// Hides reports whether the hide list names an id or a link.
func (c *Catalog) Hides(id, link string) bool { return c.hide.names(id, link) }

// HideDigest changes with the hide list.
func (c *Catalog) HideDigest() digest.Sum { return c.hide.digest }

// Find returns the items, shown or not, that an address or id names.
func (c *Catalog) Find(name string) []*Item {
	list := newHideList([]string{name}, c.Sources)
	var found []*Item
	for _, s := range c.Sources {
		for i := range s.Items {
			if list.has(s.Items[i].Row) {
				found = append(found, &s.Items[i])
			}
		}
	}
	return found
}

// Names returns a function that reports whether name is the given id or link.
func Names(name string) func(id, link string) bool { return newHideList([]string{name}, nil).names }
