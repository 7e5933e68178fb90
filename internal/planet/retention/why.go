package retention

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// Why says what has become of the posts with a name that are not in the catalog, a line each.
func (k *Keeper) Why(ctx context.Context, c *catalog.Catalog, name Name) (answers []string, err error) {
	stocks, err := k.readStocks(ctx, k.Store)
	if err != nil {
		return nil, err
	}
	configured := map[atomstore.SourceKey]*catalog.Source{}
	for _, s := range c.Sources {
		configured[s.Key] = s
	}
	found := named(stocks, name.hashed()...)
	for _, s := range found {
		from, source := s.shown(), configured[s.key]
		if source != nil {
			from = source.Describe()
		}
		switch title := s.post().Title; {
		case s.row != nil && source != nil:
		case s.isErased():
			answers = append(answers, "it was erased")
		case title != "":
			answers = append(answers, fmt.Sprintf("%q from %s %s", title, from, k.whereIs(s)))
		case s.record != nil && s.record.Position == 0:
			answers = append(answers, fmt.Sprintf("it came from %s, which no longer lists it, and %s", from, k.whereIs(s)))
		default:
			answers = append(answers, fmt.Sprintf("it came from %s, and %s", from, k.whereIs(s)))
		}
	}
	if len(found) > 0 {
		return slices.Compact(slices.Sorted(slices.Values(answers))), nil
	}
	planet, err := ledger.OpenPlanet(k.Store)
	for _, fate := range planet.FatesOf(name.Text, sanitize.URL(name.Address, "")) {
		answers = append(answers, "it was "+fate)
	}
	if len(answers) == 0 && planet.Blacklist.Names(name.Text) {
		answers = append(answers, "it was "+ledger.Banned.Fate())
	}
	return answers, state.Tolerate(err)
}

// whereIs says what has become of a post that is not in the catalog.
func (k *Keeper) whereIs(s sighting) string {
	switch r := s.record; {
	case r == nil:
		return "is stored, but its source was removed from the config"
	case r.Status == ledger.Held:
		return "is held back with its feed, and kept unpublished: vesper approve lets in the posts of the feed's last hold"
	case r.Bin == nil:
		return "was " + r.Fate()
	}
	until := s.record.Bin.Since.AddDate(0, 0, k.Config.Planet.BinDays).In(k.zone())
	wayBack := map[ledger.Status]string{
		ledger.Expunged: "vesper expunge --undo, or a greater cache_keep_entries,",
		ledger.Removed:  "adding the source again",
		ledger.Dropped:  "changing the filter",
	}[s.record.Status]
	return fmt.Sprintf("was %s, and is in the bin until %s: %s brings it back", s.record.Fate(), until.Format(time.DateOnly), wayBack)
}
