package retention

import (
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// A Name is how the operator names a post or a source.
type Name struct {
	// Text is as it was typed, and Address the same with a scheme, if it is a web address that lacked one.
	Text, Address string
}

// NameOf returns the name that the operator has typed.
func NameOf(text string) Name {
	text = strings.TrimSpace(text)
	return Name{Text: text, Address: planet.WithScheme(text)}
}

// PostNamed returns the address or id by which the catalog knows the post that the operator means.
func PostNamed(c *catalog.Catalog, text string) string {
	name := NameOf(text)
	return c.PostNamed(name.Text, name.Address)
}

// hashed returns the name as an address or id, and before that, if it may be one, as a post's page
// or anchor on the planet. That has only a Key, which is the post's name there.
func (n Name) hashed() (names []match.Name) {
	if page, err := strconv.ParseUint(catalog.NameIn(n.Text), 16, 64); err == nil && len(catalog.NameIn(n.Text)) == catalog.NameLength {
		names = append(names, match.Name{Key: page})
	}
	return append(names, match.NameOf(uint64(atomstore.KeyOfEntry(n.Text)), n.Address))
}

// named returns the posts that the first of some names means that means any.
func named(stocks []*stock, names ...match.Name) (found []sighting) {
	for _, name := range names {
		has := match.NewNames([]match.Name{name}, func(yield func(match.Subject) bool) {
			allSightings(stocks)(func(s sighting) bool { return yield(s.subject()) })
		}).Has
		key := atomstore.EntryKey(name.Key)
		for s := range allSightings(stocks) {
			if has(s.subject()) || s.ledger.Posts[s.entry].ListedAs == key || name.Address == 0 && s.name() == key.String() {
				found = append(found, s)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}
