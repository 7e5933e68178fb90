package spider

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/internal/format/feed"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/spider/internal/calendar"
)

// readResponse parses a source that is one document: a feed, a calendar or a page.
func (r *reader) readResponse(ctx context.Context, at location, response *fetch.Response) error {
	err := r.readBody(ctx, at, response)
	if errors.Is(err, feed.ErrHTML) && r.mayBePage(at) {
		return r.readPage(ctx, at, response)
	}
	return err
}

// readBody parses a calendar or a feed.
func (r *reader) readBody(ctx context.Context, at location, response *fetch.Response) error {
	text := r.decode(calendar.JoinCutCharacters(response.Body), response.ContentType)
	base := r.mask.address(response.URL)
	kind, b, err := state.Feed, batch.Batch{}, error(nil)
	if calendar.Is(text) {
		kind = state.Calendar
		b, err = calendar.Parse(text, base)
	} else {
		b, err = r.parseServed(text, response)
	}
	if err != nil {
		return err
	}
	response.Body = nil
	r.accept(at, response)
	if r.out.contact.Kind = kind; b.CutOff { // the server's validators stand for the whole document
		r.out.contact.Validators = fetch.Validators{}
	}
	r.noteHub(slices.Concat(response.Links, b.Feed.Links), base) // WebSub: headers come before the body
	r.out.batch = &b
	return r.closeGap(ctx, &b, response)
}

// decode returns a feed or a calendar as text, without the source's secrets.
func (r *reader) decode(body []byte, contentType string) string {
	return r.mask.text(charset.Override(r.source.Charset).Document(body, contentType))
}

// noteHub records the WebSub hub that a document names, unless subscribing would take a secret.
func (r *reader) noteHub(links []atomstore.Link, base string) {
	hub, topic := r.mask.address(feed.HrefOf(links, "hub")), r.mask.address(cmp.Or(feed.HrefOf(links, "self"), base))
	if hub == "" || address.HasStandIn(hub) || address.HasStandIn(topic) {
		hub, topic = "", ""
	}
	r.out.contact.Hub, r.out.contact.Topic = hub, topic
}

func (r *reader) parseFeed(text, url string) (batch.Batch, error) {
	return feed.Parse(text, r.source.feedOptions(url))
}

// parseServed is parseFeed for the text of a response, which may say that it is a page.
func (r *reader) parseServed(text string, response *fetch.Response) (batch.Batch, error) {
	o := r.source.feedOptions(r.mask.address(response.URL))
	o.MediaType = response.ContentType
	return feed.Parse(text, o)
}
