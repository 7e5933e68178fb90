package fetch

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/internal/problem"
)

const (
	maxRedirects = 10
	// An answer that breaks off after it was left unread for longWait is asked for again.
	longWait = time.Second
	// maxLost is how often an answer that our own pool has lost is asked for again.
	maxLost = 3
)

// An exchange is one request on its way through redirects.
type exchange struct {
	Request
	form    string
	posting bool // the present hop sends the form
	noBody  bool // only the status matters

	from  *url.URL // what led to the present hop; nil if the operator did
	owner *url.URL // the address whose credentials are in use
	jar   *cookiejar.Jar

	patience patience
	unread   time.Duration // for how long the body waited for room
}

// An answer is what one hop gave.
type answer struct {
	status int
	header http.Header
	body   []byte
}

// isRedirect leaves out 304 to 306: the Location of a 305 is a proxy, not the document.
func (a answer) isRedirect() bool {
	return a.header.Get("Location") != "" && (a.status >= 300 && a.status <= 303 || a.status == 307 || a.status == 308)
}

func (a answer) isPermanent() bool {
	return a.status == http.StatusMovedPermanently || a.status == http.StatusPermanentRedirect
}

func (a answer) isSuccess() bool { return a.status/100 == 2 && a.status != http.StatusPartialContent }

func (a answer) refusal(host string, now time.Time) *StatusError {
	return &StatusError{Code: a.status, RetryAfter: retryAfter(a.header, now), Host: host, Wall: a.isWall()}
}

// follow requests u, and whatever it redirects to.
func (c *Client) follow(ctx context.Context, x *exchange, u *url.URL) (*Response, error) {
	if x.From != "" && !isFile(x.From) {
		x.from = parseFrom(x.From)
		if x.from.User != nil {
			x.owner = x.from
		}
	}
	x.patience = patience{timeout: x.Timeout, left: x.Timeout}
	first, moved, permanent := "", "", true
	for redirects := 0; ; redirects++ {
		if u.User != nil {
			x.owner = withScheme(u, u.Scheme)
			u.User = nil
		}
		address := u.String()
		if first = cmp.Or(first, address); permanent {
			moved = address
		}
		a, err := c.hop(ctx, x, u)
		if err != nil {
			if redirects > 0 && ctx.Err() == nil && hostname(u) != hostname(x.from) {
				err = problem.Errorf("redirected", "redirected to %s: %w", hostname(u), err)
			}
			return nil, err
		}
		if !a.isRedirect() {
			if moved == first {
				moved = ""
			}
			return c.respond(ctx, x, a, u, moved)
		}
		if redirects == maxRedirects {
			return nil, problem.Errorf("redirects", "more than %d redirects", maxRedirects)
		}
		permanent = permanent && a.isPermanent()
		if u, err = x.redirect(u, a); err != nil {
			return nil, err
		}
	}
}

// redirect returns the next address after u, and prepares the exchange for it.
func (x *exchange) redirect(u *url.URL, a answer) (*url.URL, error) {
	location := a.header.Get("Location")
	if isFile(location) {
		return nil, errRemoteToFile
	}
	next, err := resolve(u, location)
	if err != nil {
		return nil, errors.New("redirected to an address that is not valid")
	}
	if next.Scheme == "webcal" {
		next.Scheme = u.Scheme
	}
	if a.status == http.StatusSeeOther {
		x.posting = false
	}
	if x.posting && u.Scheme == "https" && next.Scheme != "https" {
		return nil, errors.New("redirected to send a form without encryption")
	}
	// Some sites set a cookie and redirect to themselves until it comes back.
	if cookies := (&http.Response{Header: a.header}).Cookies(); len(cookies) > 0 {
		if x.jar == nil {
			x.jar, _ = cookiejar.New(nil) // it cannot fail
		}
		x.jar.SetCookies(u, cookies)
	}
	x.from = u
	return next, nil
}

// hop waits for its turn, then makes one request within what is left of the time.
func (c *Client) hop(ctx context.Context, x *exchange, u *url.URL) (answer, error) {
	if u.Scheme != "http" && u.Scheme != "https" {
		return answer{}, problem.Errorf("scheme", "cannot fetch %s: addresses", u.Scheme)
	}
	host := hostKey(u)
	if err := x.Turn.wait(ctx, Domain(host)); err != nil {
		return answer{}, err
	}
	if pause := c.Paused(host); pause != nil {
		return answer{}, pause
	}
	a, err := c.sendInTime(ctx, x, u)
	// A server hangs up on a client that does not read for long. The Turn now has its room.
	if err != nil && x.unread > longWait && !IsTooLarge(err) && !errors.Is(err, os.ErrDeadlineExceeded) {
		x.unread = 0
		a, err = c.sendInTime(ctx, x, u)
	}
	c.noteOutcome(host, a, err, x.WasRationed)
	return a, err
}

func (c *Client) sendInTime(ctx context.Context, x *exchange, u *url.URL) (answer, error) {
	timed, cancel := context.WithCancel(ctx)
	defer cancel()
	x.patience.start(cancel)
	a, err := c.send(timed, x, u)
	x.patience.stop()
	switch {
	case err == nil:
		return a, nil
	case ctx.Err() != nil:
		return a, ctx.Err()
	case timed.Err() != nil:
		return a, x.patience.exhausted()
	}
	return a, explain(err)
}

func (c *Client) send(ctx context.Context, x *exchange, u *url.URL) (answer, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	request := func() *http.Request { return c.newRequest(ctx, x, u) }
	response, err := c.network.roundTrip(ctx, c.pools, x.from, u, request)
	for try := 0; try < maxLost && isLostToPool(err); try++ {
		response, err = c.network.roundTrip(ctx, c.pools, x.from, u, request)
	}
	if err != nil {
		if isFailedHandshake(err) && c.network.offersOnlyRSA(ctx, x.from, u) {
			err = errOnlyRSA
		}
		return answer{}, err
	}
	defer response.Body.Close()
	a := answer{status: response.StatusCode, header: response.Header}
	switch {
	case x.noBody || !a.isSuccess():
		discard(response, cancel)
	case response.ContentLength > x.MaxSize:
		err = sizeError(x.MaxSize)
	default:
		a.body, err = x.readBody(ctx, response)
	}
	return a, err
}

func (x *exchange) readBody(ctx context.Context, response *http.Response) ([]byte, error) {
	limit := bodyLimit{size: x.MaxSize, reserve: func(n int64) error {
		// The wait for room is not the server's doing, so the clock stops.
		x.patience.stop()
		defer x.patience.resume()
		start := time.Now()
		err := x.Turn.reserve(ctx, n)
		x.unread += time.Since(start)
		return err
	}}
	if response.Header.Get("Content-Encoding") == "" {
		limit.length = response.ContentLength
	}
	return limit.readAll(patientReader{response.Body, &x.patience})
}

// discard reads a short body that is of no use, so that its connection can serve again.
// A new connection is cheaper than a long or slow body.
func discard(response *http.Response, abort func()) {
	if response.Body == http.NoBody || response.ProtoMajor > 1 {
		return
	}
	timer := time.AfterFunc(100*time.Millisecond, abort)
	defer timer.Stop()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10)
}

func (c *Client) newRequest(ctx context.Context, x *exchange, u *url.URL) *http.Request {
	r := (&http.Request{Method: http.MethodGet, URL: u, Header: http.Header{
		"User-Agent":      {c.options.UserAgent},
		"Accept":          {cmp.Or(x.Accept, "*/*")},
		"Accept-Encoding": {"gzip, deflate"},
	}}).WithContext(ctx)
	if x.Validators.ETag != "" {
		r.Header.Set("If-None-Match", headerValue(x.Validators.ETag))
	}
	if x.Validators.LastModified != "" {
		r.Header.Set("If-Modified-Since", headerValue(x.Validators.LastModified))
	}
	if x.owner != nil && mayShareCredentials(x.owner, u) {
		password, _ := x.owner.User.Password()
		r.SetBasicAuth(x.owner.User.Username(), password)
	}
	if x.jar != nil {
		for _, cookie := range x.jar.Cookies(u) {
			r.AddCookie(cookie)
		}
	}
	if x.posting {
		r.Method, r.ContentLength = http.MethodPost, int64(len(x.form))
		r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(x.form)), nil }
		r.Body, _ = r.GetBody()
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		r.Header["Idempotency-Key"] = nil // not sent, but lets the transport retry on a stale connection
	}
	return r
}

// respond turns the last answer into the result.
func (c *Client) respond(ctx context.Context, x *exchange, a answer, u *url.URL, moved string) (*Response, error) {
	now := c.options.Now()
	unchanged := a.status == http.StatusNotModified && x.Validators != Validators{}
	if !unchanged && !a.isSuccess() || a.isWall() {
		return nil, a.refusal(hostKey(u), now)
	}
	date, _ := http.ParseTime(a.header.Get("Date")) // it may be missing
	r := &Response{
		Date:        date,
		NotModified: unchanged,
		ContentType: a.header.Get("Content-Type"),
		URL:         u.String(),
		Moved:       moved,
		Fresh:       freshness(a.header),
		Links:       links(a.header, u),
	}
	if unchanged {
		r.Validators = refresh(x.Validators, a.header, now)
		return r, nil
	}
	r.Validators = refresh(Validators{}, a.header, now)
	var err error
	if r.Body, err = x.bodyLimit(ctx).decompress(a.body, a.header.Get("Content-Encoding")); err != nil {
		return nil, err
	}
	if isWallPage(r.Body) {
		return nil, &StatusError{Code: a.status, Host: hostKey(u), Wall: true}
	}
	return r, nil
}
