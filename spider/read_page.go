package spider

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/problem"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/sanitize"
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
		pg.Events = page.Read(r.mask.text(charset.Override(r.source.Charset).HTML(response.Body, response.ContentType)), base).Events
	}
	if pg.XMPP != "" && r.spider.xmpp != nil {
		r.accept(at, response)
		return r.readDiscovered(ctx, pg, response.URL)
	}
	// A calendar has more than its page shows. But a source goes on being what it has been.
	if kind := r.out.contact.Kind; pg.Calendar != "" && (kind == "" || kind == state.Calendar) {
		err := r.readAt(ctx, location{url: pg.Calendar, discovered: true, referrer: response.URL}, r.readResponse)
		if err == nil || kind == state.Calendar {
			return err
		}
	}
	err := r.readEventsOrFeed(ctx, at, response, pg)
	if r.out.contact.Offered = ""; len(pg.Calendars) > 0 && r.out.contact.Kind != state.Calendar {
		r.out.contact.Offered = r.mask.address(pg.Calendars[0])
	}
	return err
}

func (r *reader) readEventsOrFeed(ctx context.Context, at location, response *fetch.Response, pg *page.Page) error {
	title, usual := sanitize.Text(pg.Events.Feed.Title.HTML), sanitize.Text(r.out.last.Feed.Title.HTML)
	switch {
	case len(pg.Events.Entries) > 0 && !r.out.contact.Discovered,
		r.out.contact.Kind == state.Page && title == usual: // nothing is coming up
		r.accept(at, response)
		r.out.contact.Kind, r.out.batch = state.Page, &pg.Events
		return nil
	case r.out.contact.Kind == state.Page:
		// This is more likely an error page, or a wall against robots.
		r.out.contact.Validators = fetch.Validators{}
		r.out.batch = &batch.Batch{Problems: append(pg.Events.Problems,
			fmt.Errorf("the page has no events and is titled %.80q, not %.80q, so its events are kept", title, usual))}
		return nil
	}
	err := r.readLinked(ctx, response, pg)
	if err == nil || pg.Refresh == "" || pg.Refresh == response.URL || len(pg.Feeds) > 0 {
		return err
	}
	// A static host cannot redirect, so its page sends the browser on: to the feed, or to a page that names it.
	onward := func(ctx context.Context, at location, next *fetch.Response) error {
		if err := r.readResponse(ctx, at, next); !errors.Is(err, feed.ErrHTML) {
			return err
		}
		return r.readLinked(ctx, next, readHTML(next))
	}
	if r.readAt(ctx, location{url: pg.Refresh, discovered: true, referrer: response.URL}, onward) == nil {
		return nil
	}
	return err
}

// readLinked reads the first of a page's feeds and calendars that works.
func (r *reader) readLinked(ctx context.Context, response *fetch.Response, pg *page.Page) error {
	links := slices.Concat(pg.Feeds, pg.Calendars, pg.Likely)
	err := feed.ErrHTML
	for i, link := range links[:min(len(links), maxDiscovered)] {
		linkErr := r.readAt(ctx, location{url: link, discovered: true, referrer: response.URL}, r.readResponse)
		if linkErr == nil {
			return nil
		}
		if i == 0 && len(links) > len(pg.Likely) {
			err = problem.Errorf("page_feed", "the page's feed %s: %w", r.mask.address(link), linkErr)
		}
	}
	return err
}

func readHTML(response *fetch.Response) *page.Page {
	return page.Read(charset.HTML(response.Body, response.ContentType), response.URL)
}
