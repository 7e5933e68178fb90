// Package announce publishes a planet's entries over XMPP: each of its own resources to a node
// of its own, and the river to one node. Start with Publish.
//
// It remembers nothing itself. A Memo says what has been sent, and Publish sends the difference.
package announce

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// An Item is an entry to be published.
type Item struct {
	// Key is stable, and safe in a node's name.
	Key string
	// Revision changes when the entry does.
	Revision uint64
	// Load is called only if the entry is to be sent. It returns what feeds.Public does, which is not modified.
	Load func() (*atomstore.Entry, error)
}

// Options say where to publish.
type Options struct {
	// Service gets a node for each resource. If it is empty, resources are not published.
	Service string
	// RiverNode is the name of a node on Service, or an xmpp: address. If it is empty, the river is not published.
	RiverNode string
	// Planet is this planet's identity, a URI. Node names depend on it.
	Planet string
	// Exists reports whether an entry is still stored and not hidden. It tells one that was
	// deleted from one that only scrolled out of the river. If it is nil, all are taken to exist.
	Exists func(key string) bool
}

// A Memo records what has been sent. The zero Memo is that of a planet that has sent nothing.
type Memo struct {
	// Nodes are keyed by their xmpp: address.
	Nodes map[string]state.Node
}

// NodeOf returns the node of a resource, or the zero Node if Service is not an address.
func NodeOf(o Options, key string) xmpp.Node {
	n, _ := o.node(key)
	return n
}

func (o Options) node(key string) (xmpp.Node, error) {
	planet := sha256.Sum256([]byte(o.Planet))
	return xmpp.NewNode(strings.TrimPrefix(o.Service, "xmpp:"), "vesper-"+hex.EncodeToString(planet[:6])+"-"+key)
}

// River returns the river's node, or the zero Node if there is none. Its error is a fault in the options.
func (o Options) River() (n xmpp.Node, err error) {
	if o.Service != "" {
		if _, err := o.node(""); err != nil {
			return n, fmt.Errorf("xmpp_publish_service: %w", err)
		}
	}
	switch {
	case o.RiverNode == "":
	case strings.HasPrefix(strings.ToLower(o.RiverNode), "xmpp:"):
		n, err = xmpp.ParseNode(o.RiverNode)
	case o.Service == "":
		err = errors.New("it needs xmpp_publish_service, or a full address such as xmpp:pubsub.example.org?;node=news")
	default:
		n, err = xmpp.NewNode(NodeOf(o, "").Service, o.RiverNode)
	}
	if err != nil {
		return n, fmt.Errorf("xmpp_publish_node: %w", err)
	}
	return n, nil
}

func (o Options) exists(key string) bool { return o.Exists == nil || o.Exists(key) }

// Publish brings the nodes up to date with all of the planet's own resources, and with the newest
// entries of its river, newest first. With nothing to send, it does not connect.
//
// The Memo is to be saved even with an error: it holds what was sent, and the next call sends the rest.
func Publish(ctx context.Context, c *xmpp.Client, o Options, resources, river []Item, last Memo) (Memo, error) {
	riverNode, err := o.River()
	if err != nil {
		return last, err
	}
	p := &publisher{client: c, options: o, nodes: map[string]state.Node{}, current: map[string]xmpp.Node{}, behind: map[string]bool{}}
	maps.Copy(p.nodes, last.Nodes)

	// Requests go one at a time. Servers throttle by the byte, and end the connection, with
	// every request on it, over an item that is too big.
	listed := make(map[string]Item, len(resources))
	for _, item := range resources {
		listed[item.Key] = item
		if o.Service != "" {
			p.update(ctx, NodeOf(o, item.Key), item.Key, []Item{item})
		}
	}
	if o.RiverNode != "" {
		p.update(ctx, riverNode, "", river)
	}
	for _, address := range slices.Sorted(maps.Keys(p.nodes)) {
		p.windUp(ctx, address, listed)
	}
	if p.failures > 1 {
		p.first = fmt.Errorf("%w (and %d more)", p.first, p.failures-1)
	}
	return Memo{Nodes: p.nodes}, p.first
}

// A publisher is one call of Publish.
type publisher struct {
	client  *xmpp.Client
	options Options
	nodes   map[string]state.Node
	// current holds the node in use for each resource, and under "" for the river.
	current map[string]xmpp.Node
	// behind marks those among them that are not ready for subscribers to be sent to.
	behind map[string]bool

	first    error
	failures int
	stopped  bool
}

// ok records a failure. Without a connection the rest is not tried.
func (p *publisher) ok(ctx context.Context, n xmpp.Node, err error) bool {
	if err == nil {
		return true
	}
	if p.stopped = ctx.Err() != nil || errors.Is(err, xmpp.ErrOffline); !p.stopped {
		err = fmt.Errorf("%s: %w", n, err)
	}
	if p.failures++; p.first == nil {
		p.first = err
	}
	return false
}
