// Package xmpp keeps one connection to an XMPP server and makes publish-subscribe requests
// (XEP-0060) over it. Start with NewClient.
//
// The connection is always TLS with a verified certificate. Every request has a time-out,
// what is read is bounded, and no error holds the password.
package xmpp

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"
)

// An Account says how to log in.
type Account struct {
	JID      string
	Password string
	// Server is host:port. If it is empty, the SRV records of the JID's domain are used.
	Server string
	// CAFile holds the certificates to trust in place of the system's.
	CAFile string
}

// grudge is how long a failure to connect, or a service's silence, stands for further tries.
// Without it, each of a thousand sources would wait out its own time-out.
const grudge = 30 * time.Second

var errClosed = offline{errors.New("the XMPP connection is closed")}

// A Client connects when it is first used, and again when the connection has been lost.
// It is safe for concurrent use, and concurrent requests are pipelined.
type Client struct {
	account Account
	log     *slog.Logger
	inbox   *inbox

	life context.Context
	end  context.CancelFunc

	mu      sync.Mutex
	attempt *attempt
	silent  map[string]time.Time // when each service last let a request time out
}

// An attempt is one try at connecting, shared by all who need it. Its fields are set when done closes.
type attempt struct {
	done  chan struct{}
	conn  *conn
	err   error
	ended time.Time
}

// NewClient returns a client that has not connected yet. The logger may be nil.
func NewClient(a Account, log *slog.Logger) *Client {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	c := &Client{account: a, log: log, inbox: newInbox(), silent: map[string]time.Time{}}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

// Close ends the connection, if there is one, and Listen. Later requests fail.
func (c *Client) Close() {
	c.mu.Lock()
	c.end()
	a := c.attempt
	c.mu.Unlock()
	if a == nil {
		return
	}
	if <-a.done; a.conn != nil {
		a.conn.close()
	}
}

// connect returns the connection, or the error of a try no older than patience.
func (c *Client) connect(ctx context.Context, patience time.Duration) (*conn, error) {
	c.mu.Lock()
	if c.life.Err() != nil {
		c.mu.Unlock()
		return nil, errClosed
	}
	if c.attempt == nil || c.attempt.stale(patience) {
		c.attempt = &attempt{done: make(chan struct{})}
		clear(c.silent)
		go c.try(c.attempt)
	}
	a := c.attempt
	c.mu.Unlock()
	select {
	case <-a.done:
		return a.conn, a.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (c *Client) try(a *attempt) {
	defer close(a.done)
	s, self, err := c.account.login(c.life)
	if err != nil {
		a.err, a.ended = offline{err}, time.Now()
		return
	}
	c.log.Debug("connected to the XMPP server", "account", self)
	a.conn = newConn(s, self, c.inbox)
}

func (a *attempt) stale(patience time.Duration) bool {
	select {
	case <-a.done:
		if a.err != nil {
			return time.Since(a.ended) >= patience
		}
		return a.conn.life.Err() != nil
	default:
		return false
	}
}

// request sends an iq to a service. The body is made from the account's bare JID.
func (c *Client) request(ctx context.Context, kind, service string, body func(self string) []byte) (*stanza, error) {
	conn, err := c.connect(ctx, grudge)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	since, silent := c.silent[service]
	c.mu.Unlock()
	if silent && time.Since(since) < grudge {
		return nil, fmt.Errorf("%s: %w", service, errSilent)
	}
	s, err := conn.request(ctx, kind, canonical(service), body(conn.self))
	if errors.Is(err, errSilent) && !errors.Is(err, ErrOffline) {
		c.mu.Lock()
		c.silent[service] = time.Now()
		c.mu.Unlock()
		return nil, fmt.Errorf("%s: %w", service, err)
	}
	return s, err
}

func domain(bareJID string) string { return bareJID[strings.IndexByte(bareJID, '@')+1:] }
