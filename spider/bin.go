package spider

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/bin"
	"github.com/vesper-planet/vesper/internal/store/trace"
	"github.com/vesper-planet/vesper/sanitize"
)

// departures are what an ingest knows of the posts that are out of the store, or on their way out.
type departures struct {
	bin *bin.Bin
	// byListing and byLikeness find the bin's entries by the id that the source gave, and by link and title.
	byListing  map[atomstore.EntryKey]atomstore.EntryKey
	byLikeness map[atomstore.Likeness]atomstore.EntryKey
	gone       trace.Gone

	storedBefore, filtered int
	filter                 string // the last that dropped a stored post
}

// openBin reads what the source has in the bin, after in.stored.
func (in *ingest) openBin() error {
	b, err := bin.Open(in.store.Store, in.key)
	if err != nil {
		return storeError{err}
	}
	d := departures{
		bin: b, gone: trace.Gone{}, storedBefore: len(in.stored),
		byListing: map[atomstore.EntryKey]atomstore.EntryKey{}, byLikeness: map[atomstore.Likeness]atomstore.EntryKey{},
	}
	for key, item := range b.Items {
		if d.byListing[key] = key; item.ListedAs != 0 {
			d.byListing[item.ListedAs] = key
		}
		if like := atomstore.LikenessOf("", item.Link, item.Title); like.Link != 0 && in.kind.LooseIDs {
			d.byLikeness[like] = max(d.byLikeness[like], key)
		}
	}
	in.departures = d
	return nil
}

// binned returns the key in the bin of an entry that the source lists again.
func (in *ingest) binned(it *item) (key atomstore.EntryKey, found bool) {
	d := &in.departures
	if len(d.bin.Items) == 0 || in.stored[it.key] != nil {
		return 0, false
	}
	like := atomstore.LikenessOf("", sanitize.URL(it.Link(), ""), it.Headline())
	key, byID := d.byListing[it.listedAs]
	if !byID {
		key = d.byLikeness[like]
	}
	item, found := d.bin.Items[key]
	was, date := atomstore.LikenessOf("", item.Link, item.Title), dateOf(it.Entry)
	switch {
	case !found || in.stored[key] != nil:
		return 0, false
	case byID: // unless a new blog engine has given the id out again
		return key, !in.kind.LooseIDs || was.Link == like.Link || was.Title == like.Title || sameSecond(date, item.Place)
	default: // unless the feed gives each post one link and title
		return key, date.IsZero() || sameSecond(date, item.Place) || item.Cause == bin.Expunged
	}
}

// restore brings an entry back from the bin, if it is there. It then counts as stored, and so
// keeps its place and marks.
func (in *ingest) restore(it *item) error {
	key, found := in.binned(it)
	if !found {
		return nil
	}
	b := in.departures.bin
	old, err := b.Read(key)
	if err != nil { // the source's copy is all there is
		delete(in.ledger.Tombstones, key)
		return b.Discard(in.change, key)
	}
	it.key, it.old, in.stored[key] = key, old, new(atomstore.NewRow(old, atomstore.Marshal(old)))
	in.list(it, "", nil)
	in.count(key, &in.report.Added)
	return b.Restore(in.change, in.ledger, old)
}

// drop takes out of the store an entry that a filter has dropped, and puts it in the bin.
func (in *ingest) drop(it *item, by Filter) error {
	d := &in.departures
	if in.stored[it.key] != nil && !in.touched(it.key) {
		d.filtered, d.filter = d.filtered+1, by.Name()
	}
	if old := cmp.Or(in.readStored(it), in.adopted(it)); old != nil && in.options.BinDays > 0 {
		item := bin.Item{Stamp: bin.Stamp{At: in.clock.now}, Cause: bin.Filtered, Filter: by.Name(), Filters: bin.Fingerprint(in.source.Filters)}
		if it.listedAs != it.key {
			item.ListedAs = it.listedAs
		}
		d.bin.Address = in.source.Address
		if err := d.bin.Add(in.change, old, item); err != nil {
			return err
		}
	}
	return in.unstore(it.key)
}

// remove deletes for good what the source itself has deleted, from the store or from the bin.
func (in *ingest) remove(key atomstore.EntryKey) error {
	d := &in.departures
	if row := in.stored[key]; row != nil {
		d.gone.Add(trace.DeletedByFeed, key, row.Link())
	} else if binned, ok := d.byListing[key]; ok {
		d.gone.Add(trace.DeletedByFeed, binned, d.bin.Items[binned].Link)
		if err := d.bin.Discard(in.change, binned); err != nil {
			return err
		}
	}
	return in.unstore(key)
}

// removeUnlistedFromBin deletes what a snapshot would have deleted, had a filter not dropped it first.
func (in *ingest) removeUnlistedFromBin(listed map[atomstore.EntryKey]bool) error {
	b := in.departures.bin
	for key, item := range b.Items {
		if listed[key] || listed[item.ListedAs] || item.Cause != bin.Filtered || in.kind.UpcomingOnly {
			continue
		}
		if e, err := b.Read(key); err != nil || in.kind.EventsOnly && !e.Marks.Has(atomstore.CalendarOnly) {
			continue
		}
		if err := in.remove(key); err != nil {
			return err
		}
	}
	return nil
}

// noteUnlisted remembers the posts that leave their source without being in the store.
// It must come before the ledger takes the new listings.
func (in *ingest) noteUnlisted() {
	d := &in.departures
	for key, listing := range in.ledger.Listed {
		_, listed := in.listed[key]
		_, buried := in.ledger.Tombstones[key]
		switch held := listing.Held; {
		case listed || buried || slices.Contains(d.gone[trace.DeletedByFeed], key) || in.stored[listing.StoredAs(key)] != nil:
		case held != nil:
			d.gone.Add(held.Reason, key, held.Link)
		default:
			d.gone.Add("listed, but not stored", key, "")
		}
	}
}

// saveDepartures stages the bin's list and the record of what is gone, and tells of a great loss.
func (in *ingest) saveDepartures() error {
	d := &in.departures
	if 2*d.filtered > d.storedBefore {
		wayBack := "bin_days is 0, so only those that the source still lists come back if you undo that"
		if days := in.options.BinDays; days > 0 {
			wayBack = fmt.Sprintf("if that is a mistake, undo it within %d days, and they come back from the bin", days)
		}
		in.report.news(in.state.Shown(in.source.Address), fmt.Sprintf("%d of its %d posts were dropped by %s\nhint: %s", d.filtered, d.storedBefore, d.filter, wayBack))
	}
	if err := d.bin.Save(in.change); err != nil {
		return err
	}
	return d.gone.Save(in.store.Store, in.change, in.key)
}

// isErased reports whether the operator has erased an entry, under any of its source's addresses.
func (in *ingest) isErased(it *item) bool {
	if len(in.erased) == 0 {
		return false
	}
	post := trace.Post{Source: in.key, Key: it.key, Link: sanitize.URL(it.Link(), ""), Title: it.Headline(), Date: dateOf(it.Entry)}
	erased := in.erased.Has(post) || slices.ContainsFunc(in.source.Aliases, func(alias string) bool {
		post.Source = atomstore.KeyOfSource(alias)
		return in.erased.Has(post)
	})
	if b := in.reading.batch; erased {
		b.Problems = slices.DeleteFunc(b.Problems, post.IsSubjectOf)
	}
	return erased
}
