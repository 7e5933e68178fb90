package planet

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
	"github.com/vesper-planet/vesper/internal/store/bin"
)

// removedForGood is what became of the posts of a source that was expunged whole.
const removedForGood = "expunged with its source, which had been removed"

// A review is one pass through the bin.
type review struct {
	now time.Time
	// believed says that things may go for good by this clock.
	believed bool
	days     int
	news     []string
}

// newReview notes the time in u. After a great jump ahead it takes a second run to believe it, so
// that one with a wrong clock cannot empty the bin.
func (p *Planet) newReview(u *upkeep, now time.Time) *review {
	jumped := !u.Reviewed.IsZero() && now.Sub(u.Reviewed) >= clockJump
	sinceDoubt := now.Sub(u.Doubted)
	confirmed := sinceDoubt >= 5*time.Minute && sinceDoubt < clockJump // a run may review twice
	r := &review{now: now, believed: !jumped || confirmed, days: p.Config.Planet.BinDays}
	if u.Doubted = now; r.believed {
		u.Reviewed, u.Doubted = now, time.Time{}
	}
	return r
}

// expired reports whether something's time in the bin is up. It first mends a time from a clock that was ahead.
func (r *review) expired(s *bin.Stamp) bool {
	if s.At.After(r.now) {
		s.At = r.now
	}
	return r.days == 0 || r.believed && !r.now.Before(s.At.AddDate(0, 0, r.days))
}

// binSettings sums up all of the config that decides what is in the bin.
func (p *Planet) binSettings(sources []config.Source) string {
	sum := digest.Sum(p.Config.Planet.BinDays)
	for _, s := range sources {
		sum = sum.Text(s.Addresses()...).Text(bin.Fingerprint(p.filters.of(s))).Add(uint64(s.CacheKeepEntries)).Add(uint64(s.Retired.Date.Unix()))
	}
	return strconv.FormatUint(uint64(sum), 16)
}

// byKey returns the sources by every key under which they may be stored.
func byKey(sources []config.Source) map[atomstore.SourceKey]*config.Source {
	keys := make(map[atomstore.SourceKey]*config.Source, len(sources))
	for i, s := range sources {
		for _, address := range append(s.Addresses(), s.Address) {
			keys[atomstore.KeyOfSource(address)] = &sources[i]
		}
	}
	return keys
}

// reviewBin brings back what the config no longer keeps out, and deletes what has waited for
// bin_days. It does so once a day, and whenever the config has changed.
func (p *Planet) reviewBin(ctx context.Context, w *atomstore.Writer, u *upkeep, now time.Time, force bool) (news []string, err error) {
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	settings := p.binSettings(sources)
	if !force && settings == u.Settings && u.Doubted.IsZero() && now.Sub(u.Reviewed).Abs() < day {
		return nil, nil
	}
	u.Settings = settings
	r, configured := p.newReview(u, now), byKey(sources)
	err = editBins(w, func(s *sourceEdit) error {
		if err := s.bin.Recover(r.now); err != nil {
			return err
		}
		source := configured[s.key]
		if source != nil {
			if err := p.restoreUndone(ctx, r, s, source); err != nil {
				return err
			}
		}
		return r.expire(s)
	})
	return r.news, err
}

// editBins commits what edit does to each source that has something in the bin.
func editBins(w *atomstore.Writer, edit func(*sourceEdit) error) error {
	keys, err := bin.Sources(w.Store)
	if err != nil || len(keys) == 0 {
		return err
	}
	all, err := newStoreEdit(w)
	if err != nil {
		return err
	}
	for _, key := range keys {
		s, err := all.source(key, "")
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
func (p *Planet) restoreUndone(ctx context.Context, r *review, s *sourceEdit, source *config.Source) error {
	filters := p.filters.of(*source)
	fingerprint := bin.Fingerprint(filters)
	s.bin.Removal = nil
	var back, surplus []atomstore.EntryKey
	for key, item := range s.bin.Items {
		switch {
		case item.Cause == bin.Removed:
			back = append(back, key)
		case item.Cause == bin.Expunged && (item.Keep < source.CacheKeepEntries || source.Retired.IsSet()):
			surplus = append(surplus, key)
		case item.Cause == bin.Filtered && item.Filters != fingerprint:
			e, err := s.bin.Read(key)
			if err == nil {
				e, err = chain(filters)(ctx, e)
			}
			switch {
			case err != nil: // it is tried again tomorrow
				p.options.Logger.Debug("cannot judge an entry in the bin", "source", s.address, "error", err)
			case e != nil:
				back = append(back, key)
			default:
				item.Filters = fingerprint
				s.bin.Items[key] = item
			}
		}
	}
	room, err := p.withinNewest(s, source, back, surplus)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	_, lost, err := s.restore(append(back, room...))
	r.news = append(r.news, lost...)
	return err
}

// withinNewest returns those of the candidates in the bin that would be among the newest that
// the source keeps, beside what is stored and what is coming back.
func (p *Planet) withinNewest(s *sourceEdit, source *config.Source, back, candidates []atomstore.EntryKey) ([]atomstore.EntryKey, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	rows, err := s.all.w.Index(s.key)
	places := map[atomstore.EntryKey]time.Time{}
	for _, key := range slices.Concat(back, candidates) {
		places[key] = s.bin.Items[key].Place
	}
	for i := range rows {
		places[rows[i].Key] = rows[i].Place()
	}
	maps.DeleteFunc(places, func(_ atomstore.EntryKey, place time.Time) bool { return p.cameAfterRetirement(source, place) })
	newest := slices.SortedFunc(maps.Keys(places), func(a, b atomstore.EntryKey) int {
		return cmp.Or(places[b].Compare(places[a]), cmp.Compare(a, b))
	})
	for _, key := range newest[min(source.CacheKeepEntries, len(newest)):] {
		delete(places, key)
	}
	return slices.DeleteFunc(candidates, func(key atomstore.EntryKey) bool {
		_, within := places[key]
		return !within
	}), err
}

// restore moves entries from the bin to the store. It returns how many came, and news of any that are damaged.
func (s *sourceEdit) restore(keys []atomstore.EntryKey) (restored int, lost []string, err error) {
	if len(keys) == 0 {
		return 0, nil, nil
	}
	rows, err := s.all.w.Index(s.key)
	if err != nil {
		return 0, nil, err
	}
	stored := make(map[atomstore.EntryKey]bool, len(rows))
	for i := range rows {
		stored[rows[i].Key] = true
	}
	refilter := map[atomstore.EntryKey]bool{}
	slices.Sort(keys)
	for _, key := range keys {
		item := s.bin.Items[key]
		e, err := s.bin.Read(key)
		switch {
		case stored[key]: // a backup has brought it back
			err = s.bin.Discard(s.Change, key)
		case err != nil:
			lost, refilter[key] = append(lost, err.Error()), true
			err = s.bin.Discard(s.Change, key)
		default:
			if item.Cause == bin.Filtered {
				refilter[key], refilter[cmp.Or(item.ListedAs, key)] = true, true
			}
			restored, s.ledgerChanged = restored+1, true
			err = s.bin.Restore(s.Change, s.ledger, e)
		}
		if err != nil {
			return 0, nil, err
		}
	}
	s.reread(func(key atomstore.EntryKey) bool { return refilter[key] })
	return restored, lost, nil
}

// expire deletes what has had its time in a source's bin, and ends the edit.
func (r *review) expire(s *sourceEdit) error {
	if removal := s.bin.Removal; removal != nil && r.expired(removal) {
		if !s.all.w.Has(s.key) { // no other config has taken it up again
			return s.forget(removedForGood)
		}
		s.bin.Removal = nil
	}
	for key, item := range s.bin.Items {
		if !r.expired(&item.Stamp) {
			s.bin.Items[key] = item
			continue
		}
		if _, buried := s.ledger.Tombstones[key]; !buried {
			s.gone.Add(reasonInBin(item), key, item.Link)
		}
		if err := s.bin.Discard(s.Change, key); err != nil {
			return err
		}
	}
	return s.save()
}

// reasonInBin completes the words "it was".
func reasonInBin(item bin.Item) string {
	switch item.Cause {
	case bin.Filtered:
		return "dropped by " + item.Filter
	case bin.Removed:
		return removedForGood
	default:
		return "expunged"
	}
}
