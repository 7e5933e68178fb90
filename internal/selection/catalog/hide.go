package catalog

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// named returns the recognizer of some addresses and ids, among the posts of some sources.
func named(texts []string, sources []*Source) match.Names {
	var names []match.Name
	for _, text := range texts {
		if !ledger.IsErasure(text) {
			names = append(names, ledger.NameOf(text))
		}
	}
	return match.NewNames(names, func(yield func(match.Subject) bool) {
		for _, s := range sources {
			for i := range s.Items {
				if !yield(s.Items[i].Subject()) {
					return
				}
			}
		}
	})
}

// IsAmong reports whether one of the names is the item's, as it is stored or as it is published.
func (it *Item) IsAmong(names match.Names) bool {
	subject := it.Subject()
	if it.Source.secrets.keys != nil {
		for _, link := range append([]string{it.Link()}, subject.Former...) {
			if public := it.Source.secrets.keys.Hide(link); public != link {
				subject.Former = append(slices.Clip(subject.Former), public)
			}
		}
	}
	return names.Has(subject)
}

// markHidden marks the items that the hide list means, and those that their authors have taken down.
func (c *Catalog) markHidden(lines []string) (err error) {
	c.hide, c.hideDigest = named(lines, c.Sources), digest.Sum(0).Text(lines...)
	planet := new(ledger.Planet)
	if !c.hide.IsEmpty() {
		planet, err = ledger.OpenPlanet(c.store)
	}
	c.hidings = planet.HidingsOf(lines)
	for _, s := range c.Sources {
		for i := range s.Items {
			it := &s.Items[i]
			it.Hidden = it.Marks.Has(atomstore.Withdrawn) || !c.hide.IsEmpty() && c.isMeant(it, lines)
		}
	}
	return state.Tolerate(err)
}

// isMeant reports whether one of the hide list's lines meant an item, or names it and meant no other.
func (c *Catalog) isMeant(it *Item, lines []string) bool {
	others := lines
	for _, h := range c.hidings.Near(it.Row) {
		switch {
		case h.Follows(it.Source.Key, it.Row):
			return true
		case h.Spares(it.Source.Key, it.Row):
			others = slices.DeleteFunc(slices.Clone(others), h.IsOf)
		}
	}
	if len(others) < len(lines) {
		return it.IsAmong(named(others, c.Sources))
	}
	return it.IsAmong(c.hide)
}

// Hidings returns what some lines of the hide list mean now. Where a line names several posts of a
// source, it means their address, and so whatever will have that.
func (c *Catalog) Hidings(lines []string) (hidings []ledger.Hiding) {
	var hidden []*Item
	for _, s := range c.Sources {
		for i := range s.Items {
			if s.Items[i].Hidden {
				hidden = append(hidden, &s.Items[i])
			}
		}
	}
	for _, line := range lines {
		names := named([]string{line}, c.Sources)
		found := slices.DeleteFunc(slices.Clone(hidden), func(it *Item) bool { return !it.IsAmong(names) })
		for i, it := range found {
			if (i == 0 || found[i-1].Source != it.Source) && (i+1 == len(found) || found[i+1].Source != it.Source) {
				hidings = append(hidings, ledger.NewHiding(line, it.Source.Key, it.Row))
			}
		}
	}
	fresh := ledger.NewHidings(hidings)
	for _, s := range c.Sources {
		for i := range s.Items {
			for _, h := range fresh.Near(s.Items[i].Row) {
				h.Exempt(s.Key, s.Items[i].Row)
			}
		}
	}
	return hidings
}

// dropHiddenProblems keeps the sources' messages, which the site shows, from naming a hidden post.
func (c *Catalog) dropHiddenProblems(now time.Time) {
	for _, s := range c.Sources {
		for i := 0; i < len(s.Items) && len(s.State.Problems) > 0; i++ {
			if it := &s.Items[i]; it.Hidden {
				s.State.Problems = slices.DeleteFunc(slices.Clone(s.State.Problems), new(ledger.OfRow(it.Row)).IsSubjectOf)
				s.judge(now)
			}
		}
	}
}

func subjectOf(id, link string) match.Subject {
	return match.SubjectOf(uint64(atomstore.KeyOfEntry(id)), id, link)
}

// Hides reports whether the hide list names an id or a link.
func (c *Catalog) Hides(id, link string) bool {
	return !c.hide.IsEmpty() && c.hide.Has(subjectOf(id, link))
}

// HideDigest changes with the hide list.
func (c *Catalog) HideDigest() digest.Sum { return c.hideDigest }

// Find returns the items, shown or not, that an address or id names.
func (c *Catalog) Find(name string) (found []*Item) {
	names := named([]string{name}, c.Sources)
	for _, s := range c.Sources {
		for i := range s.Items {
			it := &s.Items[i]
			follows := func(h *ledger.Hiding) bool { return h.IsOf(name) && h.Follows(s.Key, it.Row) }
			if it.IsAmong(names) || slices.ContainsFunc(c.hidings.Near(it.Row), follows) {
				found = append(found, it)
			}
		}
	}
	return found
}

// Names returns a function that reports whether name is the given id or link.
func Names(name string) func(id, link string) bool {
	names := named([]string{name}, nil)
	return func(id, link string) bool { return names.Has(subjectOf(id, link)) }
}
