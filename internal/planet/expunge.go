package planet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/bin"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// expungeStep is the step of a run.
func (p *Planet) expungeStep(w *atomstore.Writer, steps Steps, report *Report, warnings notices) error {
	plan, caveat, err := p.planExpunge(w)
	if err != nil {
		return err
	}
	// An entry that cannot be read cannot go to the bin, and must not keep the site from being built.
	if slices.ContainsFunc(plan, func(x Expunged) bool { faults, _ := w.Verify(x.key); return len(faults) > 0 }) {
		news, err := mend(w, true)
		if report.News = append(report.News, news...); err != nil {
			return err
		}
		if plan, caveat, err = p.planExpunge(w); err != nil {
			return err
		}
	}
	if warnings["expunge"] = nil; caveat != "" {
		warnings["expunge"], report.ExpungeCaveat = []string{caveat}, caveat
	}
	if steps.OnlyRemoved {
		plan = OnlyRemoved(plan)
	}
	if err := p.expunge(w, plan); err != nil {
		return err
	}
	report.Expunged, report.News = plan, append(report.News, p.greatLosses(plan)...)
	return nil
}

// ExpungeListed takes the lock, and expunges what is both in part of an earlier plan and still due to go.
func (p *Planet) ExpungeListed(ctx context.Context, listed []Expunged) (_ []Expunged, err error) {
	w, err := p.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	due, _, err := p.planExpunge(w)
	if err != nil {
		return nil, err
	}
	var plan []Expunged
	for _, x := range due {
		i := slices.IndexFunc(listed, func(l Expunged) bool { return l.key == x.key && l.Removed == x.Removed })
		if i < 0 {
			continue
		}
		shown := map[atomstore.EntryKey]bool{}
		for _, row := range listed[i].rows {
			shown[row.Key] = true
		}
		x.rows = slices.DeleteFunc(x.rows, func(r atomstore.Row) bool { return !shown[r.Key] })
		// A source goes whole or not at all.
		if x.Entries = len(x.rows); x.Removed && x.Entries == x.stored || !x.Removed && x.Entries > 0 {
			plan = append(plan, x)
		}
	}
	return plan, p.expunge(w, plan)
}

// expunge carries out a plan, in one commit.
func (p *Planet) expunge(w *atomstore.Writer, plan []Expunged) error {
	if len(plan) == 0 {
		return nil
	}
	u, err := readUpkeep(w.Store)
	if err != nil {
		return err
	}
	all, err := newStoreEdit(w)
	if err != nil {
		return err
	}
	u.Expunge = max(u.Expunge+1, p.now().Unix()) // the time keeps the order if the count is lost
	stamp := bin.Stamp{At: p.now(), Expunge: u.Expunge}
	if stamp.At.Before(u.Reviewed) { // a clock that is behind would cut the time in the bin short
		stamp.At = u.Reviewed
	}
	for _, x := range plan {
		s, err := all.source(x.key, x.address)
		if err == nil {
			err = s.expunge(x, stamp, p.Config.Planet.BinDays > 0)
		}
		if err != nil {
			return err
		}
	}
	if err := state.Write(all.stateChange(), upkeepFile, u); err != nil {
		return err
	}
	return all.commit()
}

func (s *sourceEdit) expunge(x Expunged, stamp bin.Stamp, toBin bool) error {
	if x.Removed && !toBin {
		return s.forget(removedForGood)
	}
	item := bin.Item{Stamp: stamp, Cause: bin.Expunged, Keep: x.keep}
	if x.Removed {
		item.Cause, s.bin.Removal = bin.Removed, &stamp
		s.Drop()
	}
	s.bin.Address = s.address
	for _, row := range x.rows {
		if toBin {
			e, err := s.all.w.Read(s.key, row.Key)
			if err != nil {
				return fmt.Errorf("nothing is expunged: %w\nhint: run vesper verify --repair", err)
			}
			if err := s.bin.Add(s.Change, e, item); err != nil {
				return err
			}
		}
		if x.Removed {
			continue
		}
		if _, err := s.Delete(row.Key); err != nil {
			return err
		}
		// Once the bin has let it go, this keeps it from coming back as new.
		s.ledger.Bury(row.Key, state.Tombstone{Link: row.Link(), Title: row.Headline(), Expunged: true})
		s.ledgerChanged = true
	}
	return s.save()
}

// greatLosses tells of the sources that have lost more than half of their posts, and of the way back.
func (p *Planet) greatLosses(plan []Expunged) (news []string) {
	for _, x := range plan {
		switch {
		case 2*x.Entries <= x.stored:
		case x.Removed:
			news = append(news, fmt.Sprintf("%s: it is no longer in the config, so all its posts (%d) were expunged", x.Source, x.Entries))
		default:
			news = append(news, fmt.Sprintf("%s: %d of its %d posts were expunged", x.Source, x.Entries, x.stored))
		}
	}
	if len(news) == 0 {
		return nil
	}
	wayBack := "bin_days is 0, so only a backup brings them back"
	if days := p.Config.Planet.BinDays; days > 0 {
		wayBack = fmt.Sprintf("they wait in the bin for %d days, and come back if you undo the cause or run vesper expunge --undo", days)
	}
	news[len(news)-1] += "\nhint: " + wayBack
	return news
}
