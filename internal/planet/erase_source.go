package planet

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/trace"
	"github.com/vesper-planet/vesper/spider"
)

// planEraseSource returns nil if name is no source's.
func (p *Planet) planEraseSource(c *catalog.Catalog, all []sighting, name string, bySite bool) (x *Erasure, err error) {
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	if s := cmp.Or(findSource(c, name, bySite), findSource(c, withScheme(name), bySite)); s != nil {
		x, err = p.planEraseConfigured(sources, s)
	} else {
		x, err = p.planEraseRemoved(sources, name)
	}
	if err != nil || len(x.keys) == 0 {
		return nil, err
	}
	for _, s := range all {
		if _, ok := x.keys[s.Source]; ok && s.reason == "" {
			x.Posts = append(x.Posts, s.takenDown())
		}
	}
	x.Copies = copiesOutside(c, all, x.keys)
	return x, nil
}

func (p *Planet) planEraseConfigured(sources []config.Source, shown *catalog.Source) (*Erasure, error) {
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
		ledger, err := state.ReadLedger(p.Store, atomstore.KeyOfSource(list.Address))
		if state.Tolerate(err) != nil {
			return nil, err
		}
		for _, m := range ledger.Members {
			// One that is at fault is on no planet.
			if member, err := p.member(list, m); err == nil && x.keys[atomstore.KeyOfSource(member.Address)] != "" {
				x.List, x.marks = list.Section, x.marks.With([]trace.Mark{trace.SourceMark(member.Address)})
			}
		}
	}
	return x, nil
}

// planEraseRemoved looks among the sources that have left the config.
func (p *Planet) planEraseRemoved(sources []config.Source, name string) (*Erasure, error) {
	stored, err := storedSources(p.Store)
	x, configured := &Erasure{keys: map[atomstore.SourceKey]string{}}, byKey(sources)
	typed := []string{address.Canonical(address.Public(name)), address.Canonical(address.Public(withScheme(name)))}
	for key, a := range stored {
		named := a != "" && slices.Contains(typed, address.Canonical(a)) || string(key) == name || key == atomstore.KeyOfSource(name)
		if named && configured[key] == nil {
			x.Source, x.keys[key] = max(x.Source, cmp.Or(a, name)), a
		}
	}
	return x, err
}

// copiesOutside returns the stored entries of other sources that are the same posts as those of some.
func copiesOutside(c *catalog.Catalog, all []sighting, some map[atomstore.SourceKey]string) (copies []TakenDown) {
	inside := func(key atomstore.SourceKey) bool { _, ok := some[key]; return ok }
	twins := map[string]bool{} // by name
	for _, s := range c.Sources {
		for i := range s.Items {
			if it := &s.Items[i]; it.Original != nil && inside(s.Key) != inside(it.Original.Source.Key) {
				twins[it.Name()], twins[it.Original.Name()] = true, true
			}
		}
	}
	theirs := map[atomstore.Likeness]bool{} // for a source that has left the config, and so the catalog
	for _, s := range all {
		if inside(s.Source) && s.Link != "" {
			theirs[atomstore.LikenessOf("", s.Link, s.Title)] = true
		}
	}
	for _, s := range all {
		if !inside(s.Source) && s.row != nil && (twins[s.name()] || theirs[atomstore.LikenessOf("", s.Link, s.Title)]) {
			copies = append(copies, s.takenDown())
		}
	}
	return copies
}

func (p *Planet) eraseSource(ctx context.Context, w *atomstore.Writer, x *Erasure) error {
	if x.configured != nil && x.configured.List == "" {
		if err := config.RemoveSource(p.options.Configs, x.configured.Section); err != nil {
			return err
		}
	}
	if p.xmpp != nil { // a run that polls nothing unsubscribes from what has left
		sources, err := p.Sources()
		if err != nil {
			return err
		}
		rest := slices.DeleteFunc(p.spiderSources(sources), func(s spider.Source) bool { return x.keys[atomstore.KeyOfSource(s.Address)] != "" })
		if _, err := p.spider.Run(ctx, w, rest, spider.Pass{Only: func(string) bool { return false }}); err != nil {
			return err
		}
	}
	all, err := newStoreEdit(w)
	if err != nil {
		return err
	}
	for key, address := range x.keys {
		s, err := all.source(key, address)
		if err == nil {
			err = s.forget(erasedWithSource)
		}
		if err != nil {
			return err
		}
	}
	if err := discardDamaged(w.Store, all.stateChange(), func(name string) bool { return name == state.SourcesFile+".bad" }); err != nil {
		return err
	}
	return all.commit()
}
