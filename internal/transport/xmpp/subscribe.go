package xmpp

import (
	"context"
	"encoding/xml"
	"errors"
	"slices"

	"mellium.im/xmpp/jid"
	"mellium.im/xmpp/pubsub"
	"mellium.im/xmpp/stanza"

	"github.com/vesper-planet/vesper/internal/problem"
)

// A Subscription is what must be remembered of one.
type Subscription struct {
	// ID is the subid, if the service gives one.
	ID string `json:"id,omitempty"`
	// Multiple says that the service makes another subscription for each request (XEP-0060, 6.1.6).
	Multiple bool `json:"multiple,omitempty"`
}

// Subscribe sees to it that the account's bare JID is subscribed, once: a full one would outlive
// its session. It takes what the last call returned, and returns that with an error.
//
// A node that was deleted and created again has lost its subscribers, yet Prosody goes on listing
// them. So a service is simply asked again, until it is seen to make a second subscription of that.
func (c *Client) Subscribe(ctx context.Context, n Node, last Subscription) (Subscription, error) {
	var (
		s   = last
		ids []string
		err error
	)
	if last.Multiple {
		if ids, err = c.subscriptions(ctx, n); err != nil {
			return last, err
		}
	}
	if len(ids) == 0 {
		a := new(answer)
		if _, err := c.query(ctx, n, stanza.SetIQ, 0, a, c.subscriptionRequest("subscribe", n, "")); err != nil {
			return last, err
		} else if a.Subscription.State == "pending" {
			return last, problem.Errorf("xmpp_approval", "the node's owner has yet to approve the subscription")
		}
		if s.ID = a.Subscription.ID; last.ID != "" && s.ID != last.ID {
			ids, _ = c.subscriptions(ctx, n) // the new one works even if the others cannot be listed
		}
	}
	// Two sources may share a node, and must agree on which to keep.
	if len(ids) > 0 {
		s.ID, s.Multiple = slices.Min(ids), s.Multiple || len(ids) > 1
		_ = c.unsubscribeAll(ctx, n, slices.DeleteFunc(ids, func(id string) bool { return id == s.ID })) // or else next time
	}
	c.subIDs.Store(n, s.ID)
	return s, nil
}

// Unsubscribe ends the account's subscriptions to a node. Having none, or no node, is not an error.
func (c *Client) Unsubscribe(ctx context.Context, n Node) error {
	c.subIDs.Delete(n)
	err := c.unsubscribeAll(ctx, n, []string{""})
	if r, ok := errors.AsType[*Refusal](err); !ok || r.Condition != "bad-request" {
		return err
	}
	// The service wants to be told which one.
	ids, err := c.subscriptions(ctx, n)
	if err != nil {
		return err
	}
	return c.unsubscribeAll(ctx, n, ids)
}

func (c *Client) unsubscribeAll(ctx context.Context, n Node, ids []string) error {
	for _, id := range ids {
		_, err := c.query(ctx, n, stanza.SetIQ, 0, nil, c.subscriptionRequest("unsubscribe", n, id))
		r, refused := errors.AsType[*Refusal](err)
		if err != nil && (!refused || r.Detail != "not-subscribed" && r.Detail != "invalid-subid" && r.Condition != "gone" && !r.Is(ErrNotFound)) {
			return err
		}
	}
	return nil
}

// subscriptions returns the IDs of the bare JID's subscriptions to a node.
func (c *Client) subscriptions(ctx context.Context, n Node) (ids []string, err error) {
	a := new(answer)
	if _, err := c.query(ctx, n, stanza.GetIQ, 0, a, element("pubsub", element("subscriptions", nil, "node", n.Name), "xmlns", pubsub.NS)); err != nil {
		return nil, err
	}
	for _, s := range a.Subscriptions {
		// Openfire leaves out the node that was asked about.
		if s.ID != "" && s.State == "subscribed" && s.JID == c.self() && (s.Node == "" || s.Node == n.Name) {
			ids = append(ids, s.ID)
		}
	}
	return ids, nil
}

func (c *Client) subscriptionRequest(verb string, n Node, id string) xml.TokenReader {
	return element("pubsub", element(verb, nil, "node", n.Name, "jid", c.self(), "subid", id), "xmlns", pubsub.NS)
}

func (c *Client) self() string {
	self, _ := jid.Parse(c.account.JID) // the login reports a bad one
	return self.Bare().String()
}
