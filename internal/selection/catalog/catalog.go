// Package catalog selects what a planet shows: the entries of its sources, in order, each post
// once, less those that are hidden. It works from the index, and reads an entry only when asked.
package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/parallel"
	"github.com/vesper-planet/vesper/internal/selection/edition"
	"github.com/vesper-planet/vesper/internal/selection/foreign"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Options say what to select from.
type Options struct {
	Sources []Settings
	// Hide holds addresses and ids of posts.
	Hide     []string
	Now      time.Time
	Editions []edition.Edition
	// Corrections are the editor's, the later going before the earlier.
	Corrections []Correction
	// Folders reads the sources that are folders of Atom files.
	Folders *foreign.Reader
}

// A Catalog is a planet's entries at one moment. It is safe for concurrent use.
type Catalog struct {
	// Sources are sorted by name.
	Sources []*Source
	// Posts are newest first. They include backlog, and no event of a calendar.
	Posts []*Item
	// Events are the entries that have one, by source. One event may be among them twice.
	Events []*Item
	Now    time.Time

	store      *atomstore.Store
	hide       match.Names
	hideDigest digest.Sum
	hidings    ledger.Hidings
	editions   []edition.Edition
	selectors  []*selector // one for each edition
	damage     *damage
}

// damage is what reading entries has found, in the planet and in all its editions.
type damage struct {
	mu         sync.Mutex
	unreadable map[*Source]error
}

// An Item is an entry as the catalog knows it.
type Item struct {
	*index.Row
	Source *Source
	// Original is the copy that is shown, if this one is a duplicate.
	Original *Item
	// Correction is nil unless the editor has one for it. The Row is then as corrected.
	Correction *Correction
	Hidden     bool
	isPost     bool
	// Rank is the item's index in Catalog.Posts, if it is there.
	Rank int32
}

// Shown reports whether the item is neither hidden nor a duplicate.
func (it *Item) Shown() bool { return !it.Hidden && it.Original == nil }

// Load reads the state and the indexes.
func Load(ctx context.Context, store *atomstore.Store, indexes index.Reader, o Options) (*Catalog, error) {
	states, err := state.ViewSources(store)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	c := &Catalog{Now: o.Now, store: store, Sources: make([]*Source, len(o.Sources))}
	c.editions, c.damage = o.Editions, &damage{unreadable: map[*Source]error{}}
	err = parallel.Each(ctx, len(o.Sources), func(i int) (err error) {
		c.Sources[i], err = loadSource(ctx, store, indexes, o.Sources[i], states, &o)
		return err
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(c.Sources, func(a, b *Source) int {
		return cmp.Or(strings.Compare(a.sortName, b.sortName), strings.Compare(a.Address, b.Address))
	})
	if err := c.markHidden(o.Hide); err != nil {
		return nil, err
	}
	// On a large planet these two take most of the time, and neither needs the other.
	var wg sync.WaitGroup
	wg.Go(c.markDuplicates)
	all := merge(c.Sources)
	wg.Wait()
	c.collect(all)
	c.correct(o.Corrections)
	c.dropHiddenProblems(o.Now)
	for _, e := range c.editions {
		c.selectors = append(c.selectors, c.newSelector(e))
	}
	return c, nil
}

// collect fills the lists of what is shown, given all items, newest first.
func (c *Catalog) collect(all []*Item) {
	for i, s := range c.Sources {
		s.Rank, s.Posts = i, make([]*Item, 0, len(s.Items))
		for j := range s.Items {
			it := &s.Items[j]
			if it.Original != nil && it.Original.Hidden {
				it.Hidden = true
			}
			if it.Hidden {
				continue
			}
			if it.IsEvent {
				s.Events = append(s.Events, it)
			}
			if it.isPost = it.Original == nil && !it.Marks.Has(atomstore.CalendarOnly); it.isPost {
				s.Posts = append(s.Posts, it)
			}
		}
		c.Events = append(c.Events, s.Events...)
	}
	c.Posts = all[:0]
	for _, it := range all {
		if it.isPost {
			it.Rank, c.Posts = int32(len(c.Posts)), append(c.Posts, it)
		}
	}
}

// Read returns an item's entry, in the version that counts. If its file is damaged or gone the result is nil, and the source
// is among the Unreadable.
func (c *Catalog) Read(it *Item) *atomstore.Entry {
	if it.Source.folder != nil {
		return it.Source.folder.Entries[it.Key]
	}
	e, err := c.store.Read(it.Source.Key, it.Key)
	if err != nil {
		c.damage.mu.Lock()
		defer c.damage.mu.Unlock()
		c.damage.unreadable[it.Source] = err
		return nil
	}
	it.Source.pickVersion(e)
	return e
}

// Unreadable returns the sources whose index has named an entry that could not be read.
// It must not be called during a Read.
func (c *Catalog) Unreadable() map[*Source]error { return c.damage.unreadable }
