package spider

import (
	"cmp"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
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
	return date, in.source.FutureDates == "ignore_entry" && date.After(in.now) &&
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
			in.placeNew(it, undated)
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
		if clean.IsPlaceholder(*t) || t.After(in.now) && in.source.FutureDates != "keep" {
			*t = time.Time{}
		}
	}
	return undated
}

// oldNews is how much older than its source's newest post another may be, and still be news.
const oldNews = 30 * 24 * time.Hour

// placeNew gives a post its date as its place, or else the time at which it was first seen. One that
// the source has only begun to list is no news, and if it is undated, it goes behind the source's other posts.
func (in *ingest) placeNew(it *item, undated bool) {
	r := in.ledger.Of(it.key)
	old := it.old && in.reading.last.GapSince.IsZero()
	if it.Place = dateOf(it.Entry); it.Place.IsZero() && !undated {
		it.Place = time.Unix(r.Seen, 0).UTC()
		if first := in.span().From; old && !first.IsZero() {
			it.Place = first.Add(-time.Second)
		}
	}
	// A feed that was empty at first has no posts to go by.
	archive := len(in.stored) == 0 && len(in.given) >= severalPosts && in.state.FirstSuccess.Sub(it.Place) > oldNews && !in.state.FirstSuccess.IsZero()
	if old || archive || in.kind.LooseIDs && !it.Place.IsZero() && in.span().To.Sub(it.Place) > oldNews {
		r.Arrived = cmp.Or(r.Arrived, max(unix(it.Place), 1))
	}
}

// span returns the places of the oldest and the newest stored post, the latter before any gap in the feed.
func (in *ingest) span() *state.Span {
	if in.places == nil {
		in.places = new(state.Span)
		for _, row := range in.sortedRows() {
			if place := row.Place(); !place.IsZero() {
				in.places.From, in.places.To = place, cmp.Or(in.places.To, place)
			}
		}
		in.places.To = earlier(in.places.To, cmp.Or(in.reading.last.GapSince, in.now))
	}
	return in.places
}

// revise carries over to an entry what it keeps from its stored version, and reports whether it
// differs in more than a later date. Feeds that restamp their posts thus change nothing.
func (in *ingest) revise(it *item, row *index.Row) bool {
	const kept = atomstore.Backlog | atomstore.Imported
	it.Place, it.Marks = row.Place(), it.Marks|row.Marks&kept
	date := dateOf(it.Entry)
	rounded := it.key != it.listedAs && match.IsSameDay(unix(date), unix(it.Place))                          // by a new blog engine, which knows no better
	if place, moved := in.correctedPlace(it, date); moved && !rounded && !it.Marks.Has(atomstore.Imported) { // Venus's order holds
		if it.Place = place; it.Published.After(place) {
			it.Published = place
		}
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
	return index.NewRow(&restamped, atomstore.Marshal(&restamped)).Revision != row.Revision
}

// correctedPlace returns where a stored post belongs by the date that it has now. It moves up no
// further than when it was first seen, so that an edit bumps nothing.
func (in *ingest) correctedPlace(it *item, date time.Time) (place time.Time, moved bool) {
	seen := time.Unix(in.ledger.Of(it.key).Seen, 0).UTC()
	switch {
	case date.IsZero() || date.Unix() == it.Place.Unix():
		return it.Place, false
	case date.Before(it.Place) || !date.After(seen):
		return date, true
	}
	// It came with a date long past, and now has one from about then. What came with the first reading may just be old.
	mistyped := !it.Published.IsZero() && seen.After(in.state.FirstSuccess) && !it.Place.IsZero() && seen.Sub(it.Place) > oldNews
	return seen, mistyped && date.Sub(seen) < oldNews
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
