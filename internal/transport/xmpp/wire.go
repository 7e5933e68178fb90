package xmpp

import (
	"bytes"
	"encoding/xml"
	"strconv"
	"strings"
	"time"

	"mellium.im/xmlstream"
	"mellium.im/xmpp/stanza"
)

// element returns an element for a request. The attributes are pairs of a name and a value,
// and one with an empty value is left out.
func element(name string, content xml.TokenReader, attributes ...string) xml.TokenReader {
	start := xml.StartElement{Name: xml.Name{Local: name}}
	for i := 0; i < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			start.Attr = append(start.Attr, xml.Attr{Name: xml.Name{Local: attributes[i]}, Value: attributes[i+1]})
		}
	}
	return xmlstream.Wrap(content, start)
}

func text(s string) xml.TokenReader { return xmlstream.Token(xml.CharData(s)) }

// An answer is what is read of the pubsub element in a result, or of a service discovery's query.
type answer struct {
	Items         *wireItems         `xml:"items"`
	Set           resultSet          `xml:"http://jabber.org/protocol/rsm set"`
	Subscription  wireSubscription   `xml:"subscription"`
	Subscriptions []wireSubscription `xml:"subscriptions>subscription"`
	Listed        []struct {
		Name string `xml:"name,attr"`
		Node string `xml:"node,attr"`
	} `xml:"item"`
	Fields []struct {
		Name  string `xml:"var,attr"`
		Value string `xml:"value"`
	} `xml:"x>field"`
}

// A resultSet places a page in its list (XEP-0059). Mellium's type cannot hold the negative index that ejabberd sends.
type resultSet struct {
	First string `xml:"first"`
	Last  string `xml:"last"`
	Count *int   `xml:"count"`
}

type wireSubscription struct {
	Node  string `xml:"node,attr"`
	JID   string `xml:"jid,attr"`
	ID    string `xml:"subid,attr"`
	State string `xml:"subscription,attr"`
}

// A message is what is read of one.
type message struct {
	Delay struct {
		Stamp string `xml:"stamp,attr"`
	} `xml:"urn:xmpp:delay delay"`
	Event struct {
		Items  *wireItems `xml:"items"`
		Purge  *wireNode  `xml:"purge"`
		Delete *wireNode  `xml:"delete"`
	} `xml:"http://jabber.org/protocol/pubsub#event event"`
}

type wireItems struct {
	Node      string     `xml:"node,attr"`
	Items     []wireItem `xml:"item"`
	Retracted []wireItem `xml:"retract"`
}

type wireItem struct {
	ID      string `xml:"id,attr"`
	Payload string `xml:",chardata"` // an index into the frame's payloads
}

type wireNode struct {
	Node     string `xml:"node,attr"`
	Redirect struct {
		URI string `xml:"uri,attr"`
	} `xml:"redirect"`
}

func (f *frame) items(list *wireItems) []Item {
	items := make([]Item, len(list.Items))
	for i, w := range list.Items {
		items[i].ID = w.ID
		if n, err := strconv.Atoi(w.Payload); err == nil && n >= 0 && n < len(f.payloads) {
			items[i].Payload, items[i].Err = string(bytes.TrimSpace(f.payloads[n].xml)), f.payloads[n].err
		}
	}
	return items
}

// event returns the notification that the message of a frame holds, if any.
func (m *message) event(f *frame, now time.Time) (Event, bool) {
	ev := Event{Node: Node{Service: f.head.From.String()}, Storable: f.head.Type != "headline", sent: now}
	if stamp, err := time.Parse(time.RFC3339, m.Delay.Stamp); err == nil {
		ev.sent = stamp
	}
	switch e := m.Event; {
	case f.head.Type == stanza.ErrorIQ:
	case e.Items != nil:
		ev.Node.Name, ev.Items = e.Items.Node, f.items(e.Items)
		for _, w := range e.Items.Retracted {
			ev.Retracted = append(ev.Retracted, w.ID)
		}
	case e.Purge != nil:
		ev.Node.Name, ev.Purged = e.Purge.Node, true
	case e.Delete != nil:
		ev.Node.Name, ev.Deleted, ev.Redirect = e.Delete.Node, true, strings.TrimSpace(e.Delete.Redirect.URI)
	}
	return ev, ev.Node.Name != ""
}
