package catalog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/selection/edition"
)

// Lang returns the item's language: its source's option, or else what its feed says.
func (it *Item) Lang() string { return cmp.Or(it.Source.Language, it.Row.Lang()) }

// A selector is an edition's rules, with what the sources say of it.
type selector struct {
	edition.Edition
	// named says that some source names the edition, which then takes no others.
	named bool
	// lent holds the posts of which a source that names the edition has a duplicate.
	lent map[*Item]bool
}

func (c *Catalog) newSelector(e edition.Edition) *selector {
	sel := &selector{Edition: e, lent: map[*Item]bool{}}
	for _, s := range c.Sources {
		if !slices.ContainsFunc(s.Editions, e.Is) {
			continue
		}
		sel.named = true
		for i := range s.Items {
			if original := s.Items[i].Original; original != nil {
				sel.lent[original] = true
			}
		}
	}
	return sel
}

func (sel *selector) takesAll() bool {
	return !sel.named && len(sel.Languages)+len(sel.Categories)+len(sel.ExcludeCategories) == 0
}

func (sel *selector) admits(s *Source) bool {
	return !sel.named || slices.ContainsFunc(s.Editions, sel.Is)
}

func (sel *selector) refuses(it *Item) string {
	if !sel.admits(it.Source) && !sel.lent[it] {
		return "editions"
	}
	return sel.Refuses(it.Lang(), it.Tags())
}

// expects reports whether a source belongs to the edition even while it has nothing there.
func (sel *selector) expects(s *Source) bool {
	return sel.admits(s) && len(sel.Categories) == 0 && sel.Speaks(cmp.Or(s.Language, s.State.Feed.Lang))
}

// Editions returns the editions that the planet was given.
func (c *Catalog) Editions() []edition.Edition { return c.editions }

// Refusal returns the option that keeps an item out of an edition, or "" if none does.
func (c *Catalog) Refusal(e edition.Edition, it *Item) string {
	if sel := c.selectorNamed(e.Name); sel != nil {
		return sel.refuses(it)
	}
	return "" // the main edition, which takes all until it is given rules
}

// selectorNamed returns nil unless the planet was given an edition of that name.
func (c *Catalog) selectorNamed(name string) *selector {
	if i := slices.IndexFunc(c.editions, func(e edition.Edition) bool { return e.Is(name) }); i >= 0 {
		return c.selectors[i]
	}
	return nil
}

// Edition returns the part of the planet that an edition selects, or nil if there is none of
// that name. The main edition is always there. An edition that leaves nothing out is c itself.
//
// Any other has items and sources of its own, which are copies of the planet's: an item keeps
// its Row, and a source its Rank. The sources that are no part of it are there too, marked Outside.
func (c *Catalog) Edition(name string) *Catalog {
	switch sel := c.selectorNamed(name); {
	case sel == nil && !strings.EqualFold(name, edition.Main):
		return nil
	case sel == nil || sel.takesAll():
		return c
	default:
		return c.narrow(sel)
	}
}

func (c *Catalog) narrow(sel *selector) *Catalog {
	part := &Catalog{Now: c.Now, store: c.store, hide: c.hide, damage: c.damage, Sources: make([]*Source, len(c.Sources))}
	byRank := make([]*Item, len(c.Posts))
	for i, whole := range c.Sources {
		s := *whole
		s.Items, s.Posts, s.Events = nil, nil, nil
		for j := range whole.Items {
			if it := whole.Items[j]; sel.refuses(&whole.Items[j]) == "" {
				it.Source = &s
				s.Items = append(s.Items, it)
			}
		}
		for j := range s.Items {
			it := &s.Items[j]
			if it.isPost {
				s.Posts, byRank[it.Rank] = append(s.Posts, it), it
			}
			if it.IsEvent && !it.Hidden {
				s.Events = append(s.Events, it)
			}
		}
		s.Outside = len(s.Posts)+len(s.Events) == 0 && !sel.expects(whole)
		part.Sources[i], part.Events = &s, append(part.Events, s.Events...)
	}
	part.Posts = slices.DeleteFunc(byRank, func(it *Item) bool { return it == nil })
	for i, it := range part.Posts {
		it.Rank = int32(i)
	}
	return part
}
