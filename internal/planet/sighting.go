package planet

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/bin"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/trace"
	"github.com/vesper-planet/vesper/sanitize"
)

// A sighting is a post of which the store has the entry, or at least link and title. Its source
// need not be in the config. Just one of row, binned and reason is set.
type sighting struct {
	trace.Post
	address string

	row    *atomstore.Row
	binned *bin.Item
	// reason says why a post is not stored. It completes the words "it was".
	reason string
}

// name returns the post's catalog.Item.Name.
func (s *sighting) name() string {
	return (&catalog.Item{Row: &atomstore.Row{Key: s.Key}, Source: &catalog.Source{Key: s.Source}}).Name()
}

func (s *sighting) links() []string {
	if s.row == nil {
		return []string{s.Link}
	}
	return append(s.row.Aliases(), s.Link)
}

// storedSources returns the address of every source that the store or its bin knows, or "".
func storedSources(store *atomstore.Store) (map[atomstore.SourceKey]string, error) {
	states, err := state.ReadSources(store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	addresses, err := knownSources(store, states)
	if err != nil {
		return nil, err
	}
	binned, err := bin.Sources(store)
	for _, key := range binned {
		if addresses[key] == "" {
			b, err := bin.Open(store, key)
			if err != nil {
				return nil, err
			}
			addresses[key] = b.Address
		}
	}
	return addresses, err
}

// allSightings reads every index, ledger and list of the bin.
func allSightings(store *atomstore.Store) (all []sighting, err error) {
	addresses, err := storedSources(store)
	if err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(addresses)) {
		found, err := sightingsIn(store, key, addresses[key])
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// sightingsIn returns one sighting for each post that the store knows of a source.
func sightingsIn(store *atomstore.Store, source atomstore.SourceKey, address string) (all []sighting, err error) {
	rows, err := store.Index(source)
	if err != nil {
		return nil, err
	}
	b, err := bin.Open(store, source)
	if err != nil {
		return nil, err
	}
	ledger, err := state.ReadLedger(store, source)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	seen := map[atomstore.EntryKey]bool{}
	add := func(s sighting) {
		if s.Source, s.address = source, cmp.Or(address, string(source)); !seen[s.Key] {
			all, seen[s.Key] = append(all, s), true
		}
	}
	for i := range rows {
		add(sighting{Post: trace.OfRow(source, &rows[i]), row: &rows[i]})
	}
	for _, key := range slices.Sorted(maps.Keys(b.Items)) {
		item := b.Items[key]
		add(sighting{Post: postInBin(source, key, item), binned: &item})
		seen[item.ListedAs] = true
	}
	for _, key := range slices.Sorted(maps.Keys(ledger.Listed)) {
		if held := ledger.Listed[key].Held; held != nil {
			add(sighting{Post: trace.Post{Key: key, Link: held.Link, Title: held.Title}, reason: held.Reason})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(ledger.Tombstones)) {
		stone, reason := ledger.Tombstones[key], trace.DeletedByFeed
		if stone.Expunged {
			reason = "expunged"
		}
		add(sighting{Post: trace.Post{Key: key, Link: stone.Link, Title: stone.Title}, reason: reason})
	}
	damaged, err := damagedSightings(store, source)
	for _, s := range damaged {
		add(s)
	}
	return all, err
}

func postInBin(source atomstore.SourceKey, key atomstore.EntryKey, item bin.Item) trace.Post {
	return trace.Post{Source: source, Key: key, Link: item.Link, Title: item.Title, Date: item.Place}
}

// named returns the sightings that the operator means: by a page or anchor on the planet, or else
// by an id or an address, or else by an address without regard to fragments.
func named(all []sighting, name string) []sighting {
	page, key, link := itemName(name), atomstore.KeyOfEntry(name), typedLink(name)
	hasLink := func(s *sighting, spell func(string) string) bool {
		return link != "" && slices.ContainsFunc(s.links(), func(l string) bool { return spell(l) == spell(link) })
	}
	id := atomstore.LikenessOf(withScheme(name), "", "").ID
	for _, matches := range []func(*sighting) bool{
		func(s *sighting) bool { return len(page) == catalog.NameLength && s.name() == page },
		func(s *sighting) bool {
			return s.Key == key || id != 0 && s.row != nil && s.row.Likeness.ID == id || hasLink(s, address.Canonical)
		},
		func(s *sighting) bool { return hasLink(s, trace.Page) },
	} {
		var found []sighting
		for i := range all {
			if matches(&all[i]) {
				found = append(found, all[i])
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// typedLink returns an address as it would be stored, or "" if name is none.
func typedLink(name string) string { return sanitize.URL(withScheme(name), "") }
