package retention

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// planEraseSource returns nil if name is no source's.
func (k *Keeper) planEraseSource(c *catalog.Catalog, stocks []*stock, name Name, bySite bool) (x *Erasure, err error) {
	sources, err := k.Sources()
	if err != nil {
		return nil, err
	}
	if s := cmp.Or(c.FindSource(name.Text, bySite), c.FindSource(name.Address, bySite)); s != nil {
		x, err = k.planEraseConfigured(sources, s)
	} else {
		x, err = k.planEraseRemoved(sources, stocks, name)
	}
	if err != nil || len(x.keys) == 0 {
		return nil, err
	}
	x.NoStore, x.lines = len(stocks) == 0, []string{ledger.SourceLine(slices.Sorted(maps.Values(x.keys)), k.now())}
	byLink := map[uint64][]sighting{}
	copies := newCopyFinder(c)
	inside := func(key atomstore.SourceKey) bool { _, ok := x.keys[key]; return ok }
	twins := map[postID]bool{}
	for duplicate, original := range copies.originals {
		if inside(duplicate.source) != inside(original.source) {
			twins[duplicate], twins[original] = true, true
		}
	}
	for s := range allSightings(slices.DeleteFunc(slices.Clone(stocks), func(s *stock) bool { return !inside(s.key) })) {
		if link := s.subject().Link; s.hasEntry() {
			x.Posts, byLink[link] = append(x.Posts, s.takenDown()), append(byLink[link], s)
		}
	}
	delete(byLink, 0) // or every post without a link would be compared with every other
	for s := range allSightings(stocks) {
		if s.row != nil && !inside(s.key) && (twins[s.id()] || slices.ContainsFunc(byLink[s.row.Keys.Link], func(of sighting) bool { return copies.isCopy(s, of) })) {
			x.Copies = append(x.Copies, s.takenDown())
		}
	}
	return x, nil
}

func (k *Keeper) planEraseConfigured(sources []config.Source, shown *catalog.Source) (*Erasure, error) {
	s := byKey(sources)[shown.Key]
	switch {
	case s.Kind.IsList():
		return nil, fmt.Errorf("%s is a reading list\nhint: erase its members one by one, or use vesper remove", s.Section)
	case shown.Folder != "":
		return nil, fmt.Errorf("%s is a folder, to which Vesper never writes\nhint: use vesper remove, and delete the folder", s.Section)
	}
	x := &Erasure{Source: s.Section, configured: s, keys: map[atomstore.SourceKey]string{}}
	for _, a := range append(s.Addresses(), s.Address) {
		x.keys[atomstore.KeyOfSource(a)] = a
	}
	for _, list := range sources {
		if !list.Kind.IsList() {
			continue
		}
		l, err := ledger.Open(k.Store, atomstore.KeyOfSource(list.Address))
		if state.Tolerate(err) != nil {
			return nil, err
		}
		for _, m := range l.Members {
			// One that is at fault is on no planet.
			if member, err := k.Config.Member(list, m.Address, nil, list.Path != ""); err == nil && x.keys[atomstore.KeyOfSource(member.Address)] != "" {
				x.List = list.Section
			}
		}
	}
	return x, nil
}

// planEraseRemoved looks among the sources that have left the config.
func (k *Keeper) planEraseRemoved(sources []config.Source, stocks []*stock, name Name) (*Erasure, error) {
	x, configured := &Erasure{keys: map[atomstore.SourceKey]string{}}, byKey(sources)
	typed := []string{address.Canonical(address.Public(name.Text)), address.Canonical(address.Public(name.Address))}
	for _, s := range stocks {
		named := s.address != "" && slices.Contains(typed, address.Canonical(s.address)) || string(s.key) == name.Text || s.key == atomstore.KeyOfSource(name.Text)
		if named && configured[s.key] == nil {
			x.Source, x.keys[s.key] = max(x.Source, cmp.Or(s.address, name.Text)), cmp.Or(s.address, name.Text)
		}
	}
	// One that had moved is stored under a former address, which its section knows.
	removed, err := config.ListRemoved(k.Configs)
	for _, r := range removed {
		all := slices.Concat(r.Formerly, []string{r.Address})
		if !slices.ContainsFunc(all, func(a string) bool { return slices.Contains(typed, address.Canonical(a)) }) {
			continue
		}
		for _, a := range all {
			if key := atomstore.KeyOfSource(a); configured[key] == nil {
				x.Source, x.keys[key] = r.Address, a
			}
		}
	}
	return x, err
}
