package spider

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

var oneFeed = rss(post{id: "1", title: "Oak"}) + rssEnd

// An answer is what a test server says at a path.
type answer struct {
	status        int
	header, value string
	body          string
}

// A testServer notes the paths that it is asked for, with a "?" if the request is conditional.
type testServer struct {
	*httptest.Server
	mu      sync.Mutex
	answers map[string]answer
	asked   []string
}

func newTestServer(t *testing.T) *testServer {
	s := &testServer{answers: map[string]answer{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.asked = append(s.asked, r.URL.Path); r.Header.Get("If-None-Match") != "" {
			s.asked[len(s.asked)-1] += "?"
		}
		a, ok := s.answers[r.URL.Path]
		if !ok {
			a.status = http.StatusNotFound
		}
		if a.header != "" {
			w.Header().Set(a.header, a.value)
		}
		w.WriteHeader(cmp.Or(a.status, http.StatusOK))
		fmt.Fprint(w, a.body)
	}))
	t.Cleanup(s.Close)
	return s
}

// set changes some answers, and returns what was asked since the last call.
func (s *testServer) set(answers map[string]answer) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for path, a := range answers {
		s.answers[path] = a
	}
	asked := strings.Join(s.asked, " ")
	s.asked = nil
	return asked
}

func redirect(status int, to string) answer { return answer{status, "Location", to, ""} }

func pageFor(feed string) answer {
	return answer{body: `<!doctype html><link rel="alternate" type="application/rss+xml" href="` + feed + `">`}
}

func TestCourtesy(t *testing.T) {
	type step struct {
		after  time.Duration
		serve  map[string]answer
		pass   Pass
		asks   string
		health state.Health
		news   bool
	}
	const minute, day = time.Minute, 24 * time.Hour
	at := func(a answer) map[string]answer { return map[string]answer{"/": a} }
	tagged, ok, failing := answer{header: "Etag", value: `"1"`, body: oneFeed}, state.OK, state.Failing
	for name, steps := range map[string][]step{
		"a full fetch weekly and by force": {
			{serve: at(tagged), asks: "/", health: ok},
			{after: 6 * day, asks: "/?", health: ok},
			{after: day, asks: "/", health: ok},
			{asks: "/?", health: ok},
			{pass: Pass{Force: true}, asks: "/", health: ok},
			{pass: Pass{OnlyNew: true}, health: ok},
		},
		"no validators from what did not parse": {
			{serve: at(answer{0, "Etag", `"1"`, "<svg/>"}), asks: "/", health: failing, news: true},
			{serve: at(answer{0, "Etag", `"1"`, rss(post{id: "1", title: "Oak"}) + "<item><tit"}), pass: Pass{OnlyNew: true}, asks: "/", health: ok, news: true},
			{serve: at(tagged), asks: "/", health: ok},
		},
		"max-age, up to an hour": {
			{serve: at(answer{0, "Cache-Control", "max-age=86400", oneFeed}), asks: "/", health: ok},
			{after: 59 * minute, health: ok},
			{after: minute, asks: "/", health: ok},
		},
		"retry-after": {
			{serve: at(answer{429, "Retry-After", "7200", ""}), asks: "/", health: failing, news: true},
			{after: 119 * minute, serve: at(tagged), health: failing},
			{after: minute, asks: "/", health: ok},
		},
		"backoff": {
			{serve: at(answer{status: 500}), asks: "/", health: failing, news: true},
			{asks: "/", health: failing},
			{asks: "/", health: failing},
			{after: 29 * minute, health: failing},
			{after: minute, asks: "/", health: failing},
			{after: 59 * minute, serve: at(tagged), health: failing},
			{pass: Pass{Force: true}, asks: "/", health: ok},
		},
		"gone, and back": {
			{serve: at(answer{status: 410}), asks: "/", health: state.Gone, news: true},
			{after: day / 2, serve: at(tagged), health: state.Gone},
			{after: day / 2, asks: "/", health: ok},
		},
		"moved, and moved back": {
			{serve: map[string]answer{"/": redirect(301, "/b"), "/b": redirect(302, "/c"), "/c": tagged}, asks: "/ /b /c", health: state.Moved},
			{asks: "/b? /c?", health: state.Moved},
			{serve: map[string]answer{"/": tagged, "/b": {status: 404}}, asks: "/b? /", health: ok},
		},
		"no move to a parked domain": {
			{serve: at(tagged), asks: "/", health: ok},
			{serve: map[string]answer{"/": redirect(301, "/b"), "/b": pageFor("/ads"), "/ads": tagged}, asks: "/? /b?", health: failing, news: true},
			{serve: at(tagged), asks: "/?", health: ok},
		},
		"discovered, and discovered again": {
			{serve: map[string]answer{"/": pageFor("/b"), "/b": tagged}, asks: "/ /b", health: ok},
			{asks: "/b?", health: ok},
			{serve: map[string]answer{"/": pageFor("/c"), "/b": {status: 404}, "/c": tagged}, asks: "/b? / /c", health: ok},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, server := newTestPlanet(t), newTestServer(t)
			source := Source{Address: server.URL + "/"}
			for i, step := range steps {
				server.set(step.serve)
				p.now = p.now.Add(step.after)
				report := p.run(t, step.pass, source)
				s := p.state(t, source.Address)
				health, message := s.Health(p.now, p.now, 0)
				if asked := server.set(nil); asked != step.asks || health != step.health || len(report.News) > 0 != step.news {
					t.Fatalf("step %d: asked %q, is %s (%s), news %q; want %q, %s, %t", i, asked, health, message, report.News, step.asks, step.health, step.news)
				}
			}
		})
	}
}

// Both servers are on loopback. One of them counts as public.
func TestPublicDocumentsStayOutside(t *testing.T) {
	t.Parallel()
	public, private := newTestServer(t), newTestServer(t)
	inside := private.URL + "/inside"
	public.set(map[string]answer{
		"/page": pageFor(inside), "/move": redirect(301, inside), "/list": {body: inside + "\n"},
		"/old": redirect(301, "/new"), "/new": {body: oneFeed},
	})
	private.set(map[string]answer{
		"/inside": {body: oneFeed}, "/page": pageFor(inside), "/list": {body: public.URL + "/page\n"},
		"/to-page": redirect(302, public.URL+"/page"), "/to-list": redirect(302, public.URL+"/list"),
	})
	p := newTestPlanet(t)
	check := func(source Source, allowed bool) {
		t.Helper()
		p.restart(t)
		p.http = fetch.New(fetch.Options{Private: func(a netip.AddrPort) bool { return "http://"+a.String() != public.URL }})
		p.run(t, Pass{}, source)
		reached, refusal := strings.Contains(private.set(nil), "/inside"), p.state(t, source.Address).Error
		if reached != allowed || strings.Contains(refusal, "private address") == allowed {
			t.Errorf("%+v: reached %t, error %q", source, reached, refusal)
		}
	}
	check(Source{Address: private.URL + "/page"}, true)
	check(Source{Address: private.URL + "/page"}, true) // at the remembered address
	check(Source{Address: public.URL + "/page"}, false)
	check(Source{Address: public.URL + "/move"}, false)
	check(Source{Address: private.URL + "/to-page"}, false)
	check(Source{Address: public.URL + "/page", List: private.URL + "/list"}, false)
	check(Source{Address: inside, List: private.URL + "/list"}, true)
	check(Source{Address: inside, List: public.URL + "/list"}, false)

	p.run(t, Pass{}, Source{Address: private.URL + "/to-list", Kind: "csv"}, Source{Address: public.URL + "/old"})
	check(Source{Address: inside, List: private.URL + "/to-list"}, false)
	public.set(map[string]answer{"/new": redirect(302, inside)})
	check(Source{Address: public.URL + "/old"}, false)
}

func TestHostConnections(t *testing.T) {
	t.Parallel()
	var (
		mu            sync.Mutex
		running, most int
	)
	// The first request waits for a second, so the limit is reached however busy the machine is.
	reached := make(chan struct{})
	reach := sync.OnceFunc(func() { close(reached) })
	count := func(step int) {
		mu.Lock()
		defer mu.Unlock()
		running += step
		if most = max(most, running); most >= 2 {
			reach()
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count(1)
		select {
		case <-reached:
		case <-r.Context().Done():
		}
		time.Sleep(10 * time.Millisecond) // for a request too many to arrive
		count(-1)
		fmt.Fprint(w, oneFeed)
	}))
	defer server.Close()
	p := newTestPlanet(t)
	p.Spider = New(Options{HostConnections: 2})
	defer p.Close()
	var sources []Source
	for i := range 10 {
		sources = append(sources, Source{Address: fmt.Sprint(server.URL, "/", i)})
	}
	report := p.run(t, Pass{}, sources...)
	mu.Lock()
	defer mu.Unlock()
	if report.Added != 10 || most != 2 {
		t.Errorf("%d requests at once, want 2: %+v", most, report)
	}
}

func TestSlowSourceFailsAlone(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			<-r.Context().Done()
		}
		fmt.Fprint(w, oneFeed)
	}))
	defer server.Close()
	report := newTestPlanet(t).run(t, Pass{}, Source{Address: server.URL + "/slow", Timeout: 50 * time.Millisecond}, Source{Address: server.URL})
	if report.Added != 1 || len(report.News) != 1 || !strings.Contains(report.News[0], "feed_timeout") {
		t.Errorf("%+v", report)
	}
}

func TestListWhoseCopyIsLost(t *testing.T) {
	t.Parallel()
	p, server := newTestPlanet(t), newTestServer(t)
	server.set(map[string]answer{"/": {body: "https://blog.example/feed\n"}})
	list := Source{Address: server.URL + "/", Kind: "csv"}
	key := atomstore.KeyOfSource(list.Address)
	p.run(t, Pass{}, list)
	must(0, os.Remove(filepath.Join(p.dir, "state", ledger.File(key))))(t)
	p.run(t, Pass{}, list)
	if members := must(ledger.Open(p.store, key))(t).Members; len(members) != 1 {
		t.Errorf("members: %v", members)
	}
}
