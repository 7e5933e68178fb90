package serve

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/internal/store/disk"
)

// A rig is a planet's folder, and a server on it.
type rig struct {
	testing.TB
	dir, url string
	listener net.Listener
	server   *Server
	stop     func() // ends the server, and waits for that
	client   *http.Client

	mu       sync.Mutex
	warnings []string
}

func TestMain(m *testing.M) {
	// These tests cut no power, and on a busy disk a flush can take seconds.
	disk.Intercept(func(op disk.Op, run func() error) error {
		if op.Kind == disk.Flush || op.Kind == disk.FlushAll {
			return nil
		}
		return run()
	})
	m.Run()
}

func newRig(t testing.TB) *rig {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{TB: t, dir: t.TempDir(), url: "http://" + listener.Addr().String(), listener: listener, client: &http.Client{
		Transport:     &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 16},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	t.Cleanup(func() { listener.Close() })
	return r
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r *rig) write(name, text string) {
	r.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o777))
	r.must(os.WriteFile(r.path(".new"), []byte(text), 0o666))
	r.must(os.Rename(r.path(".new"), r.path(name)))
}

func (r *rig) read(name string) string {
	data, _ := os.ReadFile(r.path(name))
	return string(data)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// configure writes the config. The lines go on from [Planet].
func (r *rig) configure(lines ...string) {
	r.write("config.ini", fmt.Sprintf("[Planet]\nname = Planet Dusk\noutput_dir = %s\ncache_directory = %s\n%s\n",
		r.path("output"), r.path("cache"), strings.Join(lines, "\n")))
}

func (r *rig) options() planet.Options {
	return planet.Options{Configs: []string{r.path("config.ini")}, Now: time.Now, Logger: slog.New(slog.DiscardHandler)}
}

func (r *rig) start() { r.startWith(r.options()) }

func (r *rig) startWith(o planet.Options) {
	var err error
	r.server, err = New(Options{Planet: o, Loaded: func(*config.Config) {}, Warn: func(message string) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.warnings = append(r.warnings, message)
	}})
	r.must(err)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- r.server.Run(ctx, r.listener) }()
	r.stop = sync.OnceFunc(func() {
		r.client.CloseIdleConnections()
		stop()
		if err := <-ended; err != nil {
			r.Error(err)
		}
	})
	r.Cleanup(r.stop)
}

// inLoop runs f between two of the loop's steps.
func (r *rig) inLoop(f func(*loop)) {
	r.Helper()
	r.must(r.server.loop.do(r.Context(), func(context.Context) { f(r.server.loop) }))
}

// run is a run from cron.
func (r *rig) run(steps running.Steps) running.Report {
	r.Helper()
	p, err := planet.Open(r.options())
	r.must(err)
	defer p.Close()
	report, err := running.Run(r.Context(), p, steps)
	r.must(err)
	return report
}

func (r *rig) warned(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(r.warnings), func(w string) bool { return !strings.Contains(w, text) }))
}

func (r *rig) until(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.Fatalf("never happened: %s; warnings: %q", what, r.warnings)
		}
	}
}

func (r *rig) untilBuilt(text string) {
	r.Helper()
	r.until(text+" in the static site", func() bool { return strings.Contains(r.read("output/index.html"), text) })
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a request. Headers are names and values in turn.
func (r *rig) send(method, url, body string, headers ...string) reply {
	request, _ := http.NewRequestWithContext(r.Context(), method, url, strings.NewReader(body))
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := r.client.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(data)}
}

func (r *rig) get(path string, headers ...string) reply {
	return r.send("GET", r.url+path, "", headers...)
}

// shows checks the front page after the tracker's next look, which it does not wait for.
func (r *rig) shows(text string, want bool) {
	r.Helper()
	r.server.tracker.look()
	if got := r.get("/"); got.status != 200 || strings.Contains(got.body, text) != want {
		r.Fatalf("front page: status %d, and %q should be there: %v", got.status, text, want)
	}
}

// A blog serves a feed, and counts the requests.
type blog struct {
	*httptest.Server
	feed  atomic.Pointer[http.HandlerFunc]
	polls atomic.Int64
}

func newBlog(t testing.TB, feed string) *blog {
	b := &blog{}
	b.set(feed)
	b.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		b.polls.Add(1)
		(*b.feed.Load())(w, r)
	}))
	t.Cleanup(b.Close)
	return b
}

func (b *blog) set(feed string) {
	b.answer(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, feed) })
}

func (b *blog) answer(h http.HandlerFunc) { b.feed.Store(&h) }

func (b *blog) section() string { return "[" + b.URL + "/feed]" }

func linkOf(title string) string {
	return "https://blog.example/" + strings.ReplaceAll(title, " ", "-")
}

func entryOf(title string) string {
	date := time.Date(2020, 5, 6, 0, 0, int(crc32.ChecksumIEEE([]byte(title))%1e6), 0, time.UTC)
	return fmt.Sprintf(`<entry xmlns="http://www.w3.org/2005/Atom"><id>%s</id><link href="%[1]s"/><title>%s</title>`+
		`<updated>%s</updated><content>%s</content></entry>`, linkOf(title), title, date.Format(time.RFC3339), strings.Repeat(title+" and so on. ", 40))
}

// feedOf returns a feed that names a hub, unless that is empty.
func feedOf(hub string, titles ...string) string {
	feed := `<feed xmlns="http://www.w3.org/2005/Atom"><title>Field Notes</title>`
	if hub != "" {
		feed += `<link rel="hub" href="` + hub + `"/><link rel="self" href="` + topic + `"/>`
	}
	for _, title := range titles {
		feed += entryOf(title)
	}
	return feed + "</feed>"
}
