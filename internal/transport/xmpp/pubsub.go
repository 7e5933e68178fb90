package xmpp

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"strings"
	"time"

	"mellium.im/xmlstream"
	"mellium.im/xmpp/form"
	"mellium.im/xmpp/jid"
	"mellium.im/xmpp/pubsub"
	"mellium.im/xmpp/stanza"
)

// A Setting is a field of a node's configuration, such as pubsub#max_items.
type Setting struct{ Name, Value string }

// request has ask send an iq to a node's service. Size is that of the payload in it.
func (c *Client) request(ctx context.Context, n Node, size int, ask func(context.Context, *conn, stanza.IQ) error) (*frame, error) {
	to, err := jid.Parse(n.Service)
	if err != nil {
		return nil, err
	}
	conn, err := c.connect(ctx, retryDelay)
	if err != nil {
		return nil, err
	}
	if since, ok := conn.silent.Load(n.Service); ok && time.Since(since.(time.Time)) < retryDelay {
		return nil, fmt.Errorf("%s: %w", n.Service, errSilent)
	}
	f, err := conn.request(ctx, to, size, func(ctx context.Context, iq stanza.IQ) error { return ask(ctx, conn, iq) })
	if errors.Is(err, errSilent) && !errors.Is(err, ErrOffline) {
		conn.silent.Store(n.Service, time.Now())
		return nil, fmt.Errorf("%s: %w", n.Service, err)
	}
	return f, err
}

// query makes a request that mellium has no function for, and decodes the answer's content, if into is not nil.
// After an error, that must not be read.
func (c *Client) query(ctx context.Context, n Node, kind stanza.IQType, size int, into any, body xml.TokenReader) (*frame, error) {
	return c.request(ctx, n, size, func(ctx context.Context, conn *conn, iq stanza.IQ) error {
		iq.Type = kind
		return conn.session.UnmarshalIQElement(ctx, body, iq, into)
	})
}

// Create makes a node. It fails with ErrExists if there is one of that name.
func (c *Client) Create(ctx context.Context, n Node, settings ...Setting) error {
	fields := []form.Field{form.Hidden("FORM_TYPE", form.Value(pubsub.NS+"#node_config"))}
	for _, s := range settings {
		fields = append(fields, form.Text(s.Name, form.Value(s.Value)))
	}
	_, err := c.request(ctx, n, 0, func(ctx context.Context, conn *conn, iq stanza.IQ) error {
		return pubsub.CreateNodeIQ(ctx, conn.session, iq, n.Name, form.New(fields...))
	})
	return err
}

// Delete removes a node with its items and subscriptions.
func (c *Client) Delete(ctx context.Context, n Node) error {
	_, err := c.query(ctx, n, stanza.SetIQ, 0, nil, element("pubsub", element("delete", nil, "node", n.Name), "xmlns", pubsub.NSOwner))
	return err
}

// Publish adds or replaces an item. The payload is an XML document in UTF-8.
func (c *Client) Publish(ctx context.Context, n Node, id string, payload []byte) error {
	// A fault that is found halfway through a stanza would cost the connection.
	if err := xml.Unmarshal(payload, new(struct{})); err != nil {
		return fmt.Errorf("the payload is not well-formed: %w", err)
	}
	_, err := c.request(ctx, n, len(payload), func(ctx context.Context, conn *conn, iq stanza.IQ) error {
		_, err := pubsub.PublishIQ(ctx, conn.session, iq, n.Name, id, rootElement(payload))
		return err
	})
	return err
}

// Retract removes an item and has the subscribers told.
func (c *Client) Retract(ctx context.Context, n Node, id string) error {
	_, err := c.request(ctx, n, 0, func(ctx context.Context, conn *conn, iq stanza.IQ) error {
		return pubsub.DeleteIQ(ctx, conn.session, iq, n.Name, id, true)
	})
	return err
}

// rootElement reads a document without what a stream may not hold: the declaration, comments and
// the like. Prefixes stay part of the names, since encoding/xml would declare their namespaces twice.
func rootElement(doc []byte) xml.TokenReader {
	d, started := xml.NewDecoder(bytes.NewReader(doc)), false
	prefixed := func(n xml.Name) xml.Name { return xml.Name{Local: strings.TrimPrefix(n.Space+":"+n.Local, ":")} }
	return xmlstream.ReaderFunc(func() (xml.Token, error) {
		for {
			switch token, err := d.RawToken(); t := token.(type) {
			case nil:
				return nil, err
			case xml.StartElement:
				for i := range t.Attr {
					t.Attr[i].Name = prefixed(t.Attr[i].Name)
				}
				t.Name, started = prefixed(t.Name), true
				return t, nil
			case xml.EndElement:
				return xml.EndElement{Name: prefixed(t.Name)}, nil
			case xml.CharData:
				if started {
					return t, nil
				}
			}
		}
	})
}
