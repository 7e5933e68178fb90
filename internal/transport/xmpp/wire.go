package xmpp

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"time"

	"mellium.im/xmpp/jid"
)

const (
	nsPubsub = "http://jabber.org/protocol/pubsub"
	nsPing   = "urn:xmpp:ping"
)

// A stanza holds all that is read of an iq, a message or a stream error.
type stanza struct {
	name, id, kind, from string
	// err says why only the above could be read.
	err      error
	payloads []part

	Error *wireError `xml:"error"`
	Ping  *struct{}  `xml:"urn:xmpp:ping ping"`
	Delay struct {
		Stamp string `xml:"stamp,attr"`
	} `xml:"urn:xmpp:delay delay"`
	Pubsub struct {
		Items        *wireItems       `xml:"items"`
		Count        int              `xml:"set>count"`
		Subscription wireSubscription `xml:"subscription"`
	} `xml:"http://jabber.org/protocol/pubsub pubsub"`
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

type wireSubscription struct {
	State string `xml:"subscription,attr"`
}

// decode reads a frame. A stanza with no sender is from the account itself.
func decode(f *frame, account string) *stanza {
	s := &stanza{from: account, err: f.envelope.err, payloads: f.payloads}
	d := xml.NewDecoder(bytes.NewReader(f.envelope.xml))
	token, _ := d.Token()
	start, ok := token.(xml.StartElement)
	if !ok {
		return s
	}
	s.name = start.Name.Local
	for _, a := range start.Attr {
		switch a.Name {
		case xml.Name{Local: "id"}:
			s.id = a.Value
		case xml.Name{Local: "type"}:
			s.kind = a.Value
		case xml.Name{Local: "from"}:
			s.from = canonical(a.Value)
		}
	}
	if s.err != nil {
		return s
	}
	var err error
	if s.name == "error" {
		s.Error = new(wireError)
		err = d.DecodeElement(s.Error, &start)
	} else {
		err = d.DecodeElement(s, &start)
	}
	if err != nil {
		s.err = fmt.Errorf("the answer is malformed: %w", err)
	}
	return s
}

func canonical(address string) string {
	if j, err := jid.Parse(address); err == nil {
		return j.String()
	}
	return address
}

func (s *stanza) items(list *wireItems) []Item {
	items := make([]Item, len(list.Items))
	for i, w := range list.Items {
		items[i].ID = w.ID
		if n, err := strconv.Atoi(w.Payload); err == nil && n >= 0 && n < len(s.payloads) {
			items[i].Payload, items[i].Err = string(bytes.TrimSpace(s.payloads[n].xml)), s.payloads[n].err
		}
	}
	return items
}

// event returns the notification that a message holds, if any.
func (s *stanza) event(now time.Time) (Event, bool) {
	ev := Event{Node: Node{Service: s.from}, sent: now}
	if stamp, err := time.Parse(time.RFC3339, s.Delay.Stamp); err == nil {
		ev.sent = stamp
	}
	switch e := s.Event; {
	case s.err != nil || s.kind == "error":
		return Event{}, false
	case e.Items != nil:
		ev.Node.Name, ev.Items = e.Items.Node, s.items(e.Items)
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
