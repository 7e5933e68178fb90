package serve

import (
	"container/list"
	"net"
	"net/http"
	"sync"
)

// maxConnections keeps readers to a part of the open files that a process may have.
const maxConnections = 2048

// connections bounds a server's connections. At the limit it closes the one that has gone longest
// without starting or finishing a request. To refuse the newcomer would hand the server to slow clients.
type connections struct {
	limit int

	mu     sync.Mutex
	order  list.List // of net.Conn, the stalest first
	places map[net.Conn]*list.Element
}

// track is an http.Server's ConnState.
func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch place := c.places[conn]; {
	case state == http.StateNew:
		if c.order.Len() >= c.limit {
			stalest := c.order.Remove(c.order.Front()).(net.Conn) //nolint:forcetypeassert // The list holds nothing else.
			delete(c.places, stalest)
			_ = stalest.Close() // it may be closing already
		}
		c.places[conn] = c.order.PushBack(conn)
	case place == nil:
	case state == http.StateClosed || state == http.StateHijacked:
		c.order.Remove(place)
		delete(c.places, conn)
	default:
		c.order.MoveToBack(place)
	}
}
