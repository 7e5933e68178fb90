package spider

import (
	"fmt"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/store/state"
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
		var known *knownPosts
		for to, s := range c.states.ByAddress {
			recent := s.FirstSuccess.After(old.FirstSuccess) && old.LastSuccess.Sub(s.FirstSuccess) < overlap
			if s.Left || !recent || !c.turnover[from] && !c.turnover[to] {
				continue
			}
			if known == nil {
				rows, _ := c.store.Store.Index(atomstore.KeyOfSource(from)) // without them there is only no hint
				known = new(newKnownPosts(rows, &state.Ledger{}))
			}
			if verdictOn(address.Canonical(old.Feed.Link()), address.Canonical(s.Feed.Link())) == agrees || c.sharesPosts(to, *known) {
				old.Successor, c.dirty = to, true
				c.report.news(s.Shown(to), fmt.Sprintf("seems to be %s, which has left with its posts and its page\nhint: to keep them, give its section the option formerly = %s", old.Shown(from), from))
				break
			}
		}
	}
}

// sharesPosts reports whether a source has one known link, or two known titles: one may be "Hello world".
func (c *commit) sharesPosts(source string, known knownPosts) bool {
	rows, _ := c.store.Store.Index(atomstore.KeyOfSource(source))
	titles := 0
	for i := range rows {
		its := cluesOfRow(&rows[i])
		if known.clues[its.title] {
			titles++
		}
		if known.clues[its.link] || titles == 2 {
			return true
		}
	}
	return false
}
