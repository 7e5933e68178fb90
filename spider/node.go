package spider

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/fetch"
	"github.com/vesper-planet/vesper/internal/state"
	"github.com/vesper-planet/vesper/internal/xmpp"
	"github.com/vesper-planet/vesper/spider/internal/batch"
	"github.com/vesper-planet/vesper/spider/internal/page"
	"github.com/vesper-planet/vesper/spider/internal/pubsub"
)

var errNoAccount = errors.New("no XMPP account: set xmpp_jid and a password")

// readNode catches up on the pubsub node at an address.
func (p *poll) readNode(ctx context.Context, address string) error {
	return p.follow(ctx, func(last pubsub.Memo, o pubsub.Options) (batch.Batch, pubsub.Memo, error) {
		o.Refetch = p.stale()
		return pubsub.Sync(ctx, p.options.XMPP, address, last, o)
	})
}

// follow ingests what has changed on the source's node.
func (p *poll) follow(ctx context.Context, read func(pubsub.Memo, pubsub.Options) (batch.Batch, pubsub.Memo, error)) error {
	if p.options.XMPP == nil {
		return errNoAccount
	}
	last, err := p.nodeMemo()
	if err != nil {
		return err
	}
	b, memo, err := read(last, pubsub.Options{Feed: p.source.feedOptions("")})
	s := &p.state
	s.Kind, s.Node = state.Pubsub, memo.Node
	p.wait(0) // the lifetime of the page that named the node is not the node's
	if p.isNode() {
		s.Location, s.Moved = memo.MovedTo(), memo.MovedTo() != ""
	}
	if err == nil && (len(b.Entries)+len(b.Deleted)+len(b.Problems)+len(s.Problems) > 0 || memo.Gone && s.Stored || p.stale()) {
		if !p.isNode() && (len(b.Entries)+len(b.Deleted) > 0 || memo.Gone) {
			b.Deleted = append(b.Deleted, p.stubID())
		}
		err = p.ingest(ctx, b, whole)
	}
	if data, _ := json.Marshal(memo); !slices.Equal(data, p.ledger.Memo) {
		if err := p.setMemo(data, nil); err != nil {
			return err
		}
	}
	if err == nil && memo.Gone {
		return fmt.Errorf("%w: the node was deleted", errGone)
	}
	return err
}

func (p *poll) nodeMemo() (memo pubsub.Memo, err error) {
	if err = p.openLedger(); err == nil && json.Unmarshal(p.ledger.Memo, &memo) != nil {
		memo = pubsub.Memo{}
	}
	return memo, err
}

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

func (p *poll) stubID() string { return "urn:vesper:" + string(p.key) + ":stub" }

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

// Notify ingests a pubsub event for those of the sources that are subscribed to its node.
// An event from anyone but their service changes nothing.
func (s *Spider) Notify(ctx context.Context, w *atomstore.Writer, sources []Source, events ...xmpp.Event) (Report, error) {
	r, err := s.begin(w)
	if err != nil {
		return Report{}, err
	}
	byNode := map[string][]xmpp.Event{}
	for _, event := range events {
		byNode[event.Node.String()] = append(byNode[event.Node.String()], event)
	}
	for i := range sources {
		events := byNode[r.sources.Of(sources[i].Address).Node]
		for j, event := range events {
			p := r.newPoll(&sources[i], false)
			p.do(ctx, func(ctx context.Context) error {
				return p.follow(ctx, func(last pubsub.Memo, o pubsub.Options) (batch.Batch, pubsub.Memo, error) {
					if p.stale() { // one event is not the whole node
						o.Refetch = true
						return pubsub.Sync(ctx, s.options.XMPP, last.Address, last, o)
					}
					return pubsub.Apply(ctx, s.options.XMPP, event, last, o)
				})
			})
			err := r.record(p)
			if err == nil && j+1 < len(events) { // the next event builds on this one
				err = r.commit()
			}
			if err != nil {
				return r.report, err
			}
		}
	}
	return r.end(ctx)
}

// unsubscribe ends the subscriptions of sources that have left the planet. One that cannot be
// ended now is tried again on the next run.
func (r *run) unsubscribe(ctx context.Context, sources []Source) error {
	kept, followed := map[string]bool{}, map[string]bool{}
	for i := range sources {
		kept[sources[i].Address], followed[r.sources.Of(sources[i].Address).Node] = true, true
	}
	for address, s := range r.sources.ByAddress {
		if s.Node == "" || kept[address] || r.options.XMPP == nil {
			continue
		}
		p := r.newPoll(&Source{Address: address}, false)
		memo, err := p.nodeMemo()
		if err != nil {
			return err
		}
		if !followed[s.Node] { // the subscription is the account's, and another source may share it
			if err := pubsub.Unsubscribe(ctx, r.options.XMPP, memo); err != nil {
				r.options.Logger.Info("cannot unsubscribe yet", "source", address, "error", err)
				continue
			}
		}
		memo.Subscribed, p.state.Node = false, ""
		if err := errors.Join(p.setMemo(json.Marshal(memo)), p.save()); err != nil {
			return err
		}
		if err := r.record(p); err != nil {
			return err
		}
	}
	return nil
}
