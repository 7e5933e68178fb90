package planet

import (
	"errors"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Expunged is what expunging takes from one source.
type Expunged struct {
	// Source is its address, or if that is not known, the name of its folder.
	Source  string
	Entries int
	// Removed says that the source has left the planet, and goes whole.
	Removed bool

	key    atomstore.SourceKey
	rows   []atomstore.Row
	ledger *state.Ledger
}

// PlanExpunge returns what expunging would take, and changes nothing.
func (p *Planet) PlanExpunge() ([]Expunged, error) {
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	states, err := state.ReadSources(p.Store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	var plan []Expunged
	kept, complete := map[atomstore.SourceKey]bool{}, true
	for _, s := range sources {
		x := Expunged{Source: s.Address, key: atomstore.KeyOfSource(s.Address)}
		kept[x.key] = true
		if x.ledger, err = state.ReadLedger(p.Store, x.key); state.Tolerate(err) != nil {
			return nil, err
		}
		// Without a list's members, its sources would pass for removed ones.
		complete = complete && (!s.Kind.IsList() || len(x.ledger.Members) > 0)
		// Until a source has been read, or if its ledger is lost, nobody knows what it still lists.
		if err == nil && (x.ledger.Listed != nil || !states.Of(s.Address).LastSuccess.IsZero() && p.hasLedger(x.key)) {
			if x.rows, err = p.surplus(s, x.key, x.ledger); err != nil {
				return nil, err
			}
		}
		if x.Entries = len(x.rows); x.Entries > 0 {
			plan = append(plan, x)
		}
	}
	if !complete {
		return plan, nil
	}
	removed, err := p.removedSources(states, kept)
	return append(plan, removed...), err
}

func (p *Planet) hasLedger(key atomstore.SourceKey) bool {
	data, err := p.Store.State(state.LedgerFile(key))
	return err == nil && data != nil
}

// surplus returns the entries that are neither among a source's newest, nor still listed by it,
// nor events that are yet to come.
func (p *Planet) surplus(s config.Source, key atomstore.SourceKey, ledger *state.Ledger) ([]atomstore.Row, error) {
	rows, err := p.Store.Index(key)
	listed := make(map[atomstore.EntryKey]bool, len(ledger.Listed))
	for key, listing := range ledger.Listed {
		listed[listing.StoredAs(key)] = true
	}
	rows = rows[min(len(rows), s.CacheKeepEntries):]
	now := p.options.Now()
	return slices.DeleteFunc(rows, func(r atomstore.Row) bool { return listed[r.Key] || r.MayOccur(now, now.AddDate(100, 0, 0)) }), err
}

func (p *Planet) removedSources(states *state.Sources, kept map[atomstore.SourceKey]bool) ([]Expunged, error) {
	keys, err := p.Store.Sources()
	if err != nil {
		return nil, err
	}
	names := map[atomstore.SourceKey]string{}
	for _, key := range keys {
		names[key] = string(key)
	}
	for address := range states.ByAddress {
		names[atomstore.KeyOfSource(address)] = address
	}
	var removed []Expunged
	for key, name := range names {
		// A source that is still subscribed over XMPP waits for the run that unsubscribes it.
		if kept[key] || states.Of(name).Node != "" && p.xmpp != nil {
			continue
		}
		rows, err := p.Store.Index(key)
		if err != nil {
			return nil, err
		}
		removed = append(removed, Expunged{Source: name, Entries: len(rows), Removed: true, key: key})
	}
	slices.SortFunc(removed, func(a, b Expunged) int { return strings.Compare(a.Source, b.Source) })
	return removed, nil
}

func (p *Planet) expunge(w *atomstore.Writer) ([]Expunged, error) {
	keys, err := w.Sources()
	if err != nil {
		return nil, err
	}
	for _, key := range keys { // only the writer notices an index that is out of date
		if _, err := w.Index(key); err != nil {
			return nil, err
		}
	}
	plan, err := p.PlanExpunge()
	if err != nil || len(plan) == 0 {
		return nil, err
	}
	states, err := state.ReadSources(w.Store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	var changes []*atomstore.Change
	for _, x := range plan {
		change := w.Change(x.key)
		if x.Removed {
			change.Drop()
			delete(states.ByAddress, x.Source)
			err = change.SetState(state.LedgerFile(x.key), nil)
		} else {
			err = bury(change, x)
		}
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	change := w.Change("")
	if err := state.Write(change, state.SourcesFile, states); err != nil {
		return nil, err
	}
	return plan, w.Commit(append(changes, change)...)
}

// bury deletes entries, and leaves tombstones so that they do not come back as new.
func bury(change *atomstore.Change, x Expunged) error {
	for _, row := range x.rows {
		if _, err := change.Delete(row.Key); err != nil {
			return err
		}
		x.ledger.Bury(row.Key, state.Tombstone{Link: row.Link(), Title: row.Headline(), Expunged: true})
	}
	return errors.Join(state.Write(change, state.LedgerFile(x.key), x.ledger), change.Seal())
}
