package spider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/charset"
	"github.com/vesper-planet/vesper/internal/feed"
	"github.com/vesper-planet/vesper/internal/fetch"
	"github.com/vesper-planet/vesper/internal/state"
	"github.com/vesper-planet/vesper/internal/xmltree"
	"github.com/vesper-planet/vesper/spider/internal/batch"
	"github.com/vesper-planet/vesper/spider/internal/calendar"
)

// A route is a way to the source's document.
type route struct {
	location   string // empty for the configured address
	moved      bool
	discovered bool
	referrer   string // the page on which it was discovered
}

// readDocument reads a source that is one document: a feed, a calendar or a page.
func (p *poll) readDocument(ctx context.Context) error {
	if p.state.Kind == state.Pubsub {
		return p.readResource(ctx)
	}
	return p.byKnownRoute(func(r route) error { return p.readAt(ctx, r) })
}

// byKnownRoute reads the source where it was last found. If it is no longer there, the
// configured address may know where it went.
func (p *poll) byKnownRoute(read func(route) error) error {
	s := &p.state
	if s.Location == "" || s.Masked || p.force {
		return read(route{})
	}
	err := read(route{s.Location, s.Moved, s.Discovered, s.Referrer})
	status, _ := errors.AsType[*fetch.StatusError](err)
	lost := status != nil && (status.Code == http.StatusNotFound || status.Code == http.StatusGone) ||
		err != nil && status == nil && s.Failures >= patience
	if lost && p.change == nil && (read(route{}) == nil || p.change != nil) {
		return nil
	}
	return err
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

func (p *poll) readAt(ctx context.Context, r route) error {
	response, err := p.get(ctx, r)
	if err != nil {
		return err
	}
	if response.NotModified {
		p.accept(r, response)
		return nil
	}
	err = p.readBody(ctx, r, response)
	if errors.Is(err, feed.ErrHTML) && p.mayBePage(r) {
		return p.readPage(ctx, r, response)
	}
	return err
}

// readBody ingests a calendar or a feed.
func (p *poll) readBody(ctx context.Context, r route, response *fetch.Response) error {
	p.reading <- struct{}{}
	defer func() { <-p.reading }()

	text := p.mask.text(charset.Document(calendar.Mend(response.Body), response.ContentType))
	base := p.mask.address(response.URL)
	kind, b, err := state.Feed, batch.Batch{}, error(nil)
	if calendar.Is(text) {
		kind = state.Calendar
		b, err = calendar.Parse(text, base)
	} else {
		b, err = p.parseFeed(text, base)
	}
	if err != nil {
		return err
	}
	response.Body = nil
	p.accept(r, response)
	if p.state.Kind = kind; b.CutOff { // the server's validators stand for the whole document
		p.state.Validators = fetch.Validators{}
	}
	p.noteHub(slices.Concat(response.Links, b.Feed.Links), base) // WebSub: headers come before the body
	return p.ingest(ctx, b, whole)
}

// noteHub records the WebSub hub that a document names, unless subscribing would take a secret.
func (p *poll) noteHub(links []atomstore.Link, base string) {
	hub, topic := p.mask.address(linkTo(links, "hub")), p.mask.address(cmp.Or(linkTo(links, "self"), base))
	if hub == "" || address.HasStandIn(hub) || address.HasStandIn(topic) {
		hub, topic = "", ""
	}
	p.state.Hub, p.state.Topic = hub, topic
}

func (p *poll) parseFeed(text, url string) (batch.Batch, error) {
	doc, err := feed.Parse(text, p.source.feedOptions(url))
	if err != nil {
		return batch.Batch{}, err
	}
	if doc.CutOff && len(doc.Entries) == 0 {
		return batch.Batch{}, xmltree.ErrCutOff
	}
	return batch.Batch{
		Feed:     doc.Feed,
		Entries:  doc.Entries,
		Deleted:  doc.Deleted,
		Drafts:   doc.Drafts,
		Problems: doc.Problems,
		CutOff:   doc.CutOff,
	}, nil
}

func linkTo(links []atomstore.Link, rel string) string {
	if i := slices.IndexFunc(links, func(l atomstore.Link) bool { return l.Rel == rel }); i >= 0 {
		return links[i].Href
	}
	return ""
}

// Push ingests a feed document that a WebSub hub sent for a source. It adds and updates
// entries, and says nothing of those that it leaves out. A document that is no feed changes
// nothing, and is an error.
func (s *Spider) Push(ctx context.Context, w *atomstore.Writer, source Source, body []byte, contentType string) (Report, error) {
	r, err := s.begin(w)
	if err != nil {
		return Report{}, err
	}
	p := r.newPoll(&source, false)
	b, err := p.parseFeed(p.mask.text(charset.Document(body, contentType)), cmp.Or(p.state.Topic, source.Address))
	if err != nil {
		return Report{}, fmt.Errorf("%s: %w", source.Address, err)
	}
	p.do(ctx, func(ctx context.Context) error { return p.ingest(ctx, b, part) })
	if err := r.record(p); err != nil {
		return Report{}, err
	}
	return r.end(ctx)
}
