// Package xmpp keeps one connection to an XMPP server and makes publish-subscribe requests
// (XEP-0060) over it. Start with NewClient.
//
// Mellium runs the session. Beneath it, a framer and a screen keep back the stanzas that would end it.
// The connection is always TLS with a verified certificate. Every request has a time-out,
// what is read is bounded, and no error holds the password.
package xmpp

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

// An Account says how to log in. Its Server may start with DirectTLS.
type Account atomstore.XMPPAccount

// retryDelay is how long a failure to connect, or a service's silence, stands for further tries.
// Without it, each of a thousand sources would wait out its own time-out.
const retryDelay = 30 * time.Second

var errClosed = offline{errors.New("the XMPP connection is closed")}

// A Client connects when it is first used, and again when the connection has been lost.
// It is safe for concurrent use, and concurrent requests are pipelined.
type Client struct {
	account Account
	log     *slog.Logger
	inbox   *inbox
	// resolver is nil for the system's.
	resolver *net.Resolver
	// subIDs holds, by Node, the ID of the subscription to name when asking for items.
	subIDs sync.Map

	life context.Context
	end  context.CancelFunc

	mu       sync.Mutex // held during a login
	conn     *conn
	failure  error // of the last login
	failedAt time.Time
}

// NewClient returns a client that has not connected yet. The logger may be nil.
func NewClient(a Account, log *slog.Logger) *Client {
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	c := &Client{account: a, log: log, inbox: newInbox()}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

// Close ends the connection, if there is one, and Listen. Later requests fail.
func (c *Client) Close() {
	c.end()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.conn != nil {
		c.conn.close()
	}
}

// connect returns the connection. A login that failed is not tried again until delay has passed.
func (c *Client) connect(ctx context.Context, delay time.Duration) (*conn, error) {
	return await(ctx, func() (*conn, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		switch {
		case c.life.Err() != nil:
			return nil, errClosed
		case c.conn != nil && c.conn.life.Err() == nil:
			return c.conn, nil
		case c.failure != nil && time.Since(c.failedAt) < delay:
			return nil, c.failure
		}
		session, s, err := c.account.login(c.life, c.resolver)
		if err != nil {
			c.failure, c.failedAt = offline{err}, time.Now()
			return nil, c.failure
		}
		c.conn, c.failure = newConn(session, s, c.inbox), nil
		c.log.Debug("connected to the XMPP server", "account", c.conn.self)
		return c.conn, nil
	})
}

// await returns what f does, unless ctx ends first. Then f runs on by itself.
func await[T any](ctx context.Context, f func() (T, error)) (zero T, err error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = f()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return zero, context.Cause(ctx)
	}
}
