// Package fetch is Vesper's one HTTP client. It also reads file: addresses.
//
// A Client keeps to its limits on connections, time, size and redirects by itself, so any number
// of goroutines may call it. It stops a public document from leading to a private address or a
// file. Credentials in an address appear in no result or error, and an error reads the same on
// every run.
package fetch

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// AcceptFeed asks for a feed, and takes whatever else a source may be.
const AcceptFeed = "application/atom+xml, application/rss+xml, application/rdf+xml;q=0.9, application/feed+json;q=0.9, " +
	"application/xml;q=0.8, text/xml;q=0.8, text/calendar;q=0.7, application/json;q=0.6, text/html;q=0.5, */*;q=0.1"

// Options configure a Client. A zero field means its default.
type Options struct {
	UserAgent string
	// Timeout bounds a request, redirects included, but not the wait for its turn. A download may take
	// longer for as long as it is steady.
	Timeout time.Duration
	// MaxSize bounds a body after decompression.
	MaxSize int64
	// Connections and HostConnections bound the requests under way: in all, and to one Domain.
	// The first is never more than the limit on open files allows.
	Connections, HostConnections int
	Now                          func() time.Time
	// Private says which addresses a public document may not lead to.
	Private func(netip.AddrPort) bool
}

// Validators recognize a document that has not changed.
type Validators = state.Validators

// Stranger is a Request's From for an address that comes from outside, and from no document.
// It names no host, so it can never lead to a private address.
const Stranger = "about:stranger"

// A Request names a document.
type Request struct {
	// URL is an http(s), webcal(s) or file address.
	URL string
	// From is empty if the operator typed URL. Otherwise it is the address of the document or
	// source that URL was learned from, whose credentials are used if the origin is the same.
	From       string
	Accept     string
	Validators Validators
	// Timeout and MaxSize, if set, replace the client's.
	Timeout time.Duration
	MaxSize int64
	// WasRationed says that the last answer for this document was 429. Another may then speak of the
	// document alone, and pauses its domain only if nothing was served since the last such.
	WasRationed bool
	// Turn, if set, is used for the request, and is still the caller's afterwards.
	Turn *Turn
}

// A Response is a document, or the news that it has not changed.
type Response struct {
	// NotModified is set for a 304, and for a body whose hash is the request's. Body is then nil.
	NotModified bool
	Body        []byte
	ContentType string
	// URL is the address that answered.
	URL string
	// Moved is where the leading run of permanent redirects ended, or empty.
	Moved string
	// Validators are those to keep, if the body parses.
	Validators Validators
	// Fresh is how long the server asks not to be asked again, up to an hour.
	Fresh time.Duration
	// Date is the server's clock, or zero.
	Date time.Time
	// Links are the hub and self links of the headers.
	Links []atomstore.Link
}

// A Client fetches documents. It is safe for concurrent use.
type Client struct {
	options Options
	limiter *limiter
	pauses  *pauses
	network *network
	pools   *pools
}

// New returns a client that uses the proxies named in the environment.
func New(o Options) *Client {
	o.UserAgent = headerValue(cmp.Or(o.UserAgent, "Vesper"))
	o.Timeout = cmp.Or(max(o.Timeout, 0), 20*time.Second)
	o.MaxSize = cmp.Or(max(o.MaxSize, 0), 64<<20)
	files := openFiles()
	if most := max(files/filesPerRequest, 1); o.Connections <= 0 || o.Connections > most {
		o.Connections = most
	}
	o.HostConnections = cmp.Or(max(o.HostConnections, 0), 6)
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Private == nil {
		o.Private = isPrivate
	}
	n := newNetwork(o, files)
	return &Client{options: o, pauses: &pauses{byHost: map[string]*Pause{}, timeouts: map[string]int{}, excused: map[string]bool{}}, limiter: newLimiter(o.Connections, o.HostConnections), network: n, pools: &n.pools}
}

// With returns a client that shares c's limits and connections, but sends userAgent if that is
// set, and with noHTTP2 speaks only HTTP/1.1.
func (c *Client) With(userAgent string, noHTTP2 bool) *Client {
	other := *c
	other.options.UserAgent = cmp.Or(headerValue(userAgent), c.options.UserAgent)
	if noHTTP2 {
		other.pools = &c.network.http1
	}
	return &other
}

// Close closes the idle connections.
func (c *Client) Close() {
	for _, p := range []pools{c.network.pools, c.network.http1} {
		p.open.CloseIdleConnections()
		p.guarded.CloseIdleConnections()
	}
}

// Get fetches a document. If the server refuses, the error is a *StatusError.
// A timeout is os.ErrDeadlineExceeded. If ctx ends, the error is that of ctx.
func (c *Client) Get(ctx context.Context, r Request) (*Response, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r.Timeout = cmp.Or(max(r.Timeout, 0), c.options.Timeout)
	r.MaxSize = cmp.Or(max(r.MaxSize, 0), c.options.MaxSize)
	get := c.getRemote
	if isFile(r.URL) {
		get = getFile
	}
	if r.Turn == nil {
		r.Turn = &Turn{limiter: c.limiter}
		defer r.Turn.End()
	}
	response, err := get(ctx, r)
	if err != nil {
		r.Turn.keep(0)
		return nil, cmp.Or(ctx.Err(), err)
	}
	if r.Turn.keep(int64(len(response.Body))); response.NotModified {
		return response, nil
	}
	sum := xxh3.Hash128(response.Body).Bytes()
	response.Validators.Hash = hex.EncodeToString(sum[:])
	if response.Validators.Hash == r.Validators.Hash {
		response.NotModified, response.Body = true, nil
	}
	return response, nil
}

func (c *Client) getRemote(ctx context.Context, r Request) (*Response, error) {
	u, err := parseAddress(r.URL)
	if err != nil {
		return nil, err
	}
	if u.Scheme != "webcal" {
		return c.follow(ctx, &exchange{Request: r}, u)
	}
	response, err := c.follow(ctx, &exchange{Request: r}, withScheme(u, "https"))
	if err == nil || !worthTryingHTTP(err, u) {
		return response, err
	}
	response, httpErr := c.follow(ctx, &exchange{Request: r}, withScheme(u, "http"))
	if _, answered := errors.AsType[*StatusError](err); answered && httpErr != nil {
		return nil, err
	}
	return response, httpErr
}

// worthTryingHTTP reports whether a webcal address that failed over TLS should be tried without.
func worthTryingHTTP(err error, u *url.URL) bool {
	if status, ok := errors.AsType[*StatusError](err); ok {
		return status.Code == http.StatusNotFound // often another site on the same machine
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return u.User == nil // it may be an impostor who wants the password in the clear
	}
	_, tooLarge := errors.AsType[sizeError](err)
	return !tooLarge
}

// PostForm posts a form, and succeeds on any 2xx answer. from is as in Request.
// The form may arrive twice if a connection breaks.
func (c *Client) PostForm(ctx context.Context, address, from string, form url.Values) error {
	u, err := parseAddress(address)
	if err != nil {
		return err
	}
	turn := &Turn{limiter: c.limiter}
	defer turn.End()
	x := &exchange{Request: Request{From: from, Timeout: c.options.Timeout, Turn: turn}, form: form.Encode(), posting: true, noBody: true}
	_, err = c.follow(ctx, x, u)
	return err
}

// headerValue blanks the characters that a header cannot hold.
func headerValue(s string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || r == 0x7F {
			return ' '
		}
		return r
	}, s)
}
