package spider

import (
	"context"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/spider/internal/page"
)

// maxDiscovered is how many of a page's feed links are tried.
const maxDiscovered = 3

// mayBePage reports whether HTML is to be expected at the end of a route. Where there used to be
// a feed, it is an error page, a wall against robots or a parked domain.
func (p *poll) mayBePage(r route) bool {
	s := &p.state
	return !r.discovered && (s.Kind == "" || s.Kind == state.Page || s.Kind == state.Pubsub || s.Discovered)
}

// readPage reads what an HTML page stands for: its pubsub node, its events or its feed.
func (p *poll) readPage(ctx context.Context, r route, response *fetch.Response) error {
	pg := readHTML(response)
	if base := p.mask.address(response.URL); base != response.URL || p.mask.replacer != nil {
		// The links are followed as they are, but the events are stored.
		pg.Events = page.Read(p.mask.text(charset.HTML(response.Body, response.ContentType)), base).Events
	}
	switch {
	case pg.XMPP != "" && p.options.XMPP != nil:
		p.accept(r, response)
		return p.readDiscovered(ctx, pg, response.URL)
	case len(pg.Events.Entries) > 0 && !p.state.Discovered:
		p.accept(r, response)
		p.state.Kind = state.Page
		return p.ingest(ctx, pg.Events, whole)
	case p.state.Kind == state.Page:
		// Nothing is coming up, or this is not the real page. Neither deletes anything.
		p.state.Validators = fetch.Validators{}
		p.noteProblems(pg.Events.Problems)
		return nil
	}
	links := slices.Concat(pg.Feeds, pg.Calendars)
	err := feed.ErrHTML
	for i, link := range links[:min(len(links), maxDiscovered)] {
		linkErr := p.readAt(ctx, route{location: link, discovered: true, referrer: response.URL}, p.readResponse)
		if linkErr == nil || p.change != nil {
			return linkErr
		}
		if i == 0 {
			err = fmt.Errorf("the page's feed %s: %w", p.mask.address(link), linkErr)
		}
	}
	return err
}

func readHTML(response *fetch.Response) *page.Page {
	return page.Read(charset.HTML(response.Body, response.ContentType), response.URL)
}
