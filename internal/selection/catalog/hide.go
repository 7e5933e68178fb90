package catalog

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/ledger"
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

// markHidden marks the items that the hide list names, and those that their authors have taken down.
func (c *Catalog) markHidden() {
	for _, s := range c.Sources {
		for i := range s.Items {
			it := &s.Items[i]
			it.Hidden = it.Marks.Has(atomstore.Withdrawn) || !c.hide.IsEmpty() && it.IsAmong(c.hide)
		}
	}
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
			if s.Items[i].IsAmong(names) {
				found = append(found, &s.Items[i])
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
