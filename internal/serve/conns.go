package serve

import (
	"math"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
)

// maxConnections keeps readers to a part of the open files that a process may have.
const maxConnections = 2048

// connections bounds a server's connections. At the limit it closes the one that has gone longest
// without starting or finishing a request. To refuse the newcomer would hand the server to slow clients.
type connections struct {
	limit int64

	open, clock atomic.Int64
	lastUsed    sync.Map // net.Conn to *atomic.Int64, a reading of clock
}

// track is an http.Server's ConnState.
func (c *connections) track(conn net.Conn, state http.ConnState) {
	switch state {
	case http.StateClosed, http.StateHijacked:
		c.forget(conn)
		return
	case http.StateNew:
		if c.open.Add(1) > c.limit {
			c.closeStalest()
		}
		c.lastUsed.Store(conn, new(atomic.Int64))
	}
	if used, ok := c.lastUsed.Load(conn); ok {
		used.(*atomic.Int64).Store(c.clock.Add(1))
	}
}

func (c *connections) forget(conn net.Conn) {
	if _, known := c.lastUsed.LoadAndDelete(conn); known {
		c.open.Add(-1)
	}
}

func (c *connections) closeStalest() {
	var stalest net.Conn
	earliest := int64(math.MaxInt64)
	for conn, used := range c.lastUsed.Range {
		if at := used.(*atomic.Int64).Load(); at < earliest {
			stalest, earliest = conn.(net.Conn), at
		}
	}
	if stalest != nil {
		c.forget(stalest)
		_ = stalest.Close() // it may be closing already
	}
}
