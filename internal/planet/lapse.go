package planet

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice"
)

// lapsesOf returns a source's lapses. One that is not on record yet hides every post of its time.
func (p *Planet) lapsesOf(s config.Source) (lapses []splice.Lapse) {
	if s.Lapsed == nil {
		return nil
	}
	record, _ := ledger.Open(p.Store, atomstore.KeyOfSource(s.Address)) // without it, more is hidden
	for _, l := range s.Lapsed {
		posts, known := record.Lapses[l.Text]
		lapses = append(lapses, splice.Lapse{After: l.After.End(p.Zone()), Until: l.Until.End(p.Zone()), Posts: posts, Known: known})
	}
	return lapses
}

// RecordLapses notes the posts of each new lapse. It must come before the new address is read.
func (p *Planet) RecordLapses(w *atomstore.Writer, sources []config.Source) error {
	for _, s := range sources {
		for i, l := range p.lapsesOf(s) {
			if l.Known {
				continue
			}
			key := atomstore.KeyOfSource(s.Address)
			rows, err := index.Of(w).Rows(key)
			if err != nil {
				return err
			}
			record, err := ledger.Open(w.Store, key)
			if state.Tolerate(err) != nil {
				return err
			} else if err != nil {
				break // spider tells of the damage, and until the next run more is hidden
			}
			states, _ := state.ViewSources(w.Store) // without them the dates must do
			posts := []atomstore.EntryKey{}
			for _, row := range rows {
				if l.Covers(record.Written(&row, states.Of(s.Address).FirstSuccess)) {
					posts = append(posts, row.Key)
				}
			}
			if record.Lapses == nil {
				record.Lapses = map[string][]atomstore.EntryKey{}
			}
			record.Lapses[s.Lapsed[i].Text] = posts
			change := w.Change("")
			if err := record.Save(change); err != nil {
				return err
			}
			if err := w.Commit(change); err != nil {
				return err
			}
		}
	}
	return nil
}

// InLapse reports whether a place lies in one of a source's lapses.
func (p *Planet) InLapse(s *config.Source, place time.Time) bool {
	return slices.ContainsFunc(s.Lapsed, func(l config.Lapse) bool {
		return splice.Lapse{After: l.After.End(p.Zone()), Until: l.Until.End(p.Zone())}.Covers(place)
	})
}
