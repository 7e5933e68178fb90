package xmpp

import (
	"context"
	"crypto/rand"
	"encoding/xml"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"mellium.im/xmlstream"
	mellium "mellium.im/xmpp"
	"mellium.im/xmpp/jid"
	"mellium.im/xmpp/mux"
	"mellium.im/xmpp/ping"
	"mellium.im/xmpp/stanza"

	"github.com/vesper-planet/vesper/internal/problem"
)

const (
	requestTimeout = 20 * time.Second
	// byteTime is added to a time-out for each byte on its way. Servers throttle what they
	// read: Debian's ejabberd to 3 kB a second.
	byteTime = time.Second / 2000
	// requestSize is about the bytes of a request without a payload.
	requestSize = 200
	// pingInterval is short of the minute after which some NAT routers forget a connection.
	pingInterval = 30 * time.Second
)

var errSilent = errors.New("no answer in time")

// A conn is one session. It is never reused once it has ended.
type conn struct {
	session *mellium.Session
	self    jid.JID // bare
	screen  *screen
	// unanswered counts the bytes of the requests that wait.
	unanswered atomic.Int64
	// silent holds when each service last let a request time out.
	silent sync.Map

	life context.Context // its cause says why the session ended
	end  context.CancelCauseFunc

	presence sync.Mutex
	replayed bool
}

func newConn(session *mellium.Session, s *stream, in *inbox) *conn {
	c := &conn{session: session, self: session.LocalAddr().Bare()}
	c.screen = &screen{r: s.buffer, self: c.self, fail: c.fail}
	s.ByteReader = c.screen
	c.life, c.end = context.WithCancelCause(context.Background())
	context.AfterFunc(c.life, func() { s.socket.Close() })
	go c.serve(in)
	go c.keepAlive()
	return c
}

func (c *conn) fail(cause error) {
	c.end(offline{problem.Errorf("xmpp_lost", "lost the connection to the XMPP server: %w", stableError(context.Background(), cause))})
}

// close ends the stream and lets the server end its own, so that it holds no session to route to.
func (c *conn) close() {
	defer time.AfterFunc(time.Second, func() { c.end(errClosed) }).Stop()
	_ = c.session.Close() // either way the connection ends
	<-c.life.Done()
}

// serve answers pings and collects events. An error from the handler would end the session, so it
// returns none for a stanza that it cannot read. Mellium refuses a request that got no answer.
func (c *conn) serve(in *inbox) {
	pings := mux.New(stanza.NSClient, ping.Handle())
	c.fail(c.session.Serve(mellium.HandlerFunc(func(r xmlstream.TokenReadEncoder, start *xml.StartElement) error {
		var m message
		if start.Name.Local != "message" {
			_ = pings.HandleXMPP(r, start)
		} else if xml.NewTokenDecoder(xmlstream.MultiReader(xmlstream.Token(*start), r)).Decode(&m) == nil {
			if ev, ok := m.event(c.screen.current, time.Now()); ok {
				in.put(ev)
			}
		}
		return nil
	})))
}

func (c *conn) keepAlive() {
	for ticks := time.Tick(pingInterval); ; {
		select {
		case <-c.life.Done():
			return
		case <-ticks:
			if err := c.ping(c.life); err != nil {
				c.fail(err)
			}
		}
	}
}

// ping makes a round trip to the server. A refusal is an answer too.
func (c *conn) ping(ctx context.Context) error {
	_, err := c.request(ctx, jid.JID{}, 0, func(ctx context.Context, iq stanza.IQ) error {
		iq.Type = stanza.GetIQ
		return c.session.UnmarshalIQ(ctx, ping.IQ{IQ: iq}.TokenReader(), nil)
	})
	if _, ok := errors.AsType[*Refusal](err); ok && !errors.Is(err, ErrOffline) {
		return nil
	}
	return err
}

// send sends a stanza that gets no answer. If it cannot, the next request says why.
func (c *conn) send(ctx context.Context, s xml.TokenReader) {
	_, _ = await(ctx, func() (struct{}, error) { return struct{}{}, c.session.Send(ctx, s) })
}

// request has ask send an iq, to the account's own server if to is empty, and returns the frame of
// the answer. It adds what mellium lacks: a time-out, an end when the session ends, and all of a refusal.
// After an error, ask may still be running.
func (c *conn) request(ctx context.Context, to jid.JID, size int, ask func(context.Context, stanza.IQ) error) (*frame, error) {
	ahead := c.unanswered.Add(int64(requestSize + size))
	defer c.unanswered.Add(-int64(requestSize + size))
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(c.life, func() { cancel(context.Cause(c.life)) })()
	defer time.AfterFunc(requestTimeout+time.Duration(ahead)*byteTime, func() { cancel(errSilent) }).Stop()

	id, want := rand.Text(), &expected{from: to, abort: cancel}
	c.screen.expected.Store(id, want)
	defer c.screen.expected.Delete(id)
	return await(ctx, func() (*frame, error) {
		err := ask(ctx, stanza.IQ{ID: id, To: to})
		switch answer := want.answer.Load(); {
		case err == nil:
			return answer, nil
		case answer != nil && answer.head.Type == stanza.ErrorIQ:
			return nil, answer.refusal()
		case answer != nil && ctx.Err() == nil:
			return nil, fmt.Errorf("the answer is malformed: %w", err)
		case ctx.Err() == nil:
			// The write failed. The server may have said why, which the screen is about to find.
			time.AfterFunc(time.Second, func() { c.fail(err) })
			<-ctx.Done()
		}
		return nil, context.Cause(ctx)
	})
}
