package xmpp

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

// An Item is one item of a node.
type Item struct {
	ID string
	// Payload is XML as the server sent it, unchecked. It is empty if none came.
	Payload string
	// Err names the limit for which the payload was dropped.
	Err error
}

// A Setting is a field of a node's configuration, such as pubsub#max_items.
type Setting struct{ Name, Value string }

// pubsub sends a request whose pubsub element, of the namespace with the given suffix, is filled by fill.
func (c *Client) pubsub(ctx context.Context, kind, suffix string, n Node, fill func(w *xmlwrite.Writer, self string)) (*stanza, error) {
	return c.request(ctx, kind, n.Service, func(self string) []byte {
		var w xmlwrite.Writer
		w.Start("pubsub", "xmlns", nsPubsub+suffix)
		fill(&w, self)
		w.End()
		return w.Buf
	})
}

// Subscribe subscribes the account's bare JID: a full one would outlive its session.
// On Prosody and ejabberd, subscribing twice makes one subscription.
func (c *Client) Subscribe(ctx context.Context, n Node) error {
	s, err := c.pubsub(ctx, "set", "", n, func(w *xmlwrite.Writer, self string) {
		w.Element("subscribe", "", "node", n.Name, "jid", self)
	})
	if err == nil && s.Pubsub.Subscription.State == "pending" {
		return errors.New("the node's owner has yet to approve the subscription")
	}
	return err
}

// Unsubscribe ends the account's subscription. Having none, or no node, is not an error.
func (c *Client) Unsubscribe(ctx context.Context, n Node) error {
	_, err := c.pubsub(ctx, "set", "", n, func(w *xmlwrite.Writer, self string) {
		w.Element("unsubscribe", "", "node", n.Name, "jid", self)
	})
	if r, ok := errors.AsType[*Refusal](err); ok && (r.Detail == "not-subscribed" || r.Condition == "gone" || r.Is(ErrNotFound)) {
		return nil
	}
	return err
}

// Items returns a node's items, oldest first: those with the given IDs, or else all.
// Whole is false if the service says that it left some out.
func (c *Client) Items(ctx context.Context, n Node, ids ...string) (items []Item, whole bool, err error) {
	s, err := c.pubsub(ctx, "get", "", n, func(w *xmlwrite.Writer, _ string) {
		w.Start("items", "node", n.Name)
		for _, id := range ids {
			w.Element("item", "", "id", id)
		}
		w.End()
	})
	if err != nil {
		return nil, false, err
	}
	if s.Pubsub.Items == nil {
		return nil, false, errors.New("the answer holds no list of items")
	}
	items = s.items(s.Pubsub.Items)
	return items, s.Pubsub.Count <= len(items), nil
}

// Create makes a node. It fails with ErrExists if there is one of that name.
func (c *Client) Create(ctx context.Context, n Node, settings ...Setting) error {
	_, err := c.pubsub(ctx, "set", "", n, func(w *xmlwrite.Writer, _ string) {
		w.Element("create", "", "node", n.Name)
		w.Start("configure")
		w.Start("x", "xmlns", "jabber:x:data", "type", "submit")
		for _, s := range append([]Setting{{"FORM_TYPE", nsPubsub + "#node_config"}}, settings...) {
			w.Start("field", "var", s.Name)
			w.Element("value", s.Value)
			w.End()
		}
		w.End()
		w.End()
	})
	return err
}

// Delete removes a node with its items and subscriptions.
func (c *Client) Delete(ctx context.Context, n Node) error {
	_, err := c.pubsub(ctx, "set", "#owner", n, func(w *xmlwrite.Writer, _ string) {
		w.Element("delete", "", "node", n.Name)
	})
	return err
}

// Publish adds or replaces an item. The payload is an XML document in UTF-8.
func (c *Client) Publish(ctx context.Context, n Node, id string, payload []byte) error {
	element, err := rootElement(payload)
	if err != nil {
		return fmt.Errorf("the payload is not well-formed: %w", err)
	}
	_, err = c.pubsub(ctx, "set", "", n, func(w *xmlwrite.Writer, _ string) {
		w.Start("publish", "node", n.Name)
		w.Markup("item", string(element), "id", id)
		w.End()
	})
	return err
}

// Retract removes an item and has the subscribers told.
func (c *Client) Retract(ctx context.Context, n Node, id string) error {
	_, err := c.pubsub(ctx, "set", "", n, func(w *xmlwrite.Writer, _ string) {
		w.Start("retract", "node", n.Name, "notify", "true")
		w.Element("item", "", "id", id)
		w.End()
	})
	return err
}

// rootElement returns a document without what a stream may not hold: the declaration, comments
// and the like. For those, as for XML that is not well-formed, a server ends the connection.
func rootElement(doc []byte) ([]byte, error) {
	var element []byte
	d := xml.NewDecoder(bytes.NewReader(doc))
	for depth := 0; ; {
		from := d.InputOffset()
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return nil, errors.New("it has no element")
		} else if err != nil {
			return nil, err
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			if depth--; depth == 0 {
				return append(element, doc[from:d.InputOffset()]...), nil
			}
		case xml.CharData:
		default:
			continue
		}
		if depth > 0 {
			element = append(element, doc[from:d.InputOffset()]...)
		}
	}
}
