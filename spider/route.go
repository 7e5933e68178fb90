package spider

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// A route is a way to the source's document.
type route struct {
	location   string // empty for the configured address
	moved      bool
	discovered bool
	referrer   string // the page on which it was discovered
}

// A reader takes in a document that has changed, and calls accept if it was of use.
type reader func(context.Context, route, *fetch.Response) error

// byKnownRoute reads the source where it was last found. If it is no longer there, the
// configured address may know where it went.
func (p *poll) byKnownRoute(ctx context.Context, read reader) error {
	s := &p.state
	if s.Location == "" || s.Masked || p.force {
		return p.readAt(ctx, route{}, read)
	}
	err := p.readAt(ctx, route{s.Location, s.Moved, s.Discovered, s.Referrer}, read)
	status, _ := errors.AsType[*fetch.StatusError](err)
	lost := status != nil && (status.Code == http.StatusNotFound || status.Code == http.StatusGone) ||
		err != nil && status == nil && s.Failures >= patience
	if lost && p.change == nil && (p.readAt(ctx, route{}, read) == nil || p.change != nil) {
		return nil
	}
	return err
}

// readAt fetches the document at the end of a route, and reads it if it has changed.
func (p *poll) readAt(ctx context.Context, r route, read reader) error {
	response, err := p.get(ctx, r)
	if err != nil {
		return err
	}
	// The date of the old address says nothing of the document at a new one (RFC 9110, 15.4).
	if v := &p.state.Validators; response.NotModified && v.ETag == "" && v.LastModified != "" &&
		response.Moved != "" && p.mask.address(response.Moved) != p.state.Location {
		v.LastModified = ""
		return p.readAt(ctx, r, read)
	}
	if response.NotModified {
		p.accept(r, response)
		return nil
	}
	return read(ctx, r, response)
}

// get fetches the document at the end of a route, conditionally if it is the usual one.
func (p *poll) get(ctx context.Context, r route) (*fetch.Response, error) {
	request := fetch.Request{
		URL:     p.source.url(),
		From:    p.source.List,
		Accept:  fetch.AcceptFeed,
		Timeout: p.source.Timeout,
		MaxSize: p.source.MaxSize,
	}
	switch {
	case r.discovered && r.referrer != "":
		request.URL, request.From = r.location, request.Referrer(&fetch.Response{URL: r.referrer})
	case r.location != "":
		request.URL, request.From = r.location, cmp.Or(request.From, request.URL)
	}
	s := &p.state
	usual := p.mask.address(r.location) == s.Location || s.Masked && r.discovered == s.Discovered
	if usual && !p.stale() {
		request.Validators = s.Validators
	}
	if p.pass.Get == nil {
		return p.http.Get(ctx, request)
	}
	response, err := p.pass.Get(p.source.Address, request)
	if errors.Is(err, context.Canceled) {
		p.fatal = err
	}
	return response, err
}

// accept remembers a response that was of use: its validators, its lifetime and where it was.
func (p *poll) accept(r route, response *fetch.Response) {
	if response.Moved != "" {
		r.location, r.moved = response.Moved, r.moved || !r.discovered
	}
	s := &p.state
	s.Location, s.Moved, s.Discovered = p.mask.address(r.location), r.moved, r.discovered
	s.Masked = s.Location != r.location
	if s.Kind != state.List {
		s.Referrer = p.mask.address(r.referrer)
	}
	s.Validators = response.Validators
	p.wait(response.Fresh)
}
