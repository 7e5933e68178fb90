package retention

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Expunge carries out a plan, in one commit. It returns news of the sources that have lost most of their posts.
func (k *Keeper) Expunge(w *atomstore.Writer, plan []Expunged) (news []string, err error) {
	if len(plan) == 0 {
		return nil, nil
	}
	u, err := state.UpkeepFile.Read(w.Store)
	if err != nil {
		return nil, err
	}
	all, err := newStoreEdit(w)
	if err != nil {
		return nil, err
	}
	u.Expunge = max(u.Expunge+1, k.now().Unix()) // the time keeps the order if the count is lost
	for _, x := range plan {
		s, err := all.source(x.key, x.address)
		if err == nil {
			err = s.expunge(x, ledger.Stay{Since: k.now(), Expunge: u.Expunge, Keep: x.keep}, k.Config.Planet.BinDays > 0)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := state.UpkeepFile.Stage(w.Store, all.stateChange(), u); err != nil {
		return nil, err
	}
	return k.greatLosses(plan), all.commit()
}

func (s *sourceEdit) expunge(x Expunged, stay ledger.Stay, toBin bool) (err error) {
	status := ledger.Expunged
	if x.Removed {
		if status = ledger.Removed; !toBin {
			return s.forget(status.Fate())
		}
		s.change.Drop()
		err = s.ledger.PutSourceInBin(s.change, s.shown(), stay)
	}
	for i := 0; i < len(x.rows) && err == nil; i++ {
		row := &x.rows[i]
		if s.ledger.Of(row.Key).Set(status, s.ledger.Traits(row)); toBin {
			e, readErr := s.all.w.Read(s.key, row.Key)
			if readErr != nil {
				return fmt.Errorf("nothing is expunged: %w\nhint: run vesper verify --repair", readErr)
			}
			_, err = s.ledger.PutInBin(s.change, e, status, stay)
		}
		if err == nil && !x.Removed {
			_, err = s.change.Delete(row.Key)
		}
	}
	return cmp.Or(err, s.save())
}

// StillDue returns what is both in a plan and in part of an earlier one.
func StillDue(due, listed []Expunged) (plan []Expunged) {
	for _, x := range due {
		i := slices.IndexFunc(listed, func(l Expunged) bool { return l.key == x.key && l.Removed == x.Removed })
		if i < 0 {
			continue
		}
		shown := map[atomstore.EntryKey]bool{}
		for _, row := range listed[i].rows {
			shown[row.Key] = true
		}
		x.rows = slices.DeleteFunc(x.rows, func(r index.Row) bool { return !shown[r.Key] })
		// A source goes whole or not at all.
		if x.Entries = len(x.rows); x.Removed && x.Entries == x.stored || !x.Removed && x.Entries > 0 {
			plan = append(plan, x)
		}
	}
	return plan
}

// greatLosses tells of the sources that have lost more than half of their posts, and of the way back.
func (k *Keeper) greatLosses(plan []Expunged) (news []string) {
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
	if days := k.Config.Planet.BinDays; days > 0 {
		wayBack = fmt.Sprintf("they wait in the bin for %d days, and come back if you undo the cause or run vesper expunge --undo", days)
	}
	news[len(news)-1] += "\nhint: " + wayBack
	return news
}

// MendBeforeExpunge repairs the sources of a plan, and returns the news of that. If there is any, the plan is out of date.
func (k *Keeper) MendBeforeExpunge(ctx context.Context, w *atomstore.Writer, plan []Expunged) (news []string, err error) {
	keys := []string{}
	for _, x := range plan {
		keys = append(keys, string(x.key))
	}
	return k.repairInRun(ctx, w, keys)
}
