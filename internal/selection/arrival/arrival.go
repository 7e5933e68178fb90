// Package arrival records when each post reached the planet, and which posts have yet to be
// announced. Start with Record.
//
// A post arrives with the first build that has it, so those of a folder arrive like any other.
// Its key is kept for as long as its source is: a post that leaves and comes back is not new.
package arrival

import (
	"errors"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

func summarize(s *catalog.Source) state.Summary {
	sum := state.Summary{Newest: s.LastPost.Unix(), Settings: s.State.Settings, Folder: s.Folder != ""}
	if !s.State.Approved.IsZero() {
		sum.Approved = s.State.Approved.Unix()
	}
	for i := range s.Items {
		sum.Sum += uint64(s.Items[i].Key)
	}
	return sum
}

// IsPost reports whether an item is one that others are told of, unless it is hidden or a duplicate.
func IsPost(it *catalog.Item) bool {
	return !it.Marks.Has(atomstore.CalendarOnly | atomstore.Backlog | atomstore.Stub)
}

// estimate returns the earliest time at which a post can have arrived.
func estimate(it *catalog.Item, now time.Time) int64 {
	at := it.Place().Unix()
	if !it.Marks.Has(atomstore.Imported) {
		at = max(at, it.Source.State.FirstSuccess.Unix())
	}
	return min(at, now.Unix())
}

// A Book reads the times of arrival. It needs no lock.
type Book struct {
	store    *atomstore.Store
	now      time.Time
	bySource map[atomstore.SourceKey]*ledger.Ledger
}

// Open returns the book of a store.
func Open(store *atomstore.Store, now time.Time) *Book {
	return &Book{store, now, map[atomstore.SourceKey]*ledger.Ledger{}}
}

// of returns nil if the source's ledger is damaged, which is for spider to tell.
func (b *Book) of(source atomstore.SourceKey) (*ledger.Ledger, error) {
	l, ok := b.bySource[source]
	if ok {
		return l, nil
	}
	l, err := ledger.Open(b.store, source)
	if err != nil {
		l = nil
	}
	b.bySource[source] = l
	return l, state.Tolerate(err)
}

// Arrived returns when a post reached the planet.
func (b *Book) Arrived(it *catalog.Item) (time.Time, error) {
	l, err := b.of(it.Source.Key)
	var at int64
	if l != nil && l.Posts[it.Key] != nil {
		at = l.Posts[it.Key].Arrived
	}
	switch {
	case l != nil && l.Built && at == 0 && IsPost(it): // the next build will find it
		at = b.now.Unix()
	case at == 0 || at > b.now.Unix(): // the latter is the work of a wrong clock
		at = estimate(it, b.now)
	}
	return time.Unix(at, 0), err
}

// Record notes the posts that no earlier build had, and adds those that are news to the queue, if there is one.
func Record(w *atomstore.Writer, c *catalog.Catalog, now time.Time) error {
	outbox, err := state.OutboxFile.Read(w.Store)
	if err != nil {
		return err
	}
	saved := outbox.Built
	summaries, changed := make(map[atomstore.SourceKey]state.Summary, len(c.Sources)), []*catalog.Source(nil)
	for _, s := range c.Sources {
		if s.Folder == "" && s.State.FirstSuccess.IsZero() || s.IsList {
			continue // its first reading is yet to come
		}
		last, known := saved[s.Key]
		summary := summarize(s)
		if summary.Noted = last.Noted; !known || last != summary || last.Noted > now.Unix() { // the last is the work of a wrong clock
			summary.Noted, changed = now.Unix(), append(changed, s)
		}
		summaries[s.Key] = summary
	}
	var dropped []atomstore.SourceKey
	for key, last := range saved {
		// A source that a mistake has taken out of the config keeps its record, as it does its posts.
		if _, present := summaries[key]; !present && w.Has(key) {
			summaries[key] = last
		} else if !present {
			dropped = append(dropped, key)
		}
	}
	if len(changed)+len(dropped) == 0 {
		return nil
	}

	r := recorder{book: Open(w.Store, now), change: w.Change(""), arrived: map[*catalog.Item]bool{}, edited: map[atomstore.SourceKey]bool{}}
	if err := r.addAll(c, changed, saved); err != nil {
		return err
	}
	outbox.Built = summaries
	enqueue(outbox, c, r.arrived, now)
	err = state.OutboxFile.Stage(w.Store, r.change, outbox)
	for _, key := range dropped {
		if saved[key].Folder {
			err = errors.Join(err, state.SetFile(r.change, ledger.File(key), nil))
		}
	}
	if err != nil {
		return err
	}
	return w.Commit(r.change)
}

type recorder struct {
	book   *Book
	change *atomstore.Change
	// arrived holds the items that no earlier build had, and says of each whether it is news.
	arrived map[*catalog.Item]bool
	// edited holds the sources whose ledgers must be written.
	edited map[atomstore.SourceKey]bool
}

// addAll notes the new posts of the sources that have changed, and stages their ledgers. On a first
// build that is every ledger, so only those of posts with a copy are held until the end.
func (r *recorder) addAll(c *catalog.Catalog, changed []*catalog.Source, saved map[atomstore.SourceKey]state.Summary) error {
	var copies []*catalog.Item
	held := map[atomstore.SourceKey]bool{}
	for _, s := range c.Sources {
		for i := range s.Items {
			if it := &s.Items[i]; it.Original != nil && !it.Marks.Has(atomstore.Stub) {
				copies, held[it.Original.Source.Key] = append(copies, it), true
			}
		}
	}
	for _, s := range changed {
		last, known := saved[s.Key]
		err := r.add(s, last, known)
		if err == nil && !held[s.Key] {
			err = r.stage(s.Key)
		}
		if err != nil {
			return err
		}
	}
	err := r.discountCopies(copies)
	for key := range held {
		err = errors.Join(err, r.stage(key))
	}
	return err
}

// stage writes a source's ledger if it has been edited, and lets go of it.
func (r *recorder) stage(key atomstore.SourceKey) error {
	l := r.book.bySource[key]
	if delete(r.book.bySource, key); !r.edited[key] {
		return nil
	}
	return l.Save(r.change)
}

func (r *recorder) add(s *catalog.Source, last state.Summary, known bool) error {
	l, err := r.book.of(s.Key)
	if l == nil {
		return err
	}
	if !l.Built {
		l.Built, known, r.edited[s.Key] = true, false, true
	}
	now := summarize(s)
	for i := range s.Items {
		it := &s.Items[i]
		if !IsPost(it) {
			continue
		}
		record := l.Of(it.Key)
		if record.Arrived > r.book.now.Unix() { // the work of a wrong clock
			record.Arrived, r.edited[s.Key] = estimate(it, r.book.now), true
		}
		if record.Arrived != 0 {
			continue
		}
		// Other options, such as a wider filter or a former address, let in posts that are not new.
		old := !known || it.Marks.Has(atomstore.Imported) || now.Settings != last.Settings && it.Place().Unix() < last.Newest
		if record.Arrived, r.edited[s.Key] = r.book.now.Unix(), true; old {
			record.Arrived = estimate(it, r.book.now)
		}
		// What a feed listed while it was suspect comes in as a new feed's would.
		r.arrived[it] = !old && now.Approved == last.Approved
	}
	return nil
}

// discountCopies deals with a post that has taken the place of its copy from another source.
// It arrived when the copy did.
func (r *recorder) discountCopies(copies []*catalog.Item) error {
	for _, it := range copies {
		_, copyIsNew := r.arrived[it]
		if _, originalIsNew := r.arrived[it.Original]; copyIsNew || !originalIsNew {
			continue
		}
		at, err := r.book.Arrived(it)
		if err != nil {
			return err
		}
		if !IsPost(it) {
			at = it.Place()
		}
		record := r.book.bySource[it.Original.Source.Key].Of(it.Original.Key)
		record.Arrived, r.arrived[it.Original] = min(record.Arrived, at.Unix()), false
	}
	return nil
}
