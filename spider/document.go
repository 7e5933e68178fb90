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
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/spider/internal/calendar"
)

// readDocument reads a source that is one document: a feed, a calendar or a page.
func (p *poll) readDocument(ctx context.Context) error {
	if p.state.Kind == state.Pubsub {
		return p.readResource(ctx)
	}
	return p.byKnownRoute(ctx, p.readResponse)
}

// readResponse reads a document that has changed.
func (p *poll) readResponse(ctx context.Context, r route, response *fetch.Response) error {
	err := p.readBody(ctx, r, response)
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
