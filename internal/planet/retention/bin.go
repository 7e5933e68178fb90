package retention

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// binSettings sums up all of the config that decides what is in the bin.
func (k *Keeper) binSettings(sources []config.Source) string {
	sum := digest.Sum(k.Config.Planet.BinDays)
	for _, s := range sources {
		filters, _ := k.FilterOf(s)
		sum = sum.Text(s.Addresses()...).Text(filters).Add(uint64(s.CacheKeepEntries)).Add(uint64(s.Retired.Date.Unix()))
		if s.Retired.Always {
			sum = sum.Add(1)
		}
	}
	return strconv.FormatUint(uint64(sum), 16)
}

// reviewBin brings back what the config no longer keeps out, once a day and whenever the config has changed.
func (k *Keeper) reviewBin(ctx context.Context, w *atomstore.Writer, u *state.Upkeep, force bool) (news []string, err error) {
	sources, err := k.Sources()
	if err != nil {
		return nil, err
	}
	settings := k.binSettings(sources)
	if !force && settings == u.Settings && k.now().Sub(u.Reviewed).Abs() < day {
		return nil, nil
	}
	u.Settings, u.Reviewed, k.reviewed = settings, k.now(), true
	configured := byKey(sources)
	err = editBins(w, func(s *sourceEdit) error {
		if err := s.recoverBin(k.now()); err != nil {
			return err
		}
		if source := configured[s.key]; source != nil {
			lost, err := k.restoreUndone(ctx, s, source)
			if news = append(news, lost...); err != nil {
				return err
			}
		}
		return s.save()
	})
	return news, err
}

// editBins commits what edit does to each source that has something in the bin.
func editBins(w *atomstore.Writer, edit func(*sourceEdit) error) error {
	keys, err := ledger.InBin(w.Store)
	if err != nil || len(keys) == 0 {
		return err
	}
	all, err := newStoreEdit(w)
	if err != nil {
		return err
	}
	addresses := map[atomstore.SourceKey]string{}
	for address := range all.states.ByAddress {
		addresses[atomstore.KeyOfSource(address)] = address
	}
	for _, key := range keys {
		s, err := all.source(key, addresses[key])
		if err != nil {
			return err
		}
		if err := edit(s); err != nil {
			return err
		}
	}
	return all.commit()
}

// restoreUndone brings back the entries of a configured source whose cause has been undone.
func (k *Keeper) restoreUndone(ctx context.Context, s *sourceEdit, source *config.Source) (lost []string, err error) {
	fingerprint, filter := k.FilterOf(*source)
	s.ledger.Removal = nil
	var back, surplus []atomstore.EntryKey
	for _, key := range s.ledger.Keys(isInBin) {
		switch r := s.ledger.Posts[key]; {
		case r.Status == ledger.Removed, r.Status.IsStored():
			back = append(back, key)
		case r.Status == ledger.Expunged && (r.Bin.Keep < source.CacheKeepEntries || source.Retired.IsSet()):
			surplus = append(surplus, key)
		case r.Status == ledger.Held && source.Retired.IsSet():
			if err := s.ledger.Discard(s.change, key); err != nil {
				return nil, err
			}
			r.Set(ledger.Unusable, r.Traits)
			r.Reason = problem.Plain("held back with its feed, and dropped when that was retired")
			s.refetch()
		case r.Status == ledger.Dropped && r.Bin.Filters != fingerprint:
			e, err := s.ledger.ReadBin(key)
			if err == nil {
				e, err = filter(ctx, e)
			}
			switch {
			case err != nil: // it is tried again tomorrow
				k.Logger.Debug("cannot judge an entry in the bin", "source", s.address, "error", err)
			case e != nil:
				back = append(back, key)
			default:
				r.Bin.Filters = fingerprint
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	_, lost, err = s.restore(append(back, k.withinNewest(s, source, back, surplus)...))
	return lost, err
}

func isInBin(r *ledger.Record) bool { return r.Bin != nil }

// withinNewest returns those of the candidates in the bin that would be among the newest that
// the source keeps, beside what is stored and what is coming back.
func (k *Keeper) withinNewest(s *sourceEdit, source *config.Source, back, candidates []atomstore.EntryKey) []atomstore.EntryKey {
	if len(candidates) == 0 {
		return nil
	}
	places := map[atomstore.EntryKey]time.Time{}
	for _, key := range slices.Concat(back, candidates) {
		places[key] = s.ledger.Posts[key].Bin.Place
	}
	for i := range s.rows {
		places[s.rows[i].Key] = s.rows[i].Place()
	}
	maps.DeleteFunc(places, func(_ atomstore.EntryKey, place time.Time) bool { return k.cameAfterRetirement(source, place) })
	newest := slices.SortedFunc(maps.Keys(places), func(a, b atomstore.EntryKey) int {
		return cmp.Or(places[b].Compare(places[a]), cmp.Compare(a, b))
	})
	for _, key := range newest[min(source.CacheKeepEntries, len(newest)):] {
		delete(places, key)
	}
	return slices.DeleteFunc(candidates, func(key atomstore.EntryKey) bool {
		_, within := places[key]
		return !within
	})
}

// restore moves entries from the bin to the store. It returns how many came, and news of any that are damaged.
func (s *sourceEdit) restore(keys []atomstore.EntryKey) (restored int, lost []string, err error) {
	for _, key := range keys {
		r := s.ledger.Posts[key]
		e, err := s.ledger.ReadBin(key)
		switch {
		case r.Status.IsStored(): // a backup has brought it back
			err = s.ledger.Discard(s.change, key)
		case err != nil:
			lost = append(lost, err.Error())
			r.Set(ledger.Lost, r.Traits)
			s.reread(r)
			err = s.ledger.Discard(s.change, key)
		default:
			if restored++; r.Status == ledger.Dropped {
				s.reread(r)
			}
			err = s.ledger.Restore(s.change, e)
		}
		if err != nil {
			return 0, nil, err
		}
	}
	return restored, lost, nil
}

// EmptyBin deletes what has had its time in the bin, if Tend has just reviewed it. It comes after
// the poll, which may have shown the clock to be wrong.
func (k *Keeper) EmptyBin(w *atomstore.Writer) error {
	if !k.reviewed {
		return nil
	}
	k.reviewed = false
	return editBins(w, func(s *sourceEdit) error {
		if removal := s.ledger.Removal; removal != nil && k.isOver(removal) {
			if len(s.rows) == 0 { // no other config has taken it up again
				return s.forget(ledger.Removed.Fate())
			}
			s.ledger.Removal = nil
		}
		for key, r := range s.ledger.Posts {
			if r.Bin != nil && r.Status != ledger.Held && k.isOver(r.Bin) {
				if err := s.ledger.Discard(s.change, key); err != nil {
					return err
				}
			}
		}
		return s.save()
	})
}

// isOver reports whether a stay has ended: two runs, a day or more apart, have both found it due.
// It first mends the times from a wrong clock, which may be this run's.
func (k *Keeper) isOver(stay *ledger.Stay) bool {
	now, days := k.now(), k.Config.Planet.BinDays
	if stay.Since.After(now) {
		stay.Since, stay.Rewound = now, cmp.Or(stay.Rewound, stay.Since)
	} else if !stay.Rewound.IsZero() && !stay.Rewound.After(now) {
		stay.Since, stay.Rewound = stay.Rewound, time.Time{}
	}
	switch {
	case days == 0:
		return true
	case now.Before(stay.Since.AddDate(0, 0, days)):
		stay.Due = time.Time{}
	case stay.Due.IsZero() || stay.Due.After(now):
		stay.Due = now
	}
	// The clock may have leapt, so a stay that is found due late goes on for as long again, up to its full time.
	late := stay.Due.Sub(stay.Since.AddDate(0, 0, days))
	return !stay.Due.IsZero() && now.Sub(stay.Due) >= max(day, min(late, stay.Due.AddDate(0, 0, days).Sub(stay.Due)))
}
