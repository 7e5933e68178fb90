package spider

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
)

func TestHostsShowAWrongClock(t *testing.T) {
	for name, c := range map[string]struct {
		off     []time.Duration // of each host's clock
		refused bool
	}{
		"all agree on another day": {[]time.Duration{400 * day, 400 * day, 400*day + time.Hour}, true},
		"one host is wrong":        {[]time.Duration{0, 0, 400 * day}, false},
		"too few to tell":          {[]time.Duration{400 * day, 400 * day}, false},
		"each has its own":         {[]time.Duration{100 * day, 200 * day, 400 * day}, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var sources []Source
			for _, off := range c.off {
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Date", time.Now().Add(-off).UTC().Format(http.TimeFormat))
					fmt.Fprint(w, rss(post{id: "1", title: "Oak"})+rssEnd)
				}))
				defer server.Close()
				sources = append(sources, Source{Address: server.URL})
			}
			store := must(atomstore.Open(t.TempDir()))(t)
			w, spider := must(store.Lock())(t), New(Options{})
			defer spider.Close()
			_, err := spider.Run(t.Context(), w, sources, Pass{})
			must(0, w.Close())(t)
			if stored := len(must(store.Sources())(t)); (err != nil) != c.refused || (stored == 0) != c.refused {
				t.Errorf("%d sources are stored, and the error is %v", stored, err)
			}
		})
	}
}
