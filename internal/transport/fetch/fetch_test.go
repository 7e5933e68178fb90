package fetch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
)

const document = "<feed>hello</feed>"

var now = time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC)

func newClient(t testing.TB, o Options) *Client {
	o.Now = func() time.Time { return now }
	c := New(o)
	c.network.proxy = func(*url.URL) (*url.URL, error) { return nil, nil }
	t.Cleanup(c.Close)
	return c
}

func serve(t testing.TB, h http.HandlerFunc) *httptest.Server {
	s := httptest.NewServer(h)
	t.Cleanup(s.Close)
	return s
}

// serveTLS serves HTTP/2 with a certificate that c trusts.
func serveTLS(t *testing.T, c *Client, h http.HandlerFunc) *httptest.Server {
	s := httptest.NewUnstartedServer(h)
	s.EnableHTTP2 = true
	s.StartTLS()
	t.Cleanup(s.Close)
	trust := s.Client().Transport.(*http.Transport).TLSClientConfig
	c.network.open.TLSClientConfig, c.network.guarded.TLSClientConfig = trust.Clone(), trust.Clone()
	return s
}

// hello serves the document, or redirects to the "to" parameter.
func hello(w http.ResponseWriter, r *http.Request) {
	if to := r.FormValue("to"); to != "" {
		http.Redirect(w, r, to, http.StatusFound)
		return
	}
	fmt.Fprint(w, document)
}

func get(t *testing.T, c *Client, r Request) *Response {
	t.Helper()
	response, err := c.Get(t.Context(), r)
	if err != nil {
		t.Fatalf("%s: %v", r.URL, err)
	}
	return response
}

func wantError(t *testing.T, c *Client, r Request, want string) {
	t.Helper()
	if _, err := c.Get(t.Context(), r); err == nil || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("%s from %q: got error %v, want %q", r.URL, r.From, err, want)
	}
}

func TestConditionalGet(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") == `"1"` && r.Header.Get("If-Modified-Since") != "" {
			w.Header().Set("ETag", `"2"`)
			w.WriteHeader(http.StatusNotModified)
			return
		}
		w.Header().Set("ETag", `"1"`)
		w.Header().Set("Last-Modified", now.Add(-time.Hour).Format(http.TimeFormat))
		fmt.Fprint(w, r.UserAgent(), r.Header.Get("Accept"))
	})
	c := newClient(t, Options{UserAgent: "Planet\nÉ"})
	first := get(t, c, Request{URL: s.URL, Accept: AcceptFeed})
	if first.NotModified || string(first.Body) != "Planet É"+AcceptFeed {
		t.Fatalf("first: %+v", first)
	}
	want := first.Validators
	want.ETag = `"2"`
	if second := get(t, c, Request{URL: s.URL, Validators: first.Validators}); !second.NotModified || second.Validators != want {
		t.Errorf("after a 304: %+v", second)
	}
	if third := get(t, c, Request{URL: s.URL, Accept: AcceptFeed, Validators: want}); !third.NotModified {
		t.Errorf("the same body counts as new: %+v", third)
	}
}

func TestHeaders(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for name, values := range r.URL.Query() {
			w.Header()[name] = values
		}
	})
	c := newClient(t, Options{})
	with := func(h url.Values) *Response { return get(t, c, Request{URL: s.URL + "/?" + h.Encode()}) }
	for control, want := range map[string]time.Duration{
		"public, Max-Age=600": 500 * time.Second, "max-age=99999999999999": time.Hour, "max-age=50": 0,
		"max-age=600, no-cache": 0, "no-store, max-age=600": 0, "s-maxage=600": 0, "max-age=-1": 0,
		"max-age=0, max-age=600": 0,
	} {
		if got := with(url.Values{"Cache-Control": {control}, "Age": {"100"}}).Fresh; got != want {
			t.Errorf("%s: fresh for %v, want %v", control, got, want)
		}
	}
	if got := with(url.Values{"Cache-Control": {"max-age=600"}, "Age": {"100, 7"}}).Fresh; got != 500*time.Second {
		t.Errorf("with two ages: fresh for %v", got)
	}
	if got := with(url.Values{"Last-Modified": {now.Add(time.Minute).Format(http.TimeFormat)}}); got.Validators.LastModified != "" {
		t.Error("kept a date in the future")
	}
	got := with(url.Values{"Link": {`</a,b>; title="x, <y>; rel=self"; REL="other hub", </c>;rel=next`, `<d>; rel=self`}}).Links
	if diff := cmp.Diff([]atomstore.Link{{Rel: "hub", Href: s.URL + "/a,b"}, {Rel: "self", Href: s.URL + "/d"}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestStatus(t *testing.T) {
	c := newClient(t, Options{})
	for _, test := range []struct {
		code       int
		retryAfter string
		text       string
		wait       time.Duration
	}{
		{404, "", "404: not found", 0},
		{304, "", "304: not modified", 0}, // to a request with no condition
		{301, "", "301: moved permanently", 0},
		{429, "120", "429: too many requests", 2 * time.Minute},
		{503, "Mon, 01 Jan 2001 01:00:00 GMT", "503: service unavailable", time.Hour},
		{522, "soon", "522: unknown status", 0},
	} {
		s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Date", "Mon, 01 Jan 2001 00:00:00 GMT")
			w.Header().Set("Retry-After", test.retryAfter)
			w.WriteHeader(test.code)
		})
		_, err := c.Get(t.Context(), Request{URL: s.URL})
		if status, ok := errors.AsType[*StatusError](err); !ok || err.Error() != test.text || status.RetryAfter != test.wait {
			t.Errorf("%d: got %#v", test.code, err)
		}
	}
}

func TestRedirects(t *testing.T) {
	// /301/302/end redirects to /302/end, and that to /end.
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var code int
		if _, err := fmt.Sscanf(r.URL.Path, "/%d", &code); err == nil {
			w.Header().Set("Location", r.URL.Path[4:])
			w.WriteHeader(code)
		}
	})
	c := newClient(t, Options{})
	for path, moved := range map[string]string{
		"/end": "", "/301/308/end": "/end", "/301/302/301/end": "/302/301/end", "/307/301/end": "",
		strings.Repeat("/303", 10) + "/end": "",
	} {
		if got := get(t, c, Request{URL: s.URL + path}); got.URL != s.URL+"/end" || strings.TrimPrefix(got.Moved, s.URL) != moved {
			t.Errorf("%s: %+v", path, got)
		}
	}
	wantError(t, c, Request{URL: s.URL + strings.Repeat("/302", 11) + "/end"}, "more than 10 redirects")
}

func TestCookieGateAndSloppyLocation(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("seen"); err != nil {
			w.Header().Set("Set-Cookie", "seen=1; Path=/")
			w.Header().Set("Location", "/100% é?q=a b#top")
			w.WriteHeader(http.StatusFound)
		}
	})
	if got := get(t, newClient(t, Options{}), Request{URL: s.URL}); got.URL != s.URL+"/100%25%20%C3%A9?q=a%20b" {
		t.Errorf("ended at %s", got.URL)
	}
}

func TestCredentials(t *testing.T) {
	c := newClient(t, Options{})
	echo := func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("to") != "" {
			hello(w, r)
			return
		}
		_, password, _ := r.BasicAuth()
		fmt.Fprint(w, password, r.Referer())
	}
	home, other, secure := serve(t, echo).URL, serve(t, echo).URL, serveTLS(t, c, echo).URL
	secret := func(address string) string { return strings.Replace(address, "//", "//me:s%40cret@", 1) }
	for _, test := range []struct {
		url, from string
		sent      bool
	}{
		{secret(home), "", true},
		{secret(home) + "?to=/next", "", true},
		{secret(home) + "?to=" + secure, "", true},
		{secret(home) + "?to=" + other, "", false},
		{secret(secure) + "?to=" + home, "", false},
		{home + "/record", secret(home), true},
		{other, secret(home), false},
	} {
		request := Request{URL: test.url, From: test.from}
		got := get(t, c, request)
		if (string(got.Body) == "s@cret") != test.sent || strings.Contains(got.URL+got.Moved, "cret") {
			t.Errorf("%+v: %q at %s", test, got.Body, got.URL)
		}
		if from := request.Referrer(got); strings.Contains(from, "cret") != test.sent {
			t.Errorf("%+v: referrer %s", test, from)
		}
	}
	wantError(t, c, Request{URL: "http://me:se/cret@127.0.0.1/"}, "not a valid address")
}

func TestWebcal(t *testing.T) {
	c := newClient(t, Options{})
	plain := serve(t, hello)
	secure := serveTLS(t, c, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto) })
	if got := get(t, c, Request{URL: "webcal://" + plain.Listener.Addr().String()}); got.URL != plain.URL {
		t.Errorf("ended at %s", got.URL)
	}
	if got := get(t, c, Request{URL: "WEBCAL://" + secure.Listener.Addr().String()}); string(got.Body) != "HTTP/2.0" {
		t.Errorf("got %q", got.Body)
	}
	wantError(t, c, Request{URL: "webcals://" + plain.Listener.Addr().String()}, "the server does not speak TLS")
	wantError(t, newClient(t, Options{}), Request{URL: secure.URL}, "the certificate is not trusted")
}

func TestPostForm(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.URL.Path == "/old":
			http.Redirect(w, r, "/", http.StatusMovedPermanently)
		case r.Method == http.MethodPost && string(body) == "a=b+c":
			w.WriteHeader(http.StatusAccepted)
		default:
			w.WriteHeader(http.StatusBadRequest)
		}
	})
	c := newClient(t, Options{})
	if err := c.PostForm(t.Context(), s.URL+"/old", "", url.Values{"a": {"b c"}}); err != nil {
		t.Error(err)
	}
	if err := c.PostForm(t.Context(), s.URL, "", nil); fmt.Sprint(err) != "400: bad request" {
		t.Errorf("got %v", err)
	}
}

func TestFiles(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a #1 100%.xml")
	if err := os.WriteFile(path, []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	c, file := newClient(t, Options{}), address.OfFile(path)
	first := get(t, c, Request{URL: file, From: address.OfFile(dir)})
	if string(first.Body) != document || !get(t, c, Request{URL: file, Validators: first.Validators}).NotModified {
		t.Errorf("got %+v", first)
	}
	if _, err := c.Get(t.Context(), Request{URL: file + "x"}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	s := serve(t, hello)
	wantError(t, c, Request{URL: address.OfFile(dir)}, "a folder, not a file")
	wantError(t, c, Request{URL: file, MaxSize: 5}, "larger than 5 bytes (max_feed_size)")
	wantError(t, c, Request{URL: file, From: s.URL}, errRemoteToFile.Error())
	wantError(t, c, Request{URL: s.URL + "?to=" + url.QueryEscape(file)}, errRemoteToFile.Error())
}

func TestHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:pw@Example.ORG:443/a": "example.org", "webcal://example.org": "example.org",
		"http://bücher.example:81/": "xn--bcher-kva.example:81", "file:///a": "",
	} {
		if got := Host(address); got != want {
			t.Errorf("Host(%q) = %q, want %q", address, got, want)
		}
	}
}

func TestUseProxyIsNoRedirect(t *testing.T) {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/feed" {
			http.Redirect(w, r, "/proxy", http.StatusUseProxy)
		}
	}))
	defer s.Close()
	_, err := newClient(t, Options{}).Get(t.Context(), Request{URL: s.URL + "/feed"})
	if status, ok := errors.AsType[*StatusError](err); !ok || status.Code != http.StatusUseProxy {
		t.Errorf("got %v", err)
	}
}
