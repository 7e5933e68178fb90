package catalog

import (
	"cmp"
	"html"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/splice/options"
)

// A Correction is what the editor says of one post.
type Correction options.Correction

// Meant returns the posts that a correction's address or id may mean. A duplicate stands for the
// post that is shown, and a post on its own site goes before those that only link to it.
func (c *Catalog) Meant(name string) []*Item {
	var meant []*Item
	for _, found := range c.Find(name) {
		switch it := cmp.Or(found.Original, found); {
		case it.Marks.Has(atomstore.CalendarOnly), slices.Contains(meant, it):
		case len(meant) == 0 || it.Nearness() > meant[0].Nearness():
			meant = []*Item{it}
		case it.Nearness() == meant[0].Nearness():
			meant = append(meant, it)
		}
	}
	return meant
}

// correct gives each correction to the one post that it means, and puts the posts in order again.
// It comes after the duplicates are found, since a correction changes how a post reads, not which it is.
func (c *Catalog) correct(corrections []Correction) {
	var corrected []*Item
	for _, correction := range corrections {
		if meant := c.Meant(correction.Post); len(meant) == 1 {
			if meant[0].Correction == nil {
				corrected = append(corrected, meant[0])
			}
			meant[0].Correction = correction.over(meant[0].Correction)
		}
	}
	for _, it := range corrected {
		if c.correctRow(it); !it.isPost {
			continue
		}
		if it.Correction.Link != "" && c.Hides("", it.Correction.Link) {
			it.Hidden, it.isPost = true, false
			it.Source.Events, c.Events = without(it.Source.Events, it), without(c.Events, it)
		}
		it.Source.Posts, c.Posts = without(it.Source.Posts, it), without(c.Posts, it)
	}
	for _, it := range corrected {
		if it.isPost {
			it.Source.Posts, c.Posts = inserted(it.Source.Posts, it), inserted(c.Posts, it)
		}
	}
	for i := 0; i < len(c.Posts) && len(corrected) > 0; i++ {
		c.Posts[i].Rank = int32(i)
	}
}

// over returns the correction, with what it leaves open taken from an earlier one of the same post.
func (fix Correction) over(earlier *Correction) *Correction {
	if earlier != nil {
		fix.Title, fix.Link = cmp.Or(fix.Title, earlier.Title), cmp.Or(fix.Link, earlier.Link)
		fix.Date, fix.PinnedUntil = cmp.Or(fix.Date, earlier.Date), cmp.Or(fix.PinnedUntil, earlier.PinnedUntil)
	}
	return &fix
}

// correctRow gives an item a row of its own. One that is only pinned keeps the index's.
func (c *Catalog) correctRow(it *Item) {
	fix := it.Correction
	if fix.Title == "" && fix.Link == "" && fix.Date.IsZero() {
		return
	}
	stored := c.Read(it)
	if stored == nil {
		return
	}
	e := *stored
	fix.apply(&e)
	row := index.NewRow(&e, nil)
	row.Key, row.Keys = it.Key, it.Keys
	row.Revision = uint64(digest.Sum(it.Revision).Text(fix.Title, fix.Link).Add(uint64(fix.Date.Unix())))
	it.Row = &row
}

// apply changes a copy of an entry.
func (fix *Correction) apply(e *atomstore.Entry) {
	if fix.Title != "" {
		e.Title = atomstore.Text{HTML: html.EscapeString(fix.Title), Lang: cmp.Or(e.Title.Lang, e.Body().Lang)}
	}
	if fix.Link != "" {
		// The post answers to both addresses.
		e.FormerLinks = slices.DeleteFunc(slices.Concat(e.FormerLinks, []string{e.Link(), fix.Link}), func(link string) bool { return link == "" })
		others := slices.DeleteFunc(slices.Clone(e.Links), func(l atomstore.Link) bool { return l.Rel == "alternate" })
		e.Links = append([]atomstore.Link{{Rel: "alternate", Href: fix.Link}}, others...)
	}
	if !fix.Date.IsZero() {
		// Unless it tells of a later edit, Updated repeats the wrong date.
		if !e.Updated.After(cmp.Or(e.Published, e.Updated)) || e.Updated.Before(fix.Date) {
			e.Updated = fix.Date
		}
		e.Place, e.Published = fix.Date, fix.Date
	}
}

func without(items []*Item, it *Item) []*Item {
	return slices.DeleteFunc(items, func(other *Item) bool { return other == it })
}

// inserted returns posts, newest first, with one more in its place.
func inserted(posts []*Item, it *Item) []*Item {
	i, _ := slices.BinarySearchFunc(posts, it, func(a, b *Item) int {
		return cmp.Or(cmp.Compare(b.Order(), a.Order()), a.Source.Rank-b.Source.Rank, cmp.Compare(a.Key, b.Key))
	})
	return slices.Insert(posts, i, it)
}

// Pinned returns the posts that stand on top of the front page at a time, newest first.
func (c *Catalog) Pinned(now time.Time) []*Item {
	var pinned []*Item
	for _, it := range c.Posts {
		if it.Correction != nil && it.Correction.PinnedUntil.Unix() >= now.Unix() {
			pinned = append(pinned, it)
		}
	}
	return pinned
}
