package site

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/splice/internal/feeds"
)

func (s *Site) addFeeds() {
	o := &s.options
	items := s.latest()
	sum := s.sum(items)
	s.add("atom.xml", sum, func(r *rendering) ([]byte, error) { return feeds.Atom(s.feed(r.path, items)), nil })
	s.add("rss20.xml", sum, func(r *rendering) ([]byte, error) { return feeds.RSS(s.feed(r.path, items)), nil })
	s.add("feed.json", sum, func(r *rendering) ([]byte, error) { return feeds.JSON(s.feed(r.path, items)) })

	members := s.members()
	var sources digest.Sum
	for _, source := range members {
		sources = sources.Add(uint64(s.looks[source.Rank].digest)).Text(string(source.State.Kind))
	}
	s.add("opml.xml", sources, func(*rendering) ([]byte, error) { return feeds.OPML(o.Name, o.OwnerName, members), nil })
}

// feed returns the feed at a path.
func (s *Site) feed(path string, items []*catalog.Item) *feeds.Feed {
	return s.feedOf(path, s.entriesOnPage(items))
}

func (s *Site) feedOf(path string, entries iter.Seq2[*catalog.Item, *atomstore.Entry]) *feeds.Feed {
	o := &s.options
	f := &feeds.Feed{Link: s.URL(""), Self: s.URL(path), Title: o.Name, Subtitle: o.Description, Owner: o.OwnerName}
	// A reader who trusts a hub that is never pinged gets no news, and without Self there is no topic.
	if f.Self != "" && slices.Contains(o.HubFeeds, s.folder+path) {
		f.Hub = o.Hub
	}
	f.ID = cmp.Or(f.Self, fmt.Sprintf("urn:vesper:planet:%s:%s", atomstore.KeyOfEntry(o.Name), s.folder+path))
	if o.Locales != nil {
		f.Lang = s.planet.Lang
	}
	// Readers would show only one of two entries with the same id. It stays with the post from its
	// own site, or else with the older, which they may have seen.
	type holder struct {
		item  *catalog.Item
		entry *atomstore.Entry
	}
	holders := map[string]holder{}
	for it, stored := range entries {
		if it.Marks.Has(atomstore.Stub) {
			continue
		}
		e := s.Public(it, stored)
		published := o.KeptFeeds[s.folder+path].KeepsID(it.Place()) // by a template, which gives an id to its newest post
		if published {
			e.ID = stored.ID
		}
		f.Entries = append(f.Entries, e)
		newer, taken := holders[e.ID]
		if taken && (published || newer.item.Nearness() > it.Nearness()) {
			e.ID = feeds.ScopedID(it.Source.Key, e.ID)
		} else if taken {
			newer.entry.ID = feeds.ScopedID(newer.item.Source.Key, e.ID)
		}
		holders[e.ID] = holder{it, e}
	}
	return f
}

// Public returns an item's entry as the planet passes it on.
func (s *Site) Public(it *catalog.Item, stored *atomstore.Entry) *atomstore.Entry {
	page := ""
	if path := pagePath(it); s.top.byPath[path] != nil {
		page = s.URL(path)
	}
	return feeds.Public(stored, it.Source, page)
}
