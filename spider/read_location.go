package spider

import (
	"cmp"
	"context"

	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// A location is where the source's document is looked for. The zero value is the configured address.
type location struct {
	url        string
	moved      bool
	discovered bool
	referrer   string // the page on which it was discovered
}

func (l location) or(configured string) string { return cmp.Or(l.url, configured) }

// A parser takes in a document that has changed, and calls accept if it was of use.
type parser func(context.Context, location, *fetch.Response) error

// lastLocation returns where the source was last found.
func (r *reader) lastLocation() location {
	c := &r.out.contact
	if c.Location == "" || c.Masked {
		return location{}
	}
	return location{c.Location, c.Moved, c.Discovered, c.Referrer}
}

// firstLocation returns where to look first. Now and then that is the configured address, whatever
// is remembered: the redirect may have been a mistake, or a captive portal's.
func (r *reader) firstLocation() location {
	if r.out.weekly || r.out.force {
		return location{}
	}
	return r.lastLocation()
}

// byKnownLocation reads the source at the configured address or the remembered one, and if the
// first fails in any way, at the other. If both fail, the remembered one's error counts.
func (r *reader) byKnownLocation(ctx context.Context, parse parser) error {
	first, last, before := r.firstLocation(), r.lastLocation(), r.out.contact
	err := r.readAt(ctx, first, parse)
	switch {
	case last == location{}:
		return err
	case first == last:
		spare := fetch.Overloaded(err, r.out.host) != "" && fetch.Host(r.source.url()) == r.out.host
		if err != nil && !spare && r.readAt(ctx, location{}, parse) == nil {
			return nil
		}
		return err
	case err == nil && (r.out.contact.Location == before.Location || !r.isAnotherFeed()):
		return nil
	}
	// A blog's former domain may have lapsed, while the blog goes on where it moved to.
	other, otherContact := r.out.batch, r.out.contact
	r.out.batch, r.out.contact = nil, before
	lastErr := r.readAt(ctx, last, parse)
	if lastErr != nil && err == nil {
		r.out.batch, r.out.contact = other, otherContact
		return nil
	}
	return lastErr
}

// readAt fetches the document at a location, and parses it if it has changed.
func (r *reader) readAt(ctx context.Context, at location, parse parser) error {
	response, err := r.get(ctx, at)
	if err != nil {
		return err
	}
	// The date of the old address says nothing of the document at a new one (RFC 9110, 15.4).
	if c := &r.out.contact; response.NotModified && c.Validators.ETag == "" && c.Validators.LastModified != "" &&
		response.Moved != "" && r.mask.address(response.Moved) != c.Location {
		c.Validators.LastModified = ""
		return r.readAt(ctx, at, parse)
	}
	if response.NotModified {
		r.accept(at, response)
		return nil
	}
	r.startParsing()
	return parse(ctx, at, response)
}

// get fetches the document at a location, conditionally if it is the usual one.
func (r *reader) get(ctx context.Context, at location) (*fetch.Response, error) {
	request := fetch.Request{
		URL:     at.or(r.source.url()),
		From:    r.source.List,
		Accept:  fetch.AcceptFeed,
		Timeout: r.source.Timeout,
		MaxSize: r.source.MaxSize,
		Turn:    r.turn,
	}
	request.WasRationed = fetch.IsRationing(r.out.last.Coded(r.out.last.Error))
	switch {
	case at.discovered && at.referrer != "":
		request.From = fetch.Request{URL: r.source.url(), From: r.source.List}.Referrer(&fetch.Response{URL: at.referrer})
	case at.url != "":
		request.From = cmp.Or(r.source.List, r.source.url())
	}
	c := &r.out.contact
	usual := r.mask.address(at.url) == c.Location || c.Masked && at.discovered == c.Discovered
	if usual && !r.out.full {
		request.Validators = c.Validators
	}
	r.stopParsing() // whoever holds that place must not wait for a turn
	response, err := r.client().Get(ctx, request)
	if err == nil {
		r.spider.witnesses.hear(fetch.Host(response.URL), response.Date, r.spider.options.Now())
	}
	return response, err
}

// accept remembers a response that was of use: its validators, its lifetime and where it was.
func (r *reader) accept(at location, response *fetch.Response) {
	if response.Moved != "" {
		at.url, at.moved = response.Moved, at.moved || !at.discovered
	}
	c := &r.out.contact
	c.Location, c.Moved, c.Discovered = r.mask.address(at.url), at.moved, at.discovered
	c.Masked = c.Location != at.url
	if c.Kind != state.List {
		c.Referrer = r.mask.address(at.referrer)
	}
	c.Validators, c.WaitUntil = response.Validators, waitUntil(r.now, response.Fresh)
}
