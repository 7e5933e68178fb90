package spider

import (
	"fmt"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/match"
)

// overlap is how long before a source leaves its successor may have arrived.
const overlap = 90 * 24 * time.Hour

// markLeft notes which of the known sources are no longer among the planet's.
func (c *commit) markLeft(sources []Source) {
	kept := make(map[string]bool, len(sources))
	for _, source := range sources {
		kept[source.Address] = true
		for _, alias := range source.Aliases {
			kept[alias] = true
		}
	}
	for address, s := range c.states.ByAddress {
		if s.Left == kept[address] {
			s.Left, c.dirty, c.turnover[address] = !s.Left, true, true
		}
	}
}

// reportMoves tells the operator, once, of a source that has left while another has arrived with
// the same site or posts. Only pairs of which one has come or gone in this commit are looked at.
func (c *commit) reportMoves() {
	if len(c.turnover) == 0 {
		return
	}
	for from, old := range c.states.ByAddress {
		if !old.Left || old.Successor != "" || !old.Stored {
			continue
		}
		for to, s := range c.states.ByAddress {
			recent := s.FirstSuccess.After(old.FirstSuccess) && old.LastSuccess.Sub(s.FirstSuccess) < overlap
			if s.Left || !recent || !c.turnover[from] && !c.turnover[to] {
				continue
			}
			if site := address.Canonical(old.Feed.Link()); site != "" && site == address.Canonical(s.Feed.Link()) || c.sharePosts(from, to) {
				old.Successor, c.dirty = to, true
				c.report.news(s.Shown(to), fmt.Sprintf("seems to be %s, which has left with its posts and its page\nhint: to keep them, give its section the option formerly = %s", old.Shown(from), from))
				break
			}
		}
	}
}

// sharePosts reports whether the newest posts of one source are among another's.
func (c *commit) sharePosts(from, to string) bool {
	const newest = 50
	old, _ := newRecognizer(c.store.Store, atomstore.KeyOfSource(from)) // without them there is only no hint
	current, _ := newRecognizer(c.store.Store, atomstore.KeyOfSource(to))
	var entries []match.Entry
	for _, post := range current.known[:min(len(current.known), newest)] {
		entries = append(entries, match.Entry{Traits: post.Traits, Key: post.IDs[1], Is: match.None})
	}
	return slices.Contains(match.Pair(entries, old.known, true).Intact, true)
}
