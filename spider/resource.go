package spider

import (
	"cmp"
	"context"
	"errors"
	"html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/spider/internal/page"
)

// readDiscovered subscribes to the node that a page names. Until its payload comes, the page's
// title and address stand in for it.
func (p *poll) readDiscovered(ctx context.Context, pg *page.Page, url string) error {
	links := []atomstore.Link{{Rel: "alternate", Href: url}}
	title := atomstore.Text{HTML: html.EscapeString(pg.Title)}
	p.describe(atomstore.Feed{Title: title, Links: links})
	last, err := p.nodeMemo()
	if err != nil {
		return err
	}
	err = p.readNode(ctx, pg.XMPP)
	if last.Address != "" && errors.Is(err, xmpp.ErrNotFound) {
		// A site is written before its new node is made. Until then the old one counts.
		p.state.Validators = fetch.Validators{}
		return p.readNode(ctx, last.Address)
	}
	if _, broken := errors.AsType[storeError](err); broken || last.Address != "" || p.state.Stored || len(p.ledger.Listed) > 0 {
		return err
	}
	stub := &atomstore.Entry{ID: p.stubID(), Title: title, Links: links, Origin: pg.XMPP, Marks: atomstore.Stub}
	if stubErr := p.ingest(ctx, batch.Batch{Entries: []*atomstore.Entry{stub}}, part); stubErr != nil {
		return stubErr
	}
	return err
}

func (p *poll) stubID() string { return madeID + string(p.key) + ":stub" }

// readResource catches up on a source that was discovered on a page. The page may name another
// node by now. If it fails or names none, the known node speaks for the resource.
func (p *poll) readResource(ctx context.Context) error {
	memo, err := p.nodeMemo()
	if err != nil {
		return err
	}
	if memo.Address == "" || p.state.Error != "" {
		p.state.Validators = fetch.Validators{}
	}
	response, err := p.get(ctx, route{})
	if err == nil && !response.NotModified {
		p.state.Validators = response.Validators
		if pg := readHTML(response); pg.XMPP != "" {
			return p.readDiscovered(ctx, pg, response.URL)
		}
	}
	if memo.Address == "" {
		return cmp.Or(err, errors.New("the page no longer names a pubsub node"))
	}
	return p.readNode(ctx, memo.Address)
}
