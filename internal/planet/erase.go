package planet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/trace"
)

// What became of a post, after the words "it was".
const (
	erasedAlone      = "erased"
	erasedWithSource = "erased with its source"
)

// An Erasure is what erasing takes: one post with its copies, or one source with its posts.
type Erasure struct {
	// Source is the address of a source that goes whole, and otherwise "".
	Source string
	// Posts is empty if the post has been erased before.
	Posts []TakenDown
	// Copies are those of a source's posts that other sources carry too, and which stay.
	Copies []TakenDown
	// List is a reading list that still names the source.
	List string

	marks      trace.Erased
	keys       map[atomstore.SourceKey]string // the source's, with their addresses
	configured *config.Source                 // nil for a source that has left the config
}

// PlanErase returns what Erase would take, and changes nothing.
func (p *Planet) PlanErase(ctx context.Context, name string) (*Erasure, error) {
	name = strings.TrimSpace(name)
	c, err := p.catalog(ctx)
	if err != nil {
		return nil, err
	}
	all, err := allSightings(p.Store)
	if err != nil {
		return nil, err
	}
	// A site's address names its source only if it names no post.
	if x, err := p.planEraseSource(c, all, name, false); x != nil || err != nil {
		return x, err
	}
	for _, it := range c.Find(postNamed(c, name)) {
		if it.Source.Folder != "" {
			return nil, fmt.Errorf("%q is a file in %s, to which Vesper never writes\nhint: delete it there, or use vesper hide", it.Headline(), it.Source.Folder)
		}
	}
	if found := named(all, name); len(found) > 0 {
		return planErasePost(c, all, found)
	}
	if x, err := p.planEraseSource(c, all, name, true); x != nil || err != nil {
		return x, err
	}
	fates, err := trace.Fates(p.Store, name, typedLink(name))
	if reason := fates[trace.NoSource]; err != nil || reason == erasedAlone || reason == erasedWithSource {
		return &Erasure{}, err
	}
	return nil, fmt.Errorf("the store in %s has no post or source with the address or id %s\nhint: vesper why says what became of a post, and vesper hide keeps out one that may come",
		p.Config.Planet.CacheDirectory, address.Public(name))
}

func (s *sighting) takenDown() TakenDown {
	return TakenDown{Title: s.Title, Link: s.Link, Source: s.address, name: s.name()}
}

// planErasePost plans to erase what was found, which must be one post.
func planErasePost(c *catalog.Catalog, all, found []sighting) (*Erasure, error) {
	originals := map[string]*catalog.Item{} // by the name of each duplicate
	homes := map[atomstore.SourceKey]string{}
	for _, s := range c.Sources {
		homes[s.Key] = s.Link
		for i := range s.Items {
			if it := &s.Items[i]; it.Original != nil {
				originals[it.Name()] = it.Original
			}
		}
	}
	post, err := onePost(found, originals, homes)
	if err != nil {
		return nil, err
	}
	chosen := map[string]bool{}
	for _, s := range post {
		chosen[s.name()] = true
	}
	isCopy := func(s *sighting) bool {
		original := originals[s.name()]
		return original != nil && chosen[original.Name()] || slices.ContainsFunc(post, func(of sighting) bool {
			return s.Source != of.Source && s.Link != "" && address.Canonical(s.Link) == address.Canonical(of.Link) && strings.EqualFold(s.Title, of.Title)
		})
	}
	x, others := &Erasure{}, map[trace.Mark]bool{}
	for i := range all {
		s := &all[i]
		marks := s.Marks()
		if !chosen[s.name()] && !isCopy(s) {
			for _, mark := range marks {
				others[mark] = true
			}
			continue
		}
		if s.row != nil && s.row.Marks.Has(atomstore.CalendarOnly) { // next month's may have the same link and title
			marks = marks[:1]
		}
		x.Posts, x.marks = append(x.Posts, s.takenDown()), x.marks.With(marks)
	}
	x.marks = slices.DeleteFunc(x.marks, func(mark trace.Mark) bool { return others[mark] })
	return x, nil
}

// onePost returns the sightings of the one post that is meant. Several may have one link, as a
// link blog's entry has that of the post it points to, and erasing the wrong one cannot be undone.
func onePost(found []sighting, originals map[string]*catalog.Item, homes map[atomstore.SourceKey]string) ([]sighting, error) {
	titleOf := func(s sighting) string {
		if original := originals[s.name()]; original != nil {
			return strings.ToLower(original.Headline())
		}
		return strings.ToLower(s.Title)
	}
	oneSite := !slices.ContainsFunc(found, func(s sighting) bool { return address.Site(s.Link) != address.Site(found[0].Link) })
	onOwnSite := func(s sighting) bool {
		site := address.Site(s.Link)
		return oneSite && site != "" && (site == address.Site(s.address) || site == address.Site(homes[s.Source]))
	}
	hasEntry := func(s sighting) bool { return s.reason == "" }
	leads := found
	for _, preferred := range []func(sighting) bool{hasEntry, onOwnSite} {
		if slices.ContainsFunc(leads, preferred) {
			leads = slices.DeleteFunc(slices.Clone(leads), func(s sighting) bool { return !preferred(s) })
		}
	}
	first := leads[0]
	if slices.ContainsFunc(leads[1:], func(s sighting) bool {
		return titleOf(s) != titleOf(first) || s.Source == first.Source && s.Date.Unix() != first.Date.Unix()
	}) {
		hints := ""
		for _, s := range leads[:min(len(leads), 20)] {
			hints += fmt.Sprintf("\nhint: vesper erase %s takes %q from %s", s.takenDown().Page(), s.Title, s.address)
		}
		return nil, fmt.Errorf("that names %d posts, so nothing is erased%s", len(leads), hints)
	}
	return slices.DeleteFunc(slices.Clone(found), func(s sighting) bool {
		return titleOf(s) != titleOf(first) && (hasEntry(s) || s.Source != first.Source)
	}), nil
}

// Erase takes the lock, and deletes a post or a source for good from the store, its bin and its
// state. The config loses the source, or gains the marks that keep the post out. The site changes
// when it is next built.
func (p *Planet) Erase(ctx context.Context, name string) (_ *Erasure, err error) {
	w, err := p.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	x, err := p.PlanErase(ctx, name)
	if err != nil {
		return nil, err
	}
	// The config comes first: with its marks, any later run finishes the work on a post.
	if len(x.marks) > 0 {
		if err := config.Hide(p.options.Configs[0], x.marks.Line()); err != nil {
			return nil, err
		}
	}
	if x.Source != "" {
		return x, p.eraseSource(ctx, w, x)
	}
	stored, err := trace.ReadErased(w.Store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	return x, purge(w, stored.With(p.erasedInConfig()).With(x.marks))
}
