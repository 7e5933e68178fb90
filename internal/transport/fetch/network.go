package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
)

const (
	// A request has two sockets while it tries IPv6 and IPv4. As many files again are left for
	// the idle connections and the store.
	filesPerRequest = 4
	// plentyOfFiles is as many as are used. A connection also takes up to 100 kB of memory.
	plentyOfFiles = 512 * filesPerRequest
	// maxLookups stays below the 150 queries at once that dnsmasq, in many routers, takes. A name is two.
	maxLookups = 64
	// streamBuffer is what an HTTP/2 server may send of a body that waits for room. Go's default is 4 MiB.
	streamBuffer = 256 << 10
	// connectTimeout ends a dial or handshake that has outlived the request which began it.
	connectTimeout = time.Minute
)

// pools hold connections. The requests that a public host led to have the guarded one, since a
// pooled connection is not dialled again.
type pools struct{ open, guarded *http.Transport }

// A network sends requests, and keeps those that a public host led to off private addresses.
type network struct {
	pools
	http1   pools // for the sources that ask for no HTTP/2
	private func(netip.AddrPort) bool
	proxy   func(*url.URL) (*url.URL, error)
	lookup  func(ctx context.Context, network, host string) ([]netip.Addr, error)
	lookups chan struct{} // has an element for each dial that is looking up its name
	// maxIdle and maxIdlePerHost bound the idle connections of each pool.
	maxIdle, maxIdlePerHost int

	mu sync.Mutex
	// public says of each host and port met so far whether it has ever been public. That is
	// never undone, or a host could gain trust by changing its name's address after a visit.
	public map[string]bool
}

func newNetwork(o Options, files int) *network {
	n := &network{
		private: o.Private,
		proxy:   httpproxy.FromEnvironment().ProxyFunc(),
		lookup:  net.DefaultResolver.LookupNetIP,
		lookups: make(chan struct{}, maxLookups),
		maxIdle: max(files/16, 1), maxIdlePerHost: o.HostConnections,
		public: map[string]bool{},
	}
	n.pools, n.http1 = n.newPools(), n.newPools()
	for _, t := range []*http.Transport{n.http1.open, n.http1.guarded} {
		t.Protocols = new(http.Protocols)
		t.Protocols.SetHTTP1(true)
	}
	return n
}

func (n *network) newPools() pools {
	p := pools{open: n.newTransport(false), guarded: n.newTransport(true)}
	p.open.Proxy = func(r *http.Request) (*url.URL, error) { return n.proxy(r.URL) }
	return p
}

// dial connects to an address, and if guarded, to none that is private.
func (n *network) dial(ctx context.Context, network, address string, guarded bool) (net.Conn, error) {
	select {
	case n.lookups <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	lookedUp := sync.OnceFunc(func() { <-n.lookups })
	defer lookedUp()
	dialer := &net.Dialer{Timeout: connectTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		lookedUp()
		if dialled, err := netip.ParseAddrPort(address); guarded && (err != nil || n.isPrivate(dialled)) {
			return errPrivate
		}
		return nil
	}}
	conn, err := dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	remote, ok := conn.RemoteAddr().(*net.TCPAddr)
	n.note(strings.ToLower(address), !ok || !n.isPrivate(remote.AddrPort()))
	return conn, nil
}

func (n *network) newTransport(guarded bool) *http.Transport {
	// MaxConnsPerHost is not set: behind a proxy it would count all http: hosts as one.
	return &http.Transport{
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			return n.dial(ctx, network, address, guarded)
		},
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 15 * time.Second, MaxReceiveBufferPerStream: streamBuffer},
		DisableCompression:     true,
		TLSHandshakeTimeout:    connectTimeout,
		MaxIdleConns:           n.maxIdle,
		MaxIdleConnsPerHost:    n.maxIdlePerHost,
		IdleConnTimeout:        30 * time.Second,
		MaxResponseHeaderBytes: 256 << 10,
		WriteBufferSize:        1 << 10, // a GET is short, and there are hundreds of connections
	}
}

func (n *network) isPrivate(a netip.AddrPort) bool {
	return n.private(netip.AddrPortFrom(a.Addr().Unmap(), a.Port()))
}

// note records a sighting of an endpoint, and returns whether it has ever been public.
func (n *network) note(endpoint string, public bool) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	public = public || n.public[endpoint]
	n.public[endpoint] = public
	return public
}

func (n *network) recall(endpoint string) (public, known bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	public, known = n.public[endpoint]
	return public, known
}

// roundTrip sends a request for u, which from led to. A nil from is the operator.
func (n *network) roundTrip(ctx context.Context, p *pools, from, u *url.URL, request func() *http.Request) (*http.Response, error) {
	if from == nil {
		return p.open.RoundTrip(request())
	}
	if public, known := n.recall(endpoint(from)); known && !public {
		return p.open.RoundTrip(request())
	}
	// Nearly every address is public, so from is looked up only once that matters.
	response, err := n.publicRoundTrip(ctx, p, u, request())
	if errors.Is(err, errPrivate) && n.isInside(ctx, from) {
		return p.open.RoundTrip(request())
	}
	return response, err
}

// isLostToPool reports whether a pool closed a connection before its answer was handed over. Go pools
// the connection of an answer without a body first, so on a busy machine a 304 can be lost when the
// pool is full or is emptied. It has no public names for these errors, and does not try again.
func isLostToPool(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "http: putIdleConn") || strings.Contains(err.Error(), "http: CloseIdleConnections"))
}

func (n *network) publicRoundTrip(ctx context.Context, p *pools, u *url.URL, r *http.Request) (*http.Response, error) {
	proxy, err := n.proxy(u)
	if err != nil {
		return nil, errors.New("the proxy named in the environment is not valid")
	}
	if proxy == nil {
		return p.guarded.RoundTrip(r)
	}
	// The proxy dials, so the best check is a lookup of our own. Where only the proxy can
	// look names up, the name itself has to do.
	addresses := n.addresses(ctx, u)
	if slices.ContainsFunc(addresses, n.isPrivate) || (len(addresses) == 0 && isLocalName(hostname(u))) {
		return nil, errPrivate
	}
	n.note(endpoint(u), true)
	return p.open.RoundTrip(r)
}

// isInside reports whether u's host has private addresses only, and has never had another.
func (n *network) isInside(ctx context.Context, u *url.URL) bool {
	if public, known := n.recall(endpoint(u)); known {
		return !public
	}
	addresses := n.addresses(ctx, u)
	if len(addresses) == 0 {
		return false
	}
	return !n.note(endpoint(u), slices.ContainsFunc(addresses, func(a netip.AddrPort) bool { return !n.isPrivate(a) }))
}

// addresses returns where u's host is, or nothing if that cannot be learned.
func (n *network) addresses(ctx context.Context, u *url.URL) []netip.AddrPort {
	host, portText, _ := net.SplitHostPort(endpoint(u))
	port, err := strconv.ParseUint(portText, 10, 16)
	if host == "" || err != nil {
		return nil
	}
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.AddrPort{netip.AddrPortFrom(literal, uint16(port))}
	}
	found, _ := n.lookup(ctx, "ip", host)
	addresses := make([]netip.AddrPort, len(found))
	for i, a := range found {
		addresses[i] = netip.AddrPortFrom(a, uint16(port))
	}
	return addresses
}
