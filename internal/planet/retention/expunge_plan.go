package retention

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Expunged is what expunging takes from one source.
type Expunged struct {
	// Source is its address, or if that is not known, the name of its folder.
	Source  string
	Entries int
	// Removed says that the source has left the planet, and goes whole.
	Removed bool

	key     atomstore.SourceKey
	address string
	rows    []index.Row
	stored  int // how many entries the source has
	keep    int
}

// OnlyRemoved returns the part of a plan that takes the sources which have left the planet.
func OnlyRemoved(plan []Expunged) []Expunged {
	return slices.DeleteFunc(slices.Clone(plan), func(x Expunged) bool { return !x.Removed })
}

// PlanExpunge returns what expunging would take, and changes nothing. The caveat, unless it is "",
// says why sources that seem to have been removed are spared.
func (k *Keeper) PlanExpunge(indexes index.Reader) (plan []Expunged, caveat string, err error) {
	sources, err := k.Sources()
	if err != nil {
		return nil, "", err
	}
	states, err := state.ReadSources(k.Store)
	if state.Tolerate(err) != nil {
		return nil, "", err
	}
	unread, unproven := "", slices.Clone(k.Config.Strays)
	for _, s := range sources {
		x := Expunged{Source: s.Address, address: s.Address, key: atomstore.KeyOfSource(s.Address), keep: s.CacheKeepEntries}
		l, err := ledger.Open(k.Store, x.key)
		if state.Tolerate(err) != nil {
			return nil, "", err
		}
		if s.Kind.IsList() && len(l.Members) == 0 {
			unread = cmp.Or(unread, s.Address)
		}
		// Until a source has been read, or if its ledger is lost, nobody knows what it still lists.
		if !l.Read {
			unproven = append(unproven, s.Section)
			continue
		}
		rows, err := indexes.Rows(x.key)
		if err != nil {
			return nil, "", err
		}
		x.stored, x.rows = len(rows), k.surplus(s, rows, l)
		if x.Entries = len(x.rows); x.Entries > 0 {
			plan = append(plan, x)
		}
	}
	removed, err := k.removedSources(states, byKey(sources))
	if unread != "" && len(removed) > 0 {
		return plan, fmt.Sprintf("no removed source is expunged, since the reading list %s has never been read, and they may be its members", unread), err
	}
	setAside, listErr := config.ListRemoved(k.Configs)
	for _, x := range removed {
		meant := slices.ContainsFunc(setAside, func(r config.Removed) bool { return r.Address == x.address || slices.Contains(r.Formerly, x.address) })
		if i := slices.IndexFunc(unproven, func(typed string) bool { return isSlipFor(typed, x.address) }); i >= 0 && !meant {
			caveat += fmt.Sprintf("\n%s is not expunged, since the config's %s may be a slip for it", x.Source, unproven[i])
		} else {
			plan = append(plan, x)
		}
	}
	return plan, strings.TrimSpace(caveat), cmp.Or(err, listErr)
}

// maxSlip is as many characters as a typo changes.
const maxSlip = 3

func isSlipFor(typed, stored string) bool {
	return stored != "" && levenshtein.ComputeDistance(address.Canonical(typed), address.Canonical(stored)) <= maxSlip
}

// surplus returns the entries that are neither among a source's newest, nor still listed by it,
// nor events that are yet to come, nor from after its retirement.
func (k *Keeper) surplus(s config.Source, rows []index.Row, l *ledger.Ledger) []index.Row {
	rows = slices.DeleteFunc(rows, func(r index.Row) bool { return k.cameAfterRetirement(&s, r.Place()) })
	rows = rows[min(len(rows), s.CacheKeepEntries):]
	now := k.now()
	return slices.DeleteFunc(rows, func(r index.Row) bool { return l.Of(r.Key).Position > 0 || r.MayOccur(now, now.AddDate(100, 0, 0)) })
}

func (k *Keeper) removedSources(states *state.Sources, kept map[atomstore.SourceKey]*config.Source) (removed []Expunged, err error) {
	addresses, err := knownSources(k.Store, states)
	if err != nil {
		return nil, err
	}
	for key, address := range addresses {
		// A source that is still subscribed over XMPP waits for the run that unsubscribes it.
		if kept[key] != nil || states.Of(address).Node != "" && k.XMPP != nil {
			continue
		}
		s, err := readStock(k.Store, index.Of(k.Store), key, address)
		if err != nil {
			return nil, err
		}
		if s.ledger.Removal == nil && (address != "" || k.Store.Has(key)) || len(s.rows) > 0 {
			removed = append(removed, Expunged{
				Source: s.shown(), Entries: len(s.rows), Removed: true,
				key: key, address: s.address, rows: s.rows, stored: len(s.rows),
			})
		}
	}
	slices.SortFunc(removed, func(a, b Expunged) int { return strings.Compare(a.Source, b.Source) })
	return removed, nil
}
