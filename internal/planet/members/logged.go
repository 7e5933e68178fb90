package members

import (
	"slices"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
)

// WithKeys returns the address of the source, removed source or hidden post that a log would give as
// name. If there is none, that is name itself.
func WithKeys(p *planet.Planet, name string) (string, error) {
	if !address.MayBeLogged(name) {
		return name, nil
	}
	sources, err := p.Sources()
	if err != nil {
		return "", err
	}
	removed, err := Removed(p)
	var known []string
	for _, s := range sources {
		known = append(known, s.Section)
	}
	for _, r := range removed {
		known = append(known, r.Address)
	}
	known = append(known, p.Config.Planet.Hide...)
	if i := slices.IndexFunc(known, func(a string) bool { return address.IsLoggedAs(a, name) }); i >= 0 {
		return known[i], err
	}
	return name, err
}
