package reports

import (
	"slices"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// CountShared returns how many of the items a source has too.
func CountShared(items []catalog.Item, s *catalog.Source) (shared int) {
	for _, it := range items {
		if slices.ContainsFunc(s.Items, func(has catalog.Item) bool {
			return has.Keys.Link == it.Keys.Link && (has.Key == it.Key && has.Keys == it.Keys || match.IsCopy(new(has.Traits()), new(it.Traits()), 2, true))
		}) {
			shared++
		}
	}
	return shared
}

// duplicateOf returns the source that s repeats: one at the same address, which it notes in
// seen, or one that has all of its posts.
func duplicateOf(s *catalog.Source, seen map[string]*catalog.Source) *catalog.Source {
	var twin *catalog.Source
	for _, name := range []string{s.CurrentAddress(), s.State.Location} {
		if name = address.Canonical(name); name != "" && seen[name] == nil {
			seen[name] = s
		} else if name != "" && seen[name] != s {
			twin = seen[name]
		}
	}
	if twin != nil || len(s.Items) == 0 {
		return twin
	}
	// Only the newest count: two feeds of one blog need not go equally far back.
	for _, it := range s.Items[:min(len(s.Items), 10)] {
		if it.Original == nil || twin != nil && it.Original.Source != twin {
			return nil
		}
		twin = it.Original.Source
	}
	return twin
}

// SameFeed returns the source that has a feed's title, site and newest posts, whatever its address.
func SameFeed(sources []*catalog.Source, feed *catalog.Source) *catalog.Source {
	newest := feed.Items[:min(len(feed.Items), 10)]
	for _, s := range sources {
		a, b := &s.State.Feed, &feed.State.Feed
		if len(newest) > 0 && a.Title.HTML == b.Title.HTML && a.Link() == b.Link() && CountShared(newest, s) == len(newest) {
			return s
		}
	}
	return nil
}
