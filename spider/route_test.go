package spider

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestMoveToAnOlderFileIsRead(t *testing.T) {
	t.Parallel()
	p := newTestPlanet(t)
	older, newer := p.now.AddDate(0, 0, -2), p.now.AddDate(0, 0, -1)
	var moved atomic.Bool
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/new":
			http.ServeContent(w, r, "", older, strings.NewReader(rss(post{id: "2", title: "Ash"})+rssEnd))
		case moved.Load():
			http.Redirect(w, r, "/new", http.StatusMovedPermanently)
		default:
			http.ServeContent(w, r, "", newer, strings.NewReader(rss(post{id: "1", title: "Oak"})+rssEnd))
		}
	}))
	defer s.Close()
	p.run(t, Pass{}, Source{Address: s.URL})
	moved.Store(true)
	if report := p.run(t, Pass{}, Source{Address: s.URL}); report.Added != 1 {
		t.Errorf("after the move: %+v", report)
	}
}
