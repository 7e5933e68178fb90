package catalog

import (
	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/sanitize"
)

// A hideList recognizes posts by their address or id, however the address is spelt.
type hideList struct {
	hashes map[uint64]bool
	keys   map[atomstore.EntryKey]bool
	digest digest.Sum
}

func newHideList(names []string) hideList {
	h := hideList{map[uint64]bool{}, map[atomstore.EntryKey]bool{}, digest.Sum(0).Text(names...)}
	for _, name := range names {
		h.keys[atomstore.KeyOfEntry(name)] = true
		like := atomstore.LikenessOf(name, sanitize.URL(name, ""), "")
		h.hashes[like.ID], h.hashes[like.Link] = true, true
	}
	delete(h.hashes, 0)
	return h
}

func (h hideList) has(r *atomstore.Row) bool {
	return len(h.keys) > 0 && (h.keys[r.Key] || h.hashes[r.Likeness.Link] || h.hashes[r.Likeness.ID])
}

func (h hideList) names(id, link string) bool {
	return len(h.keys) > 0 && h.has(&atomstore.Row{Key: atomstore.KeyOfEntry(id), Likeness: atomstore.LikenessOf(id, link, "")})
}

// Hides reports whether the hide list names an id or a link.
func (c *Catalog) Hides(id, link string) bool { return c.hide.names(id, link) }

// HideDigest changes with the hide list.
func (c *Catalog) HideDigest() digest.Sum { return c.hide.digest }

// Find returns the items, shown or not, that an address or id names.
func (c *Catalog) Find(name string) []*Item {
	list := newHideList([]string{name})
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
func Names(name string) func(id, link string) bool { return newHideList([]string{name}).names }
