package xmpp

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vesper-planet/vesper/internal/format/xmlwrite"
)

const (
	requestTimeout = 20 * time.Second
	// byteTime is added to a time-out for each byte on its way. Servers throttle what they
	// read: Debian's ejabberd to 3 kB a second.
	byteTime = time.Second / 2000
	// pingInterval is short of the minute after which some NAT routers forget a connection.
	pingInterval = 30 * time.Second
)

var errSilent = errors.New("no answer in time")

// A conn is one session. It is never reused once it has ended.
type conn struct {
	stream *stream
	self   string // the account's bare JID
	inbox  *inbox
	out    chan []byte
	// unanswered counts the bytes of the requests that wait.
	unanswered atomic.Int64

	life context.Context // its cause says why the session ended
	end  context.CancelCauseFunc

	mu      sync.Mutex
	lastID  int
	waiting map[string]waiter

	presence sync.Mutex
	replayed bool
}

type waiter struct {
	to     string
	answer chan *stanza
}

func newConn(s *stream, self string, in *inbox) *conn {
	c := &conn{stream: s, self: self, inbox: in, out: make(chan []byte, 64), waiting: map[string]waiter{}}
	c.life, c.end = context.WithCancelCause(context.Background())
	context.AfterFunc(c.life, func() { s.socket.Close() })
	go c.read()
	go c.write()
	go c.keepAlive()
	return c
}

func (c *conn) fail(cause error) {
	c.end(offline{fmt.Errorf("lost the connection to the XMPP server: %w", plain(context.Background(), cause))})
}

// close ends the stream and lets the server end its own, so that it holds no session to route to.
func (c *conn) close() {
	ctx, cancel := context.WithTimeout(c.life, time.Second)
	defer cancel()
	if c.send(ctx, []byte("</stream:stream>")) == nil {
		<-ctx.Done()
	}
	c.end(errClosed)
}

func (c *conn) read() {
	for {
		f, err := readFrame(c.stream.r)
		if err != nil {
			c.fail(err)
			return
		}
		switch s := decode(f, c.self); {
		case s.name == "error" && s.Error != nil:
			c.fail(s.Error.refusal())
			return
		case s.name == "message":
			if ev, ok := s.event(time.Now()); ok {
				c.inbox.put(ev)
			}
		case s.name == "iq" && (s.kind == "get" || s.kind == "set"):
			c.respond(s)
		case s.name == "iq":
			c.settle(s)
		}
	}
}

func (c *conn) write() {
	for {
		select {
		case <-c.life.Done():
			return
		case b := <-c.out:
			if _, err := c.stream.Write(b); err != nil {
				// The server may have said why, which the reader is about to find.
				time.AfterFunc(time.Second, func() { c.fail(err) })
				return
			}
		}
	}
}

func (c *conn) keepAlive() {
	ticker := time.NewTicker(pingInterval)
	defer ticker.Stop()
	for {
		select {
		case <-c.life.Done():
			return
		case <-ticker.C:
			if err := c.ping(c.life); err != nil {
				c.fail(err)
			}
		}
	}
}

// ping makes a round trip to the server. A refusal is an answer too.
func (c *conn) ping(ctx context.Context) error {
	_, err := c.request(ctx, "get", "", []byte(`<ping xmlns="`+nsPing+`"/>`))
	if _, ok := errors.AsType[*Refusal](err); ok && !errors.Is(err, ErrOffline) {
		return nil
	}
	return err
}

// respond answers a ping and refuses all else. It never waits, for it runs in the receive loop.
func (c *conn) respond(s *stanza) {
	var w xmlwrite.Writer
	if s.Ping != nil {
		w.Element("iq", "", "type", "result", "id", s.id, "to", s.from)
	} else {
		w.Markup("iq", `<error type="cancel"><service-unavailable xmlns="urn:ietf:params:xml:ns:xmpp-stanzas"/></error>`,
			"type", "error", "id", s.id, "to", s.from)
	}
	select {
	case c.out <- w.Buf:
	default:
	}
}

// settle hands an answer to its request, if it is from the one who was asked.
func (c *conn) settle(s *stanza) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w, ok := c.waiting[s.id]
	if ok && (s.from == w.to || w.to == "" && (s.from == c.self || s.from == domain(c.self))) {
		delete(c.waiting, s.id)
		w.answer <- s
	}
}

func (c *conn) send(ctx context.Context, b []byte) error {
	select {
	case c.out <- b:
		return nil
	case <-c.life.Done():
		return context.Cause(c.life)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// request sends an iq, to the account's own server if to is empty, and waits for its answer.
func (c *conn) request(ctx context.Context, kind, to string, body []byte) (*stanza, error) {
	answer := make(chan *stanza, 1)
	c.mu.Lock()
	c.lastID++
	id := strconv.Itoa(c.lastID)
	c.waiting[id] = waiter{to, answer}
	c.mu.Unlock()
	ahead := c.unanswered.Add(int64(len(body)))
	defer func() {
		c.unanswered.Add(-int64(len(body)))
		c.mu.Lock()
		delete(c.waiting, id)
		c.mu.Unlock()
	}()
	ctx, cancel := context.WithTimeoutCause(ctx, requestTimeout+time.Duration(ahead)*byteTime, errSilent)
	defer cancel()

	var w xmlwrite.Writer
	w.Markup("iq", string(body), "type", kind, "id", id, "to", to)
	if err := c.send(ctx, w.Buf); err != nil {
		return nil, err
	}
	select {
	case s := <-answer:
		switch {
		case s.err != nil:
			return nil, s.err
		case s.kind == "result":
			return s, nil
		case s.Error == nil:
			s.Error = new(wireError)
		}
		return nil, s.Error.refusal()
	case <-c.life.Done():
		return nil, context.Cause(c.life)
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
