package site

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
)

// A page is rendered in memory, so these limits on text, in bytes, are what keeps a few very large
// posts from stopping a build.
const (
	// maxPageText is the room of a page or feed for large posts. The first may take more.
	maxPageText = 8 << 20
	// A post is large if it has more than largePost.
	largePost = 64 << 10
	// maxCachedText is how much is kept in memory for the next route. The rest is read again.
	maxCachedText = 16 << 20
)

// An entryCache reads an item once for all the pages and feeds that show it.
type entryCache struct {
	byRow sync.Map // *index.Row to func() *cachedEntry
	text  atomic.Int64
}

type cachedEntry struct {
	size int
	// overTagged says that the post would add more than maxTaggedBytes to the feeds of its tags.
	overTagged bool
	// whole is nil if there was no room for it, and abridged unless the post is large or overTagged.
	whole, abridged *atomstore.Entry
}

// cached returns nil if the item cannot be read.
func (s *Site) cached(it *catalog.Item) *cachedEntry {
	read, ok := s.entries.byRow.Load(it.Row)
	if !ok {
		read, _ = s.entries.byRow.LoadOrStore(it.Row, sync.OnceValue(func() *cachedEntry { return s.entries.add(s.catalog.ReadPublic(it)) }))
	}
	return read.(func() *cachedEntry)()
}

func (cache *entryCache) add(e *atomstore.Entry) *cachedEntry {
	if e == nil {
		return nil
	}
	c := &cachedEntry{size: len(e.Title.HTML) + len(e.Summary.HTML) + len(e.Content.HTML) + len(e.Excerpt.HTML) + len(e.Rights.HTML) + len(e.Record)}
	if cache.text.Add(int64(c.size)) <= maxCachedText {
		c.whole = e
	}
	if c.overTagged = c.size*len(e.Categories) > maxTaggedBytes; c.overTagged || c.size > largePost {
		short := *e
		feeds.Abridge(&short)
		short.Rights, short.Record = atomstore.Text{}, ""
		// A copy, since an entry's strings keep the text of its whole file in memory.
		c.abridged, _ = atomstore.Unmarshal(atomstore.Marshal(&short))
	}
	return c
}

// entry returns an item's whole entry, or nil if it cannot be read.
func (s *Site) entry(it *catalog.Item) *atomstore.Entry {
	switch c := s.cached(it); {
	case c == nil:
		return nil
	case c.whole != nil:
		return c.whole
	}
	return s.catalog.ReadPublic(it)
}

// entriesOnPage yields the items of one page or feed that can be read, with their entries. A large
// post for which the newer ones have left no room is abridged.
func (s *Site) entriesOnPage(items []*catalog.Item) iter.Seq2[*catalog.Item, *atomstore.Entry] {
	return s.fit(items, false)
}

// entriesOfTag is entriesOnPage for a tag's feed.
func (s *Site) entriesOfTag(items []*catalog.Item) iter.Seq2[*catalog.Item, *atomstore.Entry] {
	return s.fit(items, true)
}

func (s *Site) fit(items []*catalog.Item, ofTag bool) iter.Seq2[*catalog.Item, *atomstore.Entry] {
	return func(yield func(*catalog.Item, *atomstore.Entry) bool) {
		room := maxPageText
		for _, it := range items {
			c := s.cached(it)
			if c == nil {
				continue
			}
			e := c.abridged
			switch {
			case ofTag && c.overTagged:
			case c.size <= largePost:
				e = s.entry(it)
			case c.size <= room, room == maxPageText:
				e, room = s.entry(it), room-c.size
			}
			if e != nil && !yield(it, e) {
				return
			}
		}
	}
}
