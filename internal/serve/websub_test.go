package serve

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/vesper-planet/vesper/internal/planet/running"
)

const topic = "https://blog.example/feed?format=atom"

// A hub verifies each request before it answers, and records those that pass.
type hub struct {
	*httptest.Server
	lease atomic.Int64 // of the next subscription; those after it get an hour
	down  atomic.Int64

	mu       sync.Mutex
	requests map[string][]url.Values // by mode
}

func newHub(t testing.TB) *hub {
	h := &hub{requests: map[string][]url.Values{}}
	h.lease.Store(3600)
	reader := &rig{TB: t, client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mode := r.PostFormValue("hub.mode")
		if h.down.Load() != 0 || mode != "publish" && reader.send("GET", challenge(r.PostForm, mode, topic, h.lease.Swap(3600)), "").body != "riddle" {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		h.mu.Lock()
		defer h.mu.Unlock()
		h.requests[mode] = append(h.requests[mode], r.PostForm)
		w.WriteHeader(http.StatusAccepted)
	}))
	t.Cleanup(h.Close)
	return h
}

func challenge(sub url.Values, mode, topic string, lease int64) string {
	return fmt.Sprintf("%s?hub.mode=%s&hub.topic=%s&hub.challenge=riddle&hub.lease_seconds=%d", sub.Get("hub.callback"), mode, url.QueryEscape(topic), lease)
}

func (h *hub) seen(mode string) []url.Values {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.requests[mode])
}

// await returns the nth request of a mode.
func (h *hub) await(r *rig, mode string, n int) url.Values {
	r.Helper()
	r.until(fmt.Sprint(mode, " number ", n), func() bool { return len(h.seen(mode)) >= n })
	return h.seen(mode)[n-1]
}

func pushSigned(r *rig, sub url.Values, body, secret string) int {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return r.send("POST", sub.Get("hub.callback"), body, "X-Hub-Signature", fmt.Sprintf("sha256=%x", mac.Sum(nil))).status
}

func push(r *rig, sub url.Values, body string) {
	r.Helper()
	if status := pushSigned(r, sub, body, sub.Get("hub.secret")); status != 202 {
		r.Errorf("a push got %d", status)
	}
}

func TestWebSubExchange(t *testing.T) {
	t.Parallel()
	r, h := newRig(t), newHub(t)
	h.lease.Store(1)
	b := newBlog(t, feedOf(h.URL, "First post"))
	callback := "websub_callback = " + r.url + "/below/"
	r.configure(callback, "max_feed_size = 20000", b.section())
	r.start()
	sub := h.await(r, "subscribe", 1)
	if renewal := h.await(r, "subscribe", 2); renewal.Encode() != sub.Encode() || sub.Get("hub.topic") != topic {
		t.Errorf("subscribed with %v, renewed with %v", sub, renewal)
	}

	for _, asked := range []string{challenge(sub, "subscribe", topic, 1), challenge(sub, "unsubscribe", topic, 1), challenge(sub, "denied", "other", 1), challenge(sub, "", topic, 1)} {
		if got := r.send("GET", asked, ""); got.status != 404 {
			t.Errorf("%s: %d", asked, got.status)
		}
	}
	secret, unknown := sub.Get("hub.secret"), url.Values{"hub.callback": {r.url + "/websub/unknown"}}
	if got := []int{
		pushSigned(r, sub, feedOf("", "Refused"), "another secret"),
		r.send("POST", sub.Get("hub.callback"), feedOf("", "Refused")).status,
		pushSigned(r, sub, feedOf("", "Refused")+strings.Repeat(" ", 20000), secret),
		pushSigned(r, unknown, feedOf("", "Refused"), secret),
	}; !slices.Equal(got, []int{202, 202, 413, 410}) {
		t.Errorf("forged, unsigned, oversized and unasked-for pushes got %v", got)
	}
	push(r, sub, feedOf("", "Pushed post"))
	r.untilBuilt("Pushed post")
	push(r, sub, strings.ReplaceAll(feedOf("", "First post"), "First", "Twin")) // of the same date and much the same text
	r.untilBuilt("Twin post")
	r.shows("First post", true)
	r.shows("Refused", false)
	push(r, sub, strings.Replace(feedOf("", "Pushed post"), "and so on", "was edited", 1))
	r.untilBuilt("was edited")

	b.set(feedOf(h.URL, "Fetched post"))
	push(r, sub, "something has changed")
	r.untilBuilt("Fetched post")

	r.configure(callback)
	if got := h.await(r, "unsubscribe", 1); got.Get("hub.callback") != sub.Get("hub.callback") {
		t.Errorf("unsubscribed %v", got)
	}
	if got := pushSigned(r, sub, feedOf("", "Refused"), secret); got != 410 {
		t.Errorf("after unsubscribing: %d", got)
	}
	_ = fs.WalkDir(os.DirFS(r.dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if text := r.read(name); strings.Contains(text, secret) || strings.Contains(text, path.Base(sub.Get("hub.callback"))) {
			t.Errorf("%s holds a secret", name)
		}
		return nil
	})
}

func TestFailingHubIsAWarning(t *testing.T) {
	t.Parallel()
	r, h := newRig(t), newHub(t)
	h.down.Store(1)
	r.configure("link = https://planet.example/", "pubsubhubbub_hub = "+h.URL, "websub_callback = "+r.url, newBlog(t, feedOf(h.URL, "First post")).section())
	r.start()
	r.untilBuilt("First post")
	r.until("two warnings", func() bool { return r.warned("polling goes on") == 1 && r.warned("pinging") == 1 })
	links := r.get("/atom.xml").header.Values("Link")
	if !slices.Equal(links, []string{"<" + h.URL + `>; rel="hub"`, `<https://planet.example/atom.xml>; rel="self"`}) || r.get("/").header["Link"] != nil {
		t.Errorf("the feed's links are %q, or the front page has some", links)
	}
	h.down.Store(0)
	h.await(r, "publish", 3)
	sub := h.await(r, "subscribe", 1)
	r.send("GET", challenge(sub, "denied", topic, 0), "")
	r.until("the denial is told", func() bool { return r.warned("denied") == 1 })
}

func TestRunPingsTheHub(t *testing.T) {
	t.Parallel()
	r, h, b := newRig(t), newHub(t), newBlog(t, feedOf("", "First post"))
	r.configure("link = https://planet.example/", "pubsubhubbub_hub = "+h.URL, "pubsubhubbub_feeds = atom.xml feed.json rss10.xml", b.section())
	run := func(publish bool, pings, news int) {
		t.Helper()
		report := r.run(running.Steps{Spider: true, Splice: true, Publish: publish})
		if len(h.seen("publish")) != pings || len(report.News) != news {
			t.Fatalf("pings %v, news %q", h.seen("publish"), report.News)
		}
	}
	run(false, 0, 0)
	h.down.Store(1)
	run(true, 0, 1)
	h.down.Store(0)
	run(true, 2, 0)
	run(true, 2, 0)
	b.set(feedOf("", "Second post"))
	run(true, 4, 0)
	if got := h.seen("publish")[0].Get("hub.url"); got != "https://planet.example/atom.xml" {
		t.Errorf("pinged about %s", got)
	}
	for file, want := range map[string]bool{"atom.xml": true, "feed.json": true, "rss20.xml": false} {
		if strings.Contains(r.read("output/"+file), h.URL) != want {
			t.Errorf("%s should name the hub: %v", file, want)
		}
	}
	r.configure("pubsubhubbub_hub = "+h.URL, b.section())
	r.run(running.Steps{Splice: true})
	if strings.Contains(r.read("output/atom.xml"), h.URL) {
		t.Error("a feed with no address of its own names the hub")
	}
}
