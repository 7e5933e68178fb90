package fetch

import (
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

func TestWithChangesTheAgentAndTheProtocol(t *testing.T) {
	c := newClient(t, Options{UserAgent: "Planet"})
	s := serveTLS(t, c, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Proto, " ", r.UserAgent()) })
	c.network.http1.open.TLSClientConfig = c.network.open.TLSClientConfig.Clone()
	for _, try := range []struct {
		client *Client
		want   string
	}{
		{c.With("Other\n1", false), "HTTP/2.0 Other 1"},
		{c.With("", true), "HTTP/1.1 Planet"},
		{c, "HTTP/2.0 Planet"},
	} {
		if got := string(get(t, try.client, Request{URL: s.URL}).Body); got != try.want {
			t.Errorf("got %q, want %q", got, try.want)
		}
	}
}

func TestHostsBehindAProxyDoNotShareALimit(t *testing.T) {
	const hosts = 20
	var waiting atomic.Int64
	all := make(chan struct{})
	proxy := serve(t, func(_ http.ResponseWriter, r *http.Request) { // it answers once every host has been asked for
		if waiting.Add(1) == hosts {
			close(all)
		}
		select {
		case <-all:
		case <-r.Context().Done():
		}
	})
	c := newClient(t, Options{HostConnections: 2})
	c.network.proxy = func(*url.URL) (*url.URL, error) { return url.Parse(proxy.URL) }
	var wg sync.WaitGroup
	for i := range hosts {
		wg.Go(func() {
			if _, err := c.Get(t.Context(), Request{URL: fmt.Sprintf("http://blog%d.invalid/", i)}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
}
