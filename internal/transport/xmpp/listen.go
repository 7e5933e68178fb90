package xmpp

import (
	"context"
	"math/rand/v2"
	"time"

	"mellium.im/xmpp/stanza"
)

// The wait before connecting again doubles between these.
const (
	minBackoff = 250 * time.Millisecond
	maxBackoff = time.Minute
)

// A server routes a stored kind of message to the session of the highest priority, so a run
// from cron takes none from a listener on the same account. Below 0, nothing is replayed.
const (
	priorityVisit  = "0"
	priorityListen = "1"
)

// Missed returns, once, the events of a node that the server stored while the account was offline.
//
// The server hands over those of all nodes together, and forgets them. So a program that asks
// about one node should ask about all that it follows.
func (c *Client) Missed(ctx context.Context, n Node) ([]Event, error) {
	conn, err := c.connect(ctx, retryDelay)
	if err != nil {
		return nil, err
	}
	if err := conn.visit(ctx); err != nil {
		return nil, err
	}
	return c.inbox.take(n), nil
}

// visit is online just long enough for the replay. What comes later is stored for the next run.
func (c *conn) visit(ctx context.Context) error {
	c.presence.Lock()
	defer c.presence.Unlock()
	if c.replayed {
		return nil
	}
	if err := c.replay(ctx, priorityVisit); err != nil {
		return err
	}
	c.send(ctx, stanza.Presence{Type: stanza.UnavailablePresence}.Wrap(nil))
	return nil
}

// stay goes online for as long as the connection lasts.
func (c *conn) stay(ctx context.Context) error {
	c.presence.Lock()
	defer c.presence.Unlock()
	return c.replay(ctx, priorityListen)
}

// replay goes online and waits until the server has sent what it had stored.
func (c *conn) replay(ctx context.Context, priority string) error {
	c.send(ctx, stanza.Presence{}.Wrap(element("priority", text(priority))))
	// ejabberd may queue the replay behind a ping that is already on its way, but not behind the next.
	for range 2 {
		if err := c.ping(ctx); err != nil {
			if ctx.Err() == nil {
				c.fail(err)
				return context.Cause(c.life)
			}
			return err
		}
	}
	c.replayed = true
	return nil
}

// Listen stays connected and passes on events until ctx ends or the client is closed.
// Only one call may run at a time.
//
// It calls connected whenever events may have been lost: after each connect, and after handle
// fell too far behind. Events from before a connect go to Missed and not to handle. Both functions
// run on the caller's goroutine, one at a time and in order, and may make requests.
func (c *Client) Listen(ctx context.Context, handle func(Event), connected func()) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()
	var reported string
	for wait := minBackoff; ; wait = min(2*wait, maxBackoff) {
		began := time.Now()
		err := c.listen(ctx, handle, connected)
		if ctx.Err() != nil || c.life.Err() != nil {
			return
		}
		// A server that accepts the login and drops it at once must not be hammered.
		if time.Since(began) > maxBackoff {
			wait, reported = minBackoff, ""
		}
		if err.Error() != reported {
			reported = err.Error()
			c.log.Warn(reported + "; trying again")
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait/2 + rand.N(wait/2)):
		}
	}
}

// listen serves one connection, and returns why it ended.
func (c *Client) listen(ctx context.Context, handle func(Event), connected func()) error {
	conn, err := c.connect(ctx, 0)
	if err != nil {
		return err
	}
	if err := conn.stay(ctx); err != nil {
		return err
	}
	c.inbox.setLive(true)
	// This cannot wait for the functions to return: their requests may open the next connection.
	stop := context.AfterFunc(conn.life, func() { c.inbox.setLive(false) })
	defer c.inbox.setLive(false)
	defer stop()
	connected()
	for ctx.Err() == nil {
		switch ev, ok, dropped := c.inbox.next(); {
		case ok:
			handle(ev)
		case dropped:
			connected()
		case conn.life.Err() != nil:
			return context.Cause(conn.life)
		default:
			select {
			case <-c.inbox.wake:
			case <-conn.life.Done():
			case <-ctx.Done():
			}
		}
	}
	return ctx.Err()
}
