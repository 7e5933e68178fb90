//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"io"
	"net"
	"net/http"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const hosts = 100

// A web serves documents on many loopback addresses. They are compressed beforehand, since the
// server shares the machine with what is being timed.
type web struct {
	server    http.Server
	origins   []string
	documents sync.Map // path to *document
	latency   atomic.Int64
	// sent counts the responses that had a body.
	sent atomic.Int64
}

type document struct {
	etag, contentType string
	gzipped           []byte
	// plain is kept only for the peer, which does not ask for gzip.
	plain []byte
}

func newWeb() (*web, error) {
	w := new(web)
	w.server.Handler = w
	for i := range hosts {
		l, err := net.Listen("tcp", fmt.Sprintf("127.0.1.%d:0", i+1))
		if err != nil {
			return nil, err
		}
		w.origins = append(w.origins, "http://"+l.Addr().String())
		go w.server.Serve(l) //nolint:errcheck // It ends with close.
	}
	return w, nil
}

func (w *web) close() { w.server.Close() }

func (w *web) clear() {
	w.documents.Clear()
	w.latency.Store(0)
	runtime.GC()
}

func (w *web) url(host int, path string) string { return w.origins[host%hosts] + path }

func (w *web) put(path, contentType string, body []byte, keepPlain bool) {
	var gzipped bytes.Buffer
	z := gzip.NewWriter(&gzipped)
	_, _ = z.Write(body) // a Buffer does not fail
	z.Close()
	d := &document{etag: fmt.Sprintf(`"%x-%x"`, len(body), crc32.ChecksumIEEE(body)), contentType: contentType, gzipped: bytes.Clone(gzipped.Bytes())}
	if keepPlain {
		d.plain = body
	}
	w.documents.Store(path, d)
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	time.Sleep(time.Duration(w.latency.Load()))
	found, ok := w.documents.Load(r.URL.Path)
	if !ok {
		http.NotFound(out, r)
		return
	}
	d, header := found.(*document), out.Header()
	header.Set("Etag", d.etag)
	if r.Header.Get("If-None-Match") == d.etag {
		out.WriteHeader(http.StatusNotModified)
		return
	}
	w.sent.Add(1)
	body := d.plain
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		body = d.gzipped
	}
	header.Set("Content-Type", d.contentType)
	header.Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = io.Copy(out, bytes.NewReader(body)) // a client that hangs up fails its own run
}

// each calls f for 0 to n-1, on all cores.
func each(n int, f func(i int)) {
	var wg sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		wg.Go(func() {
			for i := first; i < n; i += workers {
				f(i)
			}
		})
	}
	wg.Wait()
}
