package announce

import (
	"context"
	"errors"
	"html"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

const (
	noticeID = "vesper-notice"
	// closed stands in a memo for a notice that names no new node.
	closed = "closed"
	// maxFailures ends the tries at a former service or account, which may well be gone for good.
	// From an hourly cron job it is two days.
	maxFailures = 48
)

// windUp deals with a node if it is no longer in use. It is deleted with its resource.
// Otherwise it stays, so that a subscriber can find its notice however late it comes.
func (p *publisher) windUp(ctx context.Context, address string, resources map[string]Item) {
	m := p.nodes[address]
	successor, moved := p.current[m.Resource]
	if p.stopped || moved && successor.String() == address {
		return
	}
	n, err := xmpp.ParseNode(address)
	if err != nil {
		delete(p.nodes, address)
		return
	}
	notice := closed
	if moved {
		notice = successor.String()
	}

	// With no service, the caller has no reason to list its resources.
	item, listed := resources[m.Resource]
	if m.Resource != "" && !listed && (p.options.Service != "" || !p.options.exists(m.Resource)) {
		if err = p.client.Delete(ctx, n); err == nil {
			err = xmpp.ErrNotFound
		}
	} else {
		if m.Resource == "" {
			err = p.retractDeleted(ctx, n, &m)
		}
		if err == nil && m.Notice != notice && !p.behind[m.Resource] {
			if err = p.client.Publish(ctx, n, noticeID, p.notice(n, notice, item)); err == nil {
				m.Notice = notice
			}
		}
	}

	switch {
	case errors.Is(err, xmpp.ErrNotFound):
		delete(p.nodes, address)
		return
	case p.ok(ctx, n, err):
		m.Failures = 0
	case !p.stopped && (n.Service != NodeOf(p.options, "").Service || isForbidden(err)):
		m.Failures++
	}
	if p.nodes[address] = m; m.Failures >= maxFailures {
		delete(p.nodes, address)
	}
}

// isForbidden is how a service answers when the node belongs to the planet's former account.
func isForbidden(err error) bool {
	refusal, ok := errors.AsType[*xmpp.Refusal](err)
	return ok && refusal.Condition == "forbidden"
}

// notice returns the entry that tells the subscribers of n where to go: to the new node,
// or with none, to the resource's web page.
func (p *publisher) notice(n xmpp.Node, successor string, resource Item) []byte {
	e := &atomstore.Entry{ID: n.String() + ";item=" + noticeID, Updated: time.Now().Truncate(time.Second)}
	e.Source.Name = p.options.Planet
	if successor != closed {
		e.Title.HTML = "This node has moved"
		e.Content.HTML = "It continues at " + html.EscapeString(successor)
		e.Links = []atomstore.Link{{Rel: xmpp.RelSuccessor, Href: successor}}
		return marshal(e)
	}
	e.Title.HTML = "This node is no longer updated"
	e.Categories = []atomstore.Category{{Term: xmpp.TermClosed, Scheme: xmlns.Vesper}}
	if resource.Load != nil {
		// The link is a courtesy: the notice goes out without it if the entry cannot be read.
		if entry, err := resource.Load(); err == nil && isPublic(entry.Link()) {
			e.Links = []atomstore.Link{{Rel: "alternate", Href: entry.Link()}}
		}
	}
	return marshal(e)
}
