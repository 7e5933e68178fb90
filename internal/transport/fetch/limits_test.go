package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// viaProxy has c send every request to h, whatever its host.
func viaProxy(t *testing.T, c *Client, h http.HandlerFunc) {
	proxy := serve(t, h)
	c.network.proxy = func(*url.URL) (*url.URL, error) { return url.Parse(proxy.URL) }
}

func TestDomain(t *testing.T) {
	for host, want := range map[string]string{
		"a.tumblr.com": "*.tumblr.com", "tumblr.com": "*.tumblr.com", "www.a.example.org.": "*.example.org",
		"blog.shop.co.uk": "*.shop.co.uk", "ann.github.io": "*.ann.github.io", "a.example.org:81": "*.example.org:81",
		"192.0.2.1": "192.0.2.1", "192.0.2.1:81": "192.0.2.1:81", "[2001:db8::1]:81": "[2001:db8::1]:81", "2001:db8::1": "2001:db8::1",
		"localhost": "localhost", "": "",
	} {
		if got := Domain(host); got != want {
			t.Errorf("Domain(%q) = %q, want %q", host, got, want)
		}
	}
}

func TestWhatSubdomainsShare(t *testing.T) {
	for status, want := range map[int]struct{ least, most int32 }{
		http.StatusTooManyRequests:    {1, 6},
		http.StatusServiceUnavailable: {60, 60},
	} {
		var asked atomic.Int32
		c := newClient(t, Options{})
		viaProxy(t, c, func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.Host, ".service.invalid") {
				asked.Add(1)
				w.Header().Set("Retry-After", "60")
				w.WriteHeader(status)
			}
		})
		var wg sync.WaitGroup
		for i := range 60 {
			wg.Go(func() { _, _ = c.Get(t.Context(), Request{URL: fmt.Sprintf("http://blog%d.service.invalid/", i)}) })
		}
		wg.Wait()
		if n := asked.Load(); n < want.least || n > want.most {
			t.Errorf("after a %d, %d requests went out", status, n)
		}
		get(t, c, Request{URL: "http://blog1.other.invalid/"})
	}
}

// The requests that wait for an answer are not held to the number of bodies that fit in memory.
func TestManyRequestsAndFewBodies(t *testing.T) {
	const hosts, bodies = 100, mediumBytes / largeBody
	var asked, held atomic.Int32
	allAsked, full, proceed := make(chan struct{}), make(chan struct{}), make(chan struct{})
	c := newClient(t, Options{})
	if c.options.Connections < hosts {
		t.Skip("too few files may be open")
	}
	viaProxy(t, c, func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) == hosts {
			close(allAsked)
		}
		select {
		case <-allAsked:
			_, _ = w.Write(make([]byte, 2*smallBody))
		case <-r.Context().Done():
		}
	})
	var wg sync.WaitGroup
	for i := range hosts {
		wg.Go(func() {
			turn, _ := c.Turn(t.Context(), "")
			defer turn.End()
			if _, err := c.Get(t.Context(), Request{URL: fmt.Sprintf("http://blog%d.invalid/", i), Turn: turn}); err != nil {
				t.Error(err)
			}
			if held.Add(1) == bodies {
				close(full)
			}
			<-proceed
		})
	}
	<-full
	time.Sleep(20 * time.Millisecond) // for one too many to come
	if n := held.Load(); n != bodies {
		t.Errorf("%d bodies are held, want %d", n, bodies)
	}
	close(proceed)
	wg.Wait()
	if !c.limiter.medium.TryAcquire(mediumBytes) {
		t.Error("room was not given back")
	}
}

func TestAnswerThatThePoolLosesIsAskedForAgain(t *testing.T) {
	var asked atomic.Int32
	s, other := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		w.WriteHeader(http.StatusNotModified)
	}), serve(t, hello)
	c := newClient(t, Options{})
	c.network.open.MaxIdleConns = 1
	for name, disturb := range map[string]func(){
		"full":    func() { _, _ = c.Get(t.Context(), Request{URL: other.URL}) },
		"emptied": c.Close,
	} {
		asked.Store(0)
		var pooled atomic.Int32
		ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{PutIdleConn: func(error) {
			if pooled.Add(1) == 1 {
				disturb()
				for deadline := time.Now().Add(time.Second); asked.Load() < 2 && time.Now().Before(deadline); {
					time.Sleep(time.Millisecond) // the answer is held back, as on a busy machine
				}
			}
		}})
		if got, err := c.Get(ctx, Request{URL: s.URL, Validators: Validators{ETag: `"1"`}}); err != nil || !got.NotModified {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// holdLarge takes n bytes of the room for large bodies.
func holdLarge(t *testing.T, c *Client, n int64) *Turn {
	turn, _ := c.Turn(t.Context(), "")
	if err := turn.reserve(t.Context(), n); err != nil {
		t.Fatal(err)
	}
	return turn
}

func TestLargeBodyTakesTheRoomThatItMayNeed(t *testing.T) {
	const size = largeBody + 1
	s := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/announced" {
			w.Header().Set("Content-Length", strconv.Itoa(size))
		}
		_, _ = w.Write(make([]byte, size))
	})
	c := newClient(t, Options{})
	defer holdLarge(t, c, largeBytes-size).End()
	get(t, c, Request{URL: s.URL + "/announced"})
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := c.Get(ctx, Request{URL: s.URL}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a body of unknown length did not wait: %v", err)
	}
}

func TestServerThatHangsUpOnAWaitingBodyIsAskedAgain(t *testing.T) {
	t.Parallel()
	c := newClient(t, Options{})
	other := holdLarge(t, c, largeBytes)
	var asked atomic.Int32
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(2*largeBody))
		_, _ = w.Write(make([]byte, largeBody))
		if asked.Add(1) == 1 {
			time.AfterFunc(2*longWait, other.End)
			return
		}
		_, _ = w.Write(make([]byte, largeBody))
	})
	if got := get(t, c, Request{URL: s.URL, Timeout: longWait * 3 / 2}); len(got.Body) != 2*largeBody {
		t.Errorf("got %d bytes", len(got.Body))
	}
}

// A pacedBody brings so many bytes after each pause, and nothing once it has stalled.
type pacedBody struct {
	bytes int
	pause time.Duration
	stall <-chan time.Time
	over  chan struct{}
}

func (b *pacedBody) Read([]byte) (int, error) {
	select {
	case <-time.After(b.pause):
		return b.bytes, nil
	case <-b.stall:
		<-b.over
	case <-b.over:
	}
	return 0, context.Canceled
}

func TestPatience(t *testing.T) {
	const second, never = time.Second, time.Hour
	for name, test := range map[string]struct {
		bytes               int
		pause, stall, lasts time.Duration
		message             string
	}{
		"a trickle":              {100, second, never, 20 * second, "20s"},
		"a faster trickle":       {steadyRate / 2, second, never, 39 * second, "20s"},
		"a stall after a minute": {750_000, 7 * second, time.Minute, 76 * second, "20s"},
		"an endless stream":      {40_000, second, never, longestDownload, "10m0s"},
		"bursts":                 {1 << 20, 19 * second, never, longestDownload, "10m0s"},
	} {
		synctest.Test(t, func(t *testing.T) {
			body := &pacedBody{test.bytes, test.pause, time.After(test.stall), make(chan struct{})}
			p, start := &patience{timeout: 20 * second, left: 20 * second}, time.Now()
			p.start(sync.OnceFunc(func() { close(body.over) }))
			for err := error(nil); err == nil; {
				_, err = patientReader{body, p}.Read(nil)
			}
			p.stop()
			err := p.exhausted()
			if took := time.Since(start); (took-test.lasts).Abs() > second || !errors.Is(err, os.ErrDeadlineExceeded) || !strings.Contains(err.Error(), test.message) {
				t.Errorf("%s: after %v, want %v: %v", name, took, test.lasts, err)
			}
		})
	}
}

func TestSteadyDownloadOutlastsTheTimeout(t *testing.T) {
	t.Parallel()
	const parts, part = 30, 32 << 10
	s := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		for range parts {
			_, _ = w.Write(make([]byte, part))
			time.Sleep(50 * time.Millisecond)
		}
	})
	if got := get(t, newClient(t, Options{}), Request{URL: s.URL, Timeout: time.Second}); len(got.Body) != parts*part {
		t.Errorf("got %d bytes", len(got.Body))
	}
}
