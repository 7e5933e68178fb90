package spider

import (
	"cmp"
	"context"
	"errors"
	"html"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/spider/internal/page"
)

// readDiscovered subscribes to the node that a page names. Until its payload comes, the page's
// title and address stand in for it.
func (r *reader) readDiscovered(ctx context.Context, pg *page.Page, url string) error {
	l, err := r.ledger()
	if err != nil {
		return err
	}
	last, err := r.nodeMemo()
	if err != nil {
		return err
	}
	if err = r.readNode(ctx, pg.XMPP); last.Address != "" && errors.Is(err, xmpp.ErrNotFound) {
		// A site is written before its new node is made. Until then the old one counts.
		r.out.contact.Validators = fetch.Validators{}
		err = r.readNode(ctx, last.Address)
	}
	b := cmp.Or(r.out.batch, &batch.Batch{Partial: true})
	links := []atomstore.Link{{Rel: "alternate", Href: url}}
	title := atomstore.Text{HTML: html.EscapeString(pg.Title)}
	if !describes(b.Feed) {
		b.Feed = atomstore.Feed{Title: title, Links: links}
	}
	if last.Address == "" && !r.out.last.Stored && len(b.Entries) == 0 && len(l.Keys(func(r *ledger.Record) bool { return r.Position > 0 })) == 0 {
		b.Deleted = nil
		b.Entries = []*atomstore.Entry{{ID: r.stubID(), Title: title, Links: links, Origin: pg.XMPP, Marks: atomstore.Stub}}
	}
	r.out.batch = b
	return err
}

func (r *reader) stubID() string { return madeID + string(r.source.key()) + ":stub" }

// readResource catches up on a source that was discovered on a page. The page may name another
// node by now. If it fails or names none, the known node speaks for the resource.
func (r *reader) readResource(ctx context.Context) error {
	memo, err := r.nodeMemo()
	if err != nil {
		return err
	}
	if memo.Address == "" || r.out.last.Error != "" {
		r.out.contact.Validators = fetch.Validators{}
	}
	response, err := r.get(ctx, location{})
	if err == nil && !response.NotModified {
		r.out.contact.Validators = response.Validators
		r.startParsing()
		if pg := readHTML(response); pg.XMPP != "" {
			return r.readDiscovered(ctx, pg, response.URL)
		}
	}
	if memo.Address == "" {
		return cmp.Or(err, errors.New("the page no longer names a pubsub node"))
	}
	return r.readNode(ctx, memo.Address)
}
