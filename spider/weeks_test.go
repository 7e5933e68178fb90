package spider

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/internal/store/state"
)

const day = 24 * time.Hour

func sourcesAt(url string, n int) (sources []Source) {
	for i := range n {
		sources = append(sources, Source{Address: fmt.Sprint(url, "/", i)})
	}
	return sources
}

// hostWith serves oneFeed at any path, unless refuse has answered.
func hostWith(t *testing.T, refuse func(http.ResponseWriter, *http.Request) bool) (url string, asked *atomic.Int32) {
	asked = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1); !refuse(w, r) {
			fmt.Fprint(w, oneFeed)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, asked
}

// hourly runs the planet as cron would, in a new process each time, and returns its mails.
func (p *testPlanet) hourly(t *testing.T, runs int, sources ...Source) (mails []string) {
	for range runs {
		p.restart(t)
		if news := p.run(t, Pass{}, sources...).News; len(news) > 0 {
			mails = append(mails, strings.Join(news, "\n"))
		}
		p.now = p.now.Add(time.Hour)
	}
	return mails
}

func TestRationedHostServesEachFeedInTurn(t *testing.T) {
	t.Parallel()
	var left atomic.Int32
	url, asked := hostWith(t, func(w http.ResponseWriter, _ *http.Request) bool {
		if left.Add(-1) >= 0 {
			return false
		}
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	p, sources := newTestPlanet(t), sourcesAt(url, 60)
	p.hostConnections = 1 // or chance decides which of six requests gets the last of the ration
	var mails []string
	for range 6 {
		left.Store(10)
		mails = append(mails, p.hourly(t, 1, sources...)...)
		if n := asked.Swap(0); n > 10+1 {
			t.Errorf("%d requests in a run", n)
		}
	}
	for _, source := range sources {
		if len(p.entries(t, source.Address)) != 1 {
			t.Errorf("%s was never served", source.Address)
		}
	}
	if len(mails) != 1 || strings.Contains(mails[0], "\n") || !strings.Contains(mails[0], "429: too many requests") {
		t.Errorf("mails: %q", mails)
	}
}

func TestRetryAfterHoldsForTheWholeHost(t *testing.T) {
	t.Parallel()
	var busy atomic.Bool
	url, asked := hostWith(t, func(w http.ResponseWriter, r *http.Request) bool {
		if !busy.Load() || r.URL.Path != "/3" {
			return false
		}
		w.Header().Set("Retry-After", "7200")
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	p, sources := newTestPlanet(t), sourcesAt(url, 4)
	busy.Store(true)
	p.hourly(t, 1, sources...)
	busy.Store(false)
	asked.Store(0)
	if p.hourly(t, 1, sources...); asked.Load() != 0 || !strings.HasPrefix(p.state(t, sources[0].Address).Postponed, "left for later: 503") {
		t.Errorf("%d requests during the pause: %+v", asked.Load(), p.state(t, sources[0].Address))
	}
	if p.hourly(t, 1, sources...); asked.Load() != 4 {
		t.Errorf("%d requests after the pause", asked.Load())
	}
}

func TestStalledHostIsLeftForLater(t *testing.T) {
	t.Parallel()
	url, asked := hostWith(t, func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true })
	other, _ := hostWith(t, func(http.ResponseWriter, *http.Request) bool { return false })
	sources := sourcesAt(url, 200)
	for i := range sources {
		sources[i].Timeout = 50 * time.Millisecond
	}
	report := newTestPlanet(t).run(t, Pass{}, append(sources, Source{Address: other})...)
	if asked.Load() > 8 || report.Added != 1 || report.Failed+report.Waiting != 200 || len(report.News) != 1 {
		t.Errorf("%d requests: %+v", asked.Load(), report)
	}
}

func TestOutageIsOneMailAndNoBackoff(t *testing.T) {
	t.Parallel()
	var down atomic.Bool
	var sources []Source
	for range 4 {
		url, _ := hostWith(t, func(http.ResponseWriter, *http.Request) bool {
			if down.Load() {
				panic(http.ErrAbortHandler)
			}
			return false
		})
		sources = append(sources, sourcesAt(url, 2)...)
	}
	p := newTestPlanet(t)
	p.hourly(t, 1, sources...)
	down.Store(true)
	mails := p.hourly(t, 34, sources...)
	if len(mails) != 1 || !strings.HasPrefix(mails[0], "8 sources failed at once") || strings.Contains(mails[0], "\n") {
		t.Errorf("mails: %q", mails)
	}
	down.Store(false)
	if report := p.run(t, Pass{}, sources...); report.Unchanged != 8 || len(report.News) > 0 {
		t.Errorf("after the outage: %+v", report)
	}
}

func TestFlappingFeedIsOneMailUntilItStaysDown(t *testing.T) {
	t.Parallel()
	p, server := newTestPlanet(t), newTestServer(t)
	source := Source{Address: server.URL + "/"}
	serve := func(a answer, runs int) []string {
		server.set(map[string]answer{"/": a})
		return p.hourly(t, runs, source)
	}
	good, bad, cut := answer{body: oneFeed}, answer{status: 500}, answer{body: rss(post{id: "1", title: "Oak"}) + "<item><ti"}
	var mails []string
	for range 20 {
		for _, a := range []answer{good, bad, good, cut} {
			mails = append(mails, serve(a, 1)...)
		}
	}
	if len(mails) != 2 {
		t.Errorf("while it failed or was cut off every other run: %q", mails)
	}
	if mails := serve(bad, 60); len(mails) != 1 {
		t.Errorf("when it stayed down: %q", mails)
	}
	for range 2 {
		p.now = p.now.Add(8 * day)
		serve(good, 1)
	}
	if mails := serve(bad, 1); len(mails) != 1 {
		t.Errorf("after a good week: %q", mails)
	}
}

func TestRedirectThatSetsACookie(t *testing.T) {
	t.Parallel()
	url, _ := hostWith(t, func(w http.ResponseWriter, r *http.Request) bool {
		if _, err := r.Cookie("seen"); r.URL.Path == "/" {
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
			http.Redirect(w, r, "/feed", http.StatusMovedPermanently)
		} else if err != nil {
			w.WriteHeader(http.StatusForbidden)
		} else {
			return false
		}
		return true
	})
	p := newTestPlanet(t)
	if mails := p.hourly(t, 3, Source{Address: url + "/"}); len(mails) > 0 || p.state(t, url+"/").Error != "" {
		t.Errorf("mails: %q", mails)
	}
}

func TestRememberedAddressAgainstTheConfiguredOne(t *testing.T) {
	own := func(titles ...string) answer { return answer{body: feedOf("Blog", "https://blog.example/", titles...)} }
	stranger := answer{body: feedOf("Welcome", "https://other.example/", "Log in", "Terms", "Prices")}
	type step struct {
		after time.Duration
		serve map[string]answer
	}
	for name, c := range map[string]struct {
		steps    []step
		location string
		has      string
	}{
		"a captive portal for one run": {[]step{
			{0, map[string]answer{"/": own("Oak")}},
			{day, map[string]answer{"/": redirect(301, "/b"), "/b": stranger}},
			{day, map[string]answer{"/": own("Ash", "Oak")}},
		}, "", "Ash"},
		"a captive portal for three runs": {[]step{
			{0, map[string]answer{"/": own("Oak")}},
			{day, map[string]answer{"/": redirect(301, "/b"), "/b": stranger}},
			{day, nil},
			{day, nil},
			{day, map[string]answer{"/": own("Ash", "Oak")}},
		}, "", "Ash"},
		"a stranger's feed that then redirects": {[]step{
			{0, map[string]answer{"/": own("Oak")}},
			{day, map[string]answer{"/": stranger}},
			{day, map[string]answer{"/": redirect(301, "/b"), "/b": stranger}},
			{day, map[string]answer{"/": own("Ash", "Oak")}},
		}, "", "Ash"},
		"a redirect to a parked domain's empty feed": {[]step{
			{0, map[string]answer{"/": own("Oak")}},
			{day, map[string]answer{"/": redirect(301, "/b"), "/b": {body: feedOf("For sale", "https://other.example/")}}},
			{day, nil},
		}, "", "Oak"},
		"a captive portal at the first run": {[]step{
			{0, map[string]answer{"/": redirect(301, "/b"), "/b": stranger}},
			{8 * day, map[string]answer{"/": own("Oak")}},
		}, "", "Oak"},
		"a redirect by mistake, to a copy that changes": {[]step{
			{0, map[string]answer{"/": own("Oak")}},
			{30 * day, map[string]answer{"/": redirect(301, "/b"), "/b": own("Oak")}},
			{4 * day, map[string]answer{"/": own("Ash", "Oak"), "/b": own("Test", "Oak")}},
			{4 * day, nil},
		}, "", "Ash"},
		"the former domain lapses": {[]step{
			{0, map[string]answer{"/": redirect(301, "/b"), "/b": own("Oak")}},
			{400 * day, map[string]answer{"/": stranger, "/b": own("Ash", "Oak")}},
		}, "/b", "Ash"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, server := newTestPlanet(t), newTestServer(t)
			source := Source{Address: server.URL + "/"}
			for _, step := range c.steps {
				server.set(step.serve)
				p.now = p.now.Add(step.after)
				p.run(t, Pass{}, source)
			}
			s, river := p.state(t, source.Address), strings.Join(p.river(t, source.Address), ", ")
			health, _ := s.Health(p.now, p.now, 0)
			if strings.TrimPrefix(s.Location, server.URL) != c.location || health == state.Suspected || !strings.Contains(river, c.has) ||
				strings.Contains(river, "Terms") != strings.Contains(name, "first run") {
				t.Errorf("%s at %q: %s", health, s.Location, river)
			}
		})
	}
}
