package members

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Remove takes a source out of the config, and returns its address.
func Remove(ctx context.Context, p *planet.Planet, name string) (string, error) {
	s, _, err := sourceNamed(ctx, p, name)
	if err != nil {
		return "", err
	}
	if s.List != "" {
		return "", fmt.Errorf("%s comes from the reading list %s: take it out there", s.Section, s.List)
	}
	if i := slices.IndexFunc(p.Config.Sources, func(own config.Source) bool { return own.Section == s.Section }); len(p.Config.Sources[i].Formerly) < len(s.Formerly) {
		// Its key has been changed. What is set aside must say where its posts are.
		if err := setOption(p, s, "formerly", s.Formerly...); err != nil {
			return "", err
		}
	}
	return s.Section, config.SetAside(p.Configs, s.Section)
}

// Removed returns the sources that UndoRemove can put back, the last to be removed first.
func Removed(p *planet.Planet) ([]config.Removed, error) {
	all, err := config.ListRemoved(p.Configs)
	return slices.DeleteFunc(all, func(r config.Removed) bool { return successor(p, r) != nil }), err
}

// successor returns the section that has one of a removed source's addresses by now, or nil.
func successor(p *planet.Planet, r config.Removed) *config.Source {
	for i := range p.Config.Sources {
		s := &p.Config.Sources[i]
		if slices.ContainsFunc(s.Addresses(), func(a string) bool { return a == r.Address || slices.Contains(r.Formerly, a) }) {
			return s
		}
	}
	return nil
}

// UndoRemove puts a source's section back as it was, and returns its address. It fetches nothing.
func UndoRemove(p *planet.Planet, name string) (string, error) {
	all, err := config.ListRemoved(p.Configs)
	if err != nil {
		return "", err
	}
	r, err := removedNamed(p, all, strings.TrimSpace(name))
	if err != nil {
		return "", err
	}
	if s := successor(p, r); s != nil {
		return "", fmt.Errorf("%s is %w, at %s", r.Address, config.ErrDuplicate, s.Pos)
	}
	return r.Address, config.PutBack(p.Configs, r.Address)
}

// removedNamed finds a removed source as Remove did: by one of its addresses, or as the only one of a site.
func removedNamed(p *planet.Planet, all []config.Removed, name string) (config.Removed, error) {
	states, err := state.ReadSources(p.Store)
	if state.Tolerate(err) != nil {
		return config.Removed{}, err
	}
	typed := []string{address.Canonical(address.Public(name)), address.Canonical(address.Public(planet.WithScheme(name)))}
	isTyped := func(a string) bool { return a != "" && slices.Contains(typed, address.Canonical(a)) }
	var found, ofSite []config.Removed
	for _, r := range all {
		if r.Address == address.Public(name) {
			return r, nil
		}
		addresses, sites := []string{address.WithoutKeys(r.Address)}, []string{r.Link}
		for _, a := range append(r.Formerly, r.Address) {
			known := states.Of(a)
			addresses, sites = append(addresses, a, known.Location), append(sites, known.Feed.Link())
		}
		if slices.ContainsFunc(addresses, isTyped) {
			found = append(found, r)
		} else if slices.ContainsFunc(sites, isTyped) {
			ofSite = append(ofSite, r)
		}
	}
	if found != nil || len(ofSite) == 1 {
		return append(found, ofSite...)[0], nil
	}
	hints := ""
	for _, r := range all[:min(len(all), 5)] {
		hints += "\nhint: vesper remove --undo " + address.ForShell(r.Address)
	}
	return config.Removed{}, fmt.Errorf("%s is not among the sources that vesper remove has taken out%s", address.Public(name), hints)
}
