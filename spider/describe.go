package spider

import (
	"encoding/json"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// describe records what the source says of itself.
func (p *poll) describe(f atomstore.Feed) {
	s := &p.state
	was := state.Identity{Title: sanitize.Text(s.Feed.Title.HTML), Link: s.Feed.Link(), Until: p.clock.now}
	s.Feed = detach(clean.Feed(f))
	title, link := sanitize.Text(s.Feed.Title.HTML), s.Feed.Link()
	differs := func(id *state.Identity) bool {
		return !strings.EqualFold(id.Title, title) && address.Canonical(id.Link) != address.Canonical(link)
	}
	switch {
	case s.Was != nil && !differs(s.Was):
		s.Was = nil
	case was.Title != "" && was.Link != "" && title != "" && link != "" && differs(&was):
		s.Was = &was
	}
}

// detach returns a copy of f whose strings are its own. A parser's are parts of the whole
// document, which they would keep in memory for the rest of the run.
func detach(f atomstore.Feed) (copied atomstore.Feed) {
	if data, err := json.Marshal(f); err != nil || json.Unmarshal(data, &copied) != nil {
		return f
	}
	return copied
}
