package spider

import (
	"cmp"
	"context"
	"errors"
	"net/http"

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

// firstLocation returns where the source was last found.
func (r *reader) firstLocation() location {
	c := &r.out.last.Contact
	if c.Location == "" || c.Masked || r.out.force {
		return location{}
	}
	return location{c.Location, c.Moved, c.Discovered, c.Referrer}
}

// byKnownLocation reads the source where it was last found. If it is no longer there, the
// configured address may know where it went.
func (r *reader) byKnownLocation(ctx context.Context, parse parser) error {
	first := r.firstLocation()
	err := r.readAt(ctx, first, parse)
	status, _ := errors.AsType[*fetch.StatusError](err)
	lost := status != nil && (status.Code == http.StatusNotFound || status.Code == http.StatusGone) ||
		err != nil && status == nil && r.out.last.Failures >= failuresBeforeBackoff
	if lost && first != (location{}) && r.out.batch == nil && r.readAt(ctx, location{}, parse) == nil {
		return nil
	}
	return err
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
	return r.client().Get(ctx, request)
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
