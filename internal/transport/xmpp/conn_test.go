package xmpp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	mellium "mellium.im/xmpp"
	"mellium.im/xmpp/jid"
	"mellium.im/xmpp/stanza"
	streams "mellium.im/xmpp/stream"
)

var (
	me       = jid.MustParse("me@example.org")
	someNode = Node{Service: "pubsub.example.org", Name: "n"}
)

// piped returns a client whose server is the test, a function that speaks for the server, and what the client sends.
func piped(t *testing.T) (c *Client, say func(format string, args ...any), sent <-chan *frame) {
	near, far := net.Pipe()
	say = func(format string, args ...any) { fmt.Fprintf(far, format, args...) }
	go say(`<stream:stream xmlns="jabber:client" xmlns:stream=%q>`, streams.NS)
	s := newStream(near, near)
	session, err := mellium.NewSession(context.Background(), me.Domain(), me, s, 0,
		func(_ context.Context, in, out *streams.Info, s *mellium.Session, _ any) (mellium.SessionState, io.ReadWriter, any, error) {
			in.XMLNS, out.XMLNS = stanza.NSClient, stanza.NSClient
			r := s.TokenReader()
			defer r.Close()
			_, err := r.Token()
			return mellium.Ready, nil, nil, err
		})
	if err != nil {
		t.Fatal(err)
	}
	c = NewClient(Account{}, nil)
	c.conn = newConn(session, s, c.inbox)
	t.Cleanup(func() { c.Close(); time.Sleep(time.Minute) })
	frames := make(chan *frame, 100)
	go func() {
		defer far.Close()
		r := bufio.NewReader(far)
		for f, err := readFrame(r); err == nil && f.check() == nil; f, err = readFrame(r) {
			frames <- f
		}
	}()
	return c, say, frames
}

func TestPings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, say, sent := piped(t)
		say(`<iq type="get" id="p" from="example.org"><ping xmlns="urn:xmpp:ping"/></iq><iq type="get" id="q"><other/></iq><iq type="get" id="r"/>`)
		for _, want := range []string{"p result", "q error", "r error"} {
			if head := (<-sent).head; head.ID+" "+string(head.Type) != want {
				t.Errorf("got %s %s, want %s", head.ID, head.Type, want)
			}
		}
		ping := <-sent
		say(`<iq type="error" id=%q/>`, ping.head.ID)
		for _, f := range []*frame{ping, <-sent} {
			if !strings.Contains(string(f.envelope.xml), "urn:xmpp:ping") {
				t.Errorf("not a ping: %s", f.envelope.xml)
			}
		}
		<-c.conn.life.Done()
		if err := context.Cause(c.conn.life); !errors.Is(err, ErrOffline) || !errors.Is(err, errSilent) {
			t.Errorf("after an unanswered ping: %v", err)
		}
	})
}

func TestSilentServiceCostsOneWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _, _ := piped(t)
		began := time.Now()
		for range 100 {
			if err := c.Delete(t.Context(), someNode); err == nil || !strings.Contains(err.Error(), "no answer") {
				t.Fatalf("error %v", err)
			}
		}
		if waited := time.Since(began); waited > requestTimeout+time.Second {
			t.Errorf("waited %v on the test's clock", waited)
		}
	})
}

// Each of these answers costs at most its own request. ID stands for the request's.
func TestAnswers(t *testing.T) {
	const (
		head    = `<iq id="ID" from="pubsub.example.org" `
		refusal = head + `type="error"> <error><conflict xmlns="urn:ietf:params:xml:ns:xmpp-stanzas"/></error></iq>`
	)
	for answer, want := range map[string]string{
		head + `type="result"> <![CDATA[ ]]><!-- c --><?pi?></iq>`: "<nil>",
		refusal: "conflict",
		`<iq id="ID" type="result" from="mallory@example.org/x"/>` + refusal:                                                   "conflict",
		`<iq id="ID" type="result"/>` + refusal:                                                                                "conflict",
		`<iq id="ID" type="result" from="mallory@example.org" xmlns:c="jabber:client" c:from="pubsub.example.org"/>` + refusal: "conflict",
		"<message><\U00010400/></message><message><stream:error/></message><iq type='get' from='@'/>" + refusal:                "conflict",
		head + `type="result"><stream:features/></iq>`:                                                                         "malformed",
		head + `type="result"><a>&nbsp;</a></iq>`:                                                                              "malformed",
		head + `type="result"><other/></iq>`:                                                                                   "malformed",
		head + `type="result">` + nested(maxDepth) + `</iq>`:                                                                   "nested deeper",
	} {
		synctest.Test(t, func(t *testing.T) {
			c, say, sent := piped(t)
			go func() { say("%s", strings.ReplaceAll(answer, "ID", (<-sent).head.ID)) }()
			if err := c.Publish(t.Context(), someNode, "i", []byte("<a/>")); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%.200s: got %v, want %s", answer, err, want)
			}
			say("%s", notification("<next/>"))
			synctest.Wait()
			if events := c.inbox.take(someNode); len(events) != 1 || events[0].Items[0].Payload != "<next/>" {
				t.Errorf("%.200s: then came %v", answer, events)
			}
		})
	}
}

func TestPayloadIsPublishedAsWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const want = `<a xmlns="urn:a" xmlns:t="urn:t" xml:lang="de"><t:b t:c="&lt;">x &amp; y</t:b></a>`
		c, _, sent := piped(t)
		_ = c.Publish(t.Context(), someNode, "i", []byte("<?xml version='1.0'?>\n<!-- c -->"+want+"\n")) // nobody answers
		if got := string((<-sent).payloads[0].xml); got != want {
			t.Errorf("got %s", got)
		}
	})
}
