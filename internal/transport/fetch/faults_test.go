package fetch

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func compress[W io.WriteCloser](newWriter func(io.Writer) W, s string) string {
	var b bytes.Buffer
	w := newWriter(&b)
	_, _ = io.WriteString(w, s)
	_ = w.Close()
	return b.String()
}

func gzipped(s string) string { return compress(gzip.NewWriter, s) }

func encoded(label, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", label)
		_, _ = io.WriteString(w, body)
	}
}

// raw writes bytes to the socket, then closes or resets it.
func raw(text string, reset bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(conn, text)
		if reset {
			_ = conn.(*net.TCPConn).SetLinger(0)
		}
		_ = conn.Close()
	}
}

// repeat writes text until the client leaves.
func repeat(text string, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprint(w, text)
			_ = http.NewResponseController(w).Flush()
			time.Sleep(pause)
		}
	}
}

func TestCompression(t *testing.T) {
	text := "<" + strings.Repeat("0123456789abcdef", (largeBody+4096)/16)[1:]
	bare := func(w io.Writer) *flate.Writer { z, _ := flate.NewWriter(w, 5); return z }
	c := newClient(t, Options{MaxSize: int64(len(text))})
	for name, h := range map[string]http.HandlerFunc{
		"gzip":             encoded("gzip", gzipped(text)),
		"unlabelled":       encoded("", gzipped(text)),
		"twice":            encoded("gzip", gzipped(gzipped(text))),
		"two members":      encoded("gzip", gzipped(text[:9])+gzipped(text[9:])),
		"trailing comment": encoded("gzip", gzipped(text)+"<!-- cached -->"),
		"gzip as deflate":  encoded("deflate", gzipped(text)),
		"plain as gzip":    encoded("gzip", text),
		"plain as deflate": encoded("deflate", text),
		"zlib":             encoded("deflate", compress(zlib.NewWriter, text)),
		"bare deflate":     encoded("Deflate", compress(bare, text)),
	} {
		if got, err := c.Get(t.Context(), Request{URL: serve(t, h).URL}); err != nil || string(got.Body) != text {
			t.Errorf("%s: wrong body, or error %v", name, err)
		}
	}
}

func TestFaultyServers(t *testing.T) {
	const (
		ok       = "HTTP/1.1 200 OK\r\n"
		tooLarge = "larger than 1 MiB (max_feed_size)"
		tooSlow  = "timed out after 100ms (feed_timeout)"
		cutOff   = "connection closed before the end of the response"
	)
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"reset":        {raw("", true), "connection reset"},
		"silent close": {raw("", false), cutOff},
		"not HTTP":     {raw("220 mail ready\r\n\r\n", false), "the answer is not valid HTTP"},
		"short body":   {raw(ok+"Content-Length: 99\r\n\r\n<a/>", false), cutOff},
		"short chunk":  {raw(ok+"Transfer-Encoding: chunked\r\n\r\n9\r\n<a/>", false), cutOff},
		"huge length":  {raw(ok+"Content-Length: 9999999999\r\n\r\n", false), tooLarge},
		"endless":      {repeat(strings.Repeat("x", 1<<16), 0), tooLarge},
		"bomb":         {encoded("gzip", gzipped(strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)), 500))), tooLarge},
		"cut gzip":     {encoded("gzip", gzipped(document)[:20]), "the compressed data is damaged or cut off"},
		"brotli":       {encoded("br", "\x1b\x00"), "compressed with br, which was not asked for"},
		"stall":        {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, tooSlow},
		"drip":         {repeat("x", 5*time.Millisecond), tooSlow},
		"slow loop": {func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(40 * time.Millisecond)
			http.Redirect(w, r, "/", http.StatusFound)
		}, tooSlow},
		"dripping error": {func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusGone)
			repeat("x", 5*time.Millisecond)(w, r)
		}, "410: gone"},
	} {
		request := Request{URL: serve(t, test.handler).URL}
		if test.want == tooSlow {
			request.Timeout = 100 * time.Millisecond
		}
		if _, err := newClient(t, Options{MaxSize: 1 << 20}).Get(t.Context(), request); fmt.Sprint(err) != test.want {
			t.Errorf("%s: got %v, want %s", name, err, test.want)
		}
	}
}

func TestStaleConnectionIsRetried(t *testing.T) {
	var seen sync.Map
	var dropped atomic.Int32
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if _, reused := seen.LoadOrStore(r.RemoteAddr, true); reused {
			dropped.Add(1)
			raw("", false)(w, r)
			return
		}
		hello(w, r)
	})
	c := newClient(t, Options{})
	for range 3 {
		get(t, c, Request{URL: s.URL})
	}
	if err := c.PostForm(t.Context(), s.URL, "", map[string][]string{"a": {"b"}}); err != nil {
		t.Error(err)
	}
	if dropped.Load() == 0 {
		t.Error("no connection was reused")
	}
}

func TestBusyHostHoldsUpNoOther(t *testing.T) {
	var arrived atomic.Int32
	full, proceed := make(chan struct{}), make(chan struct{})
	busy := serve(t, func(http.ResponseWriter, *http.Request) {
		if arrived.Add(1) == 2 {
			close(full)
		}
		<-proceed
	})
	c := newClient(t, Options{Connections: 3, HostConnections: 2})
	var wg sync.WaitGroup
	for range 10 {
		wg.Go(func() {
			if _, err := c.Get(t.Context(), Request{URL: busy.URL}); err != nil {
				t.Error(err)
			}
		})
	}
	<-full
	get(t, c, Request{URL: serve(t, hello).URL})

	// It waits longer than its own timeout, and yet what ends it is its context.
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := c.Get(ctx, Request{URL: busy.URL, Timeout: time.Millisecond}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("waiting request: %v", err)
	}
	if n := arrived.Load(); n != 2 {
		t.Errorf("%d requests at once", n)
	}
	close(proceed)
	wg.Wait()
	if len(c.limiter.domains) != 0 || len(c.limiter.sockets) != 0 {
		t.Error("slots were not given back")
	}
}

func TestLimitAcrossHosts(t *testing.T) {
	var active atomic.Int32
	c := newClient(t, Options{Connections: 2})
	var wg sync.WaitGroup
	for range 8 {
		s := serve(t, func(http.ResponseWriter, *http.Request) {
			if n := active.Add(1); n > 2 {
				t.Errorf("%d requests at once", n)
			}
			time.Sleep(10 * time.Millisecond)
			active.Add(-1)
		})
		wg.Go(func() {
			if _, err := c.Get(t.Context(), Request{URL: s.URL}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
}

func BenchmarkGet(b *testing.B) {
	s := serve(b, encoded("gzip", gzipped(strings.Repeat(document, 85000/len(document)))))
	c := newClient(b, Options{})
	b.ReportAllocs()
	for b.Loop() {
		if _, err := c.Get(b.Context(), Request{URL: s.URL}); err != nil {
			b.Fatal(err)
		}
	}
}
