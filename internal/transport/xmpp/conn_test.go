package xmpp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// piped returns a client whose server is the test.
func piped(t *testing.T) (c *Client, session *conn, server net.Conn, next func() *stanza) {
	near, far := net.Pipe()
	c = NewClient(Account{}, nil)
	session = newConn(newStream(near, near), "me@example.org", c.inbox)
	c.attempt = &attempt{done: make(chan struct{}), conn: session}
	close(c.attempt.done)
	t.Cleanup(func() { c.Close(); time.Sleep(time.Minute) })
	r := bufio.NewReader(far)
	return c, session, far, func() *stanza {
		f, err := readFrame(r)
		if err != nil {
			t.Fatal(err)
		}
		return decode(f, "")
	}
}

func TestPings(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, session, server, next := piped(t)
		_, _ = io.WriteString(server, `<iq type="get" id="p" from="example.org"><ping xmlns="urn:xmpp:ping"/></iq><iq type="get" id="q"><other/></iq>`)
		for _, want := range []string{"p result", "q error"} {
			if s := next(); s.id+" "+s.kind != want {
				t.Errorf("got %s %s, want %s", s.id, s.kind, want)
			}
		}
		ping := next()
		_, _ = io.WriteString(server, `<iq type="error" id="`+ping.id+`"/>`)
		if ping.Ping == nil || next().Ping == nil {
			t.Error("no pings")
		}
		<-session.life.Done()
		if err := context.Cause(session.life); !errors.Is(err, ErrOffline) || !errors.Is(err, errSilent) {
			t.Errorf("after an unanswered ping: %v", err)
		}
	})
}

func TestSilentServiceCostsOneWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _, _, _ := piped(t)
		began := time.Now()
		for range 100 {
			if err := c.Subscribe(t.Context(), Node{"pubsub.example.org", "n"}); err == nil || !strings.Contains(err.Error(), "no answer") {
				t.Fatalf("error %v", err)
			}
		}
		if waited := time.Since(began); waited > requestTimeout+time.Second {
			t.Errorf("waited %v on the test's clock", waited)
		}
	})
}
