package spider

import (
	"context"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/spider/internal/page"
)

// maxDiscovered is how many of a page's feed links are tried.
const maxDiscovered = 3

// mayBePage reports whether HTML is to be expected at a location. Where there used to be
// a feed, it is an error page, a wall against robots or a parked domain.
func (r *reader) mayBePage(at location) bool {
	s := &r.out.contact
	return !at.discovered && (s.Kind == "" || s.Kind == state.Page || s.Kind == state.Pubsub || s.Discovered)
}

// readPage reads what an HTML page stands for: its pubsub node, its events or its feed.
func (r *reader) readPage(ctx context.Context, at location, response *fetch.Response) error {
	pg := readHTML(response)
	if base := r.mask.address(response.URL); base != response.URL || r.mask.replacer != nil {
		// The links are followed as they are, but the events are stored.
		pg.Events = page.Read(r.mask.text(charset.HTML(response.Body, response.ContentType)), base).Events
	}
	switch {
	case pg.XMPP != "" && r.spider.options.XMPP != nil:
		r.accept(at, response)
		return r.readDiscovered(ctx, pg, response.URL)
	case len(pg.Events.Entries) > 0 && !r.out.contact.Discovered:
		r.accept(at, response)
		r.out.contact.Kind, r.out.batch = state.Page, &pg.Events
		return nil
	case r.out.contact.Kind == state.Page:
		// Nothing is coming up, or this is not the real page. Neither deletes anything.
		r.out.contact.Validators = fetch.Validators{}
		r.out.batch = &batch.Batch{Problems: pg.Events.Problems}
		return nil
	}
	links := slices.Concat(pg.Feeds, pg.Calendars)
	err := feed.ErrHTML
	for i, link := range links[:min(len(links), maxDiscovered)] {
		linkErr := r.readAt(ctx, location{url: link, discovered: true, referrer: response.URL}, r.readResponse)
		if linkErr == nil {
			return nil
		}
		if i == 0 {
			err = fmt.Errorf("the page's feed %s: %w", r.mask.address(link), linkErr)
		}
	}
	return err
}

func readHTML(response *fetch.Response) *page.Page {
	return page.Read(charset.HTML(response.Body, response.ContentType), response.URL)
}
