package xmpp

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

func notification(items ...string) string {
	return `<message from="PubSub.example.org"><event xmlns="http://jabber.org/protocol/pubsub#event"><items node="n"><item id="x">` +
		strings.Join(items, `</item><item id="x">`) + `</item></items></event></message>`
}

func eventOf(f *frame) Event {
	var m message
	if !(&screen{self: me}).admit(f) || xml.Unmarshal(f.envelope.xml, &m) != nil {
		return Event{}
	}
	ev, _ := m.event(f, time.Time{})
	return ev
}

func readEvent(t *testing.T, r *bufio.Reader) Event {
	t.Helper()
	f, err := readFrame(r)
	if err != nil {
		t.Fatal(err)
	}
	return eventOf(f)
}

func TestPayloadsComeAsSent(t *testing.T) {
	payloads := []string{
		`<a b="/>" c='">'><item>1</item><b/></a>`, `<a><![CDATA[</a></item>]]]></a>`, `<a><!-- </a> --><?pi > ?></a>`,
		"<\U00010400>&nbsp;\xff</\U00010400>", `<a b="` + strings.Repeat(">long", 20) + `"/>`, "",
	}
	stream := " \n" + notification(payloads...) + " <presence/></stream:stream>"
	for _, source := range []io.Reader{strings.NewReader(stream), iotest.OneByteReader(strings.NewReader(stream))} {
		r := bufio.NewReaderSize(source, 16)
		ev := readEvent(t, r)
		if ev.Node != (Node{"pubsub.example.org", "n"}) || len(ev.Items) != len(payloads) {
			t.Fatalf("got %+v", ev)
		}
		for i, want := range payloads {
			if ev.Items[i].Payload != want {
				t.Errorf("got %q, want %q", ev.Items[i].Payload, want)
			}
		}
		readEvent(t, r)
		if _, err := readFrame(r); !errors.Is(err, io.EOF) {
			t.Errorf("at the end: %v", err)
		}
	}
}

func nested(depth int) string { return strings.Repeat("<a>", depth) + strings.Repeat("</a>", depth) }

func TestLimits(t *testing.T) {
	big := "<a>" + strings.Repeat("x", maxPayload) + "</a>"
	r := bufio.NewReader(io.MultiReader(
		strings.NewReader(notification(big, nested(maxDepth+1), nested(maxDepth))+`<iq id="deep">`+nested(maxDepth)+`</iq><iq id="big">`),
		strings.NewReader(strings.Repeat(big, maxStanza/maxPayload)),
		strings.NewReader(`</iq>`+notification("<last/>"))))
	items := readEvent(t, r).Items
	for i, want := range []error{errPayloadSize, errPayloadDepth, nil} {
		if !errors.Is(items[i].Err, want) || (items[i].Payload == "") != (want != nil) {
			t.Errorf("item %d: %v, want %v", i, items[i].Err, want)
		}
	}
	for _, want := range []error{errStanzaDepth, errStanzaSize} {
		f, err := readFrame(r)
		if err != nil {
			t.Fatal(err)
		}
		if _ = f.check(); f.head.ID == "" || !errors.Is(f.envelope.err, want) {
			t.Errorf("iq %q: %v, want %v", f.head.ID, f.envelope.err, want)
		}
	}
	if got := readEvent(t, r).Items[0].Payload; got != "<last/>" {
		t.Errorf("after the limits: %q", got)
	}
}

func TestRedirectsAreRead(t *testing.T) {
	const to = "xmpp:example.org?;node=new"
	r := bufio.NewReader(strings.NewReader(`<message><event xmlns="http://jabber.org/protocol/pubsub#event"><delete node="n">` +
		`<redirect uri="` + to + `"/></delete></event></message>` +
		`<iq type="error"><error><gone xmlns="urn:ietf:params:xml:ns:xmpp-stanzas"> ` + to + ` </gone></error></iq>`))
	if ev := readEvent(t, r); !ev.Deleted || ev.Redirect != to || ev.Node.Service != "me@example.org" {
		t.Errorf("got %+v", ev)
	}
	f, _ := readFrame(r)
	if got := *f.refusal(); got != (Refusal{Condition: "gone", Location: to}) {
		t.Errorf("got %+v", got)
	}
}

func TestInboxIsBounded(t *testing.T) {
	in := newInbox()
	in.setLive(true)
	ev := Event{Items: []Item{{Payload: strings.Repeat("x", maxHeld/4)}}}
	for range 10 {
		in.put(ev)
	}
	for i := range 5 {
		if _, ok, dropped := in.next(); ok != (i < 3) || dropped != (i == 3) {
			t.Errorf("call %d: ok %v, dropped %v", i, ok, dropped)
		}
	}
}

func FuzzFrame(f *testing.F) {
	f.Add(notification("<a b='>'><![CDATA[x]]></a>", "") + `<stream:error><conflict/></stream:error>`)
	f.Fuzz(func(t *testing.T, stream string) {
		r, kept := bufio.NewReaderSize(strings.NewReader(stream), 16), 0
		for frame, err := readFrame(r); err == nil; frame, err = readFrame(r) {
			for _, item := range eventOf(frame).Items {
				if !strings.Contains(stream, item.Payload) {
					t.Errorf("payload %q was not sent", item.Payload)
				}
			}
			if kept++; kept > len(stream) {
				t.Fatal("no progress")
			}
		}
	})
}
