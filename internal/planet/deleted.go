package planet

import (
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// seemDeleted returns the posts that the planet shows, and that have left a feed which still lists
// older ones. They did not scroll out, so their author has probably taken them down.
func (p *Planet) seemDeleted(c *catalog.Catalog, s *catalog.Source) ([]Post, error) {
	if s.Retired || s.Folder != "" || !s.State.Kind.Traits().LooseIDs { // the other kinds delete for themselves
		return nil, nil
	}
	ledger, err := state.ReadLedger(p.Store, s.Key)
	if err != nil {
		return nil, state.Tolerate(err)
	}
	listed := state.StoredKeys(ledger.Listed)
	var posts []Post
	window := feedWindow(s.Items, listed)
	for i := range window {
		it := &window[i]
		if listed[it.Key] || it.Hidden {
			continue
		}
		// Some feeds list what was last edited, however old it is.
		gone := c.Read(it)
		if gone != nil && slices.ContainsFunc(window[i+1:], func(older catalog.Item) bool {
			if !listed[older.Key] {
				return false
			}
			e := c.Read(&older)
			return e != nil && (!e.Updated.After(gone.Updated) || !e.Updated.After(it.Place()))
		}) {
			posts = append(posts, p.namedPost(c, it))
		}
	}
	return posts, nil
}

// feedWindow returns the newest items, as far as the feed seems to reach: to where the listed ones
// are furthest ahead of the others. That leaves out an old post that is pinned to the feed.
func feedWindow(items []catalog.Item, listed map[atomstore.EntryKey]bool) []catalog.Item {
	end, lead, best := 0, 0, 0
	for i := range items {
		if !listed[items[i].Key] {
			lead--
		} else if lead++; lead >= best {
			end, best = i+1, lead
		}
	}
	return items[:end]
}
