package spider

import (
	"cmp"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
)

// dateOf returns the date that the source gives an entry, or zero.
func dateOf(e *atomstore.Entry) time.Time {
	for _, t := range [...]time.Time{e.Published, e.Updated} {
		if !t.IsZero() && !clean.IsPlaceholder(t) {
			return t
		}
	}
	return time.Time{}
}

// embargo returns the date until which a new entry is held back, if it is.
func (in *ingest) embargo(it *item) (time.Time, bool) {
	date := dateOf(it.Entry)
	return date, in.source.FutureDates == "ignore_entry" && date.After(in.clock.horizon()) &&
		in.stored[it.key] == nil && !it.Marks.Has(atomstore.CalendarOnly)
}

// place gives new entries their place in the river, and lets the others keep theirs.
// It returns the entries that differ from what is stored.
func (in *ingest) place(items []*item) []*item {
	var fresh, changed []*item
	for _, it := range items {
		undated := in.dropBadDates(it.Entry)
		switch row := in.stored[it.key]; {
		case row == nil:
			if it.Place = dateOf(it.Entry); it.Place.IsZero() && !undated {
				it.Place = in.clock.now
			}
			fresh = append(fresh, it)
		case in.revise(it, row):
			changed = append(changed, it)
		}
	}
	in.rank(fresh)
	in.markBacklog(fresh)
	return append(changed, fresh...)
}

// dropBadDates clears placeholder and future dates, and reports whether there were only placeholders.
func (in *ingest) dropBadDates(e *atomstore.Entry) (undated bool) {
	undated = dateOf(e).IsZero() && (clean.IsPlaceholder(e.Published) || clean.IsPlaceholder(e.Updated))
	for _, t := range [...]*time.Time{&e.Published, &e.Updated} {
		if clean.IsPlaceholder(*t) || t.After(in.clock.horizon()) && in.source.FutureDates != "keep" {
			*t = time.Time{}
		}
	}
	return undated
}

// revise carries over to an entry what it keeps from its stored version, and reports whether it
// differs in more than a later date. Feeds that restamp their posts thus change nothing.
func (in *ingest) revise(it *item, row *atomstore.Row) bool {
	const kept = atomstore.Backlog | atomstore.Imported
	it.Place, it.Marks = row.Place(), it.Marks|row.Marks&kept
	date := dateOf(it.Entry)
	if in.liesAhead(row) {
		it.Place = cmp.Or(date, in.pulledBack(row))
		return true
	}
	rounded := it.key != it.listedAs && isRounded(date, it.Place)                                         // by a new blog engine, which knows no better
	if !date.IsZero() && date.Unix() < it.Place.Unix() && !rounded && !it.Marks.Has(atomstore.Imported) { // Venus's order holds
		it.Place = date
		return true
	}
	if in.kind.Mirrored { // its dates are part of what is copied; Put skips it if nothing differs
		return true
	}
	old := in.readStored(it)
	if old == nil {
		return true
	}
	if it.Published.IsZero() || it.Published.After(it.Place) || rounded {
		it.Published = old.Published
	}
	restamped := *it.Entry
	restamped.Updated, restamped.Source.Feed = old.Updated, old.Source.Feed
	return atomstore.NewRow(&restamped, atomstore.Marshal(&restamped)).Revision != row.Revision
}

// liesAhead reports whether a stored post has a place in the future: from a clock that was wrong,
// or from a future_dates = keep that is no longer set.
func (in *ingest) liesAhead(row *atomstore.Row) bool {
	s, now := &in.state, in.clock.now
	if in.source.FutureDates == "keep" || in.clock.behind || !row.Place().After(now.Add(sameRun)) {
		return false
	}
	if in.clock.forced { // if the operator is wrong, all posts lie ahead, and those with dates must stay
		e, err := in.store.Read(in.key, row.Key)
		return err == nil && e.Published.IsZero() && sameSecond(e.Updated, e.Place)
	}
	return s.FullFetchBy.Sub(now) > fullFetchEvery || s.LastAttempt.After(now) ||
		s.Settings != in.reading.settings && row.Place().After(s.LastSuccess.Add(time.Second)) && !s.LastSuccess.IsZero()
}

// pulledBack returns a place just before this run's own posts, which keeps the order of ties.
func (in *ingest) pulledBack(row *atomstore.Row) time.Time {
	return in.clock.now.Add(time.Duration(row.Place().Nanosecond()) - time.Second)
}

// pullBack places anew the posts that lie ahead, and that the batch has not touched.
func (in *ingest) pullBack() error {
	for key, row := range in.stored {
		if !in.liesAhead(row) || in.touched(key) {
			continue
		}
		e, err := in.store.Read(in.key, key)
		if err != nil {
			continue // the build reports it
		}
		in.dropBadDates(e)
		e.Place = cmp.Or(dateOf(e), in.pulledBack(row))
		if _, err := in.change.Put(e); err != nil {
			return err
		}
		in.count(key, &in.report.Edited)
	}
	return nil
}

// rank keeps new entries of the same second in the feed's order, and ahead of stored ones of
// that second, by adding microseconds to their places.
func (in *ingest) rank(fresh []*item) {
	if in.ties == nil {
		in.ties = map[int64]int{} // by second, the first microsecond that no stored entry has
		for _, row := range in.stored {
			place := row.Place()
			in.ties[place.Unix()] = max(in.ties[place.Unix()], place.Nanosecond()/1000+1)
		}
	}
	taken := map[int64]int{}
	for _, it := range slices.Backward(fresh) {
		if !it.Place.IsZero() {
			second := it.Place.Unix()
			it.Place = time.Unix(second, int64(min(in.ties[second]+taken[second], 999_999))*1000).UTC()
			taken[second]++
		}
	}
}

// markUnimported keeps out of the river the posts that Venus left out, where new_feed_items is a
// cap for ever. Readers would take them for new.
func (in *ingest) markUnimported(fresh []*item) {
	var newest time.Time
	for _, row := range in.stored {
		if row.Marks.Has(atomstore.Imported) && row.Place().After(newest) {
			newest = row.Place()
		}
	}
	for _, it := range fresh {
		if it.Place.Unix() < newest.Unix() && !it.Marks.Has(atomstore.CalendarOnly) {
			it.Marks |= atomstore.Backlog
		}
	}
}

// markBacklog keeps all but the newest posts of a newly added source out of the river.
func (in *ingest) markBacklog(fresh []*item) {
	keep := in.source.NewFeedItems
	if keep > 0 && in.state.FirstSuccess.IsZero() {
		in.markUnimported(fresh)
	}
	isNew := len(in.stored) == 0 && in.state.FirstSuccess.IsZero() || in.approved
	if keep <= 0 || len(fresh) <= keep || !isNew || in.kind.NoBacklog {
		return
	}
	newest := slices.SortedStableFunc(slices.Values(fresh), func(a, b *item) int { return b.Place.Compare(a.Place) })
	for _, it := range newest[keep:] {
		if !it.Marks.Has(atomstore.CalendarOnly) {
			it.Marks |= atomstore.Backlog
		}
	}
}
