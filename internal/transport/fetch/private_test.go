package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

func addressOf(s *httptest.Server) netip.AddrPort {
	return netip.MustParseAddrPort(s.Listener.Addr().String())
}

// names stands in for the resolver, so that no test asks a real one.
func names(table map[string]string) func(context.Context, string, string) ([]netip.Addr, error) {
	return func(_ context.Context, _, host string) (found []netip.Addr, err error) {
		for a := range strings.FieldsSeq(table[host]) {
			found = append(found, netip.MustParseAddr(a))
		}
		if found == nil {
			err = errors.New("no such host")
		}
		return found, err
	}
}

var insideHost = netip.MustParseAddr("127.0.0.2") // classified, never dialled

func TestPublicMayNotLeadToPrivate(t *testing.T) {
	var reached atomic.Int32
	public := serve(t, hello)
	private := serve(t, func(w http.ResponseWriter, r *http.Request) {
		reached.Add(1)
		hello(w, r)
	})
	for _, test := range []struct {
		url, from string
		allowed   bool
	}{
		{private.URL, "", true},
		{private.URL, "file:///list.opml", true},
		{private.URL, private.URL, true},
		{private.URL + "?to=/next", "", true},
		{private.URL, "https://inside.test/", true},
		{private.URL, "xmpp:me@inside.test?;node=a/b", true},
		{private.URL, public.URL, false},
		{private.URL, "https://outside.test/", false},
		{private.URL, "https://both.test/", false},
		{private.URL, "https://unknown.test/", false},
		{private.URL, "xmpp:outside.test", false},
		{private.URL, "::", false},
		{public.URL + "?to=" + private.URL, "", false},
		{public.URL + "?to=" + private.URL, private.URL, false},
	} {
		for _, pooled := range []bool{false, true} {
			c := newClient(t, Options{Private: func(a netip.AddrPort) bool { return a == addressOf(private) || a.Addr() == insideHost }})
			c.network.lookup = names(map[string]string{"inside.test": "127.0.0.2", "outside.test": "127.0.0.3", "both.test": "127.0.0.2 127.0.0.3"})
			if pooled {
				get(t, c, Request{URL: private.URL})
				get(t, c, Request{URL: public.URL})
			}
			reached.Store(0)
			_, err := c.Get(t.Context(), Request{URL: test.url, From: test.from})
			postErr := c.PostForm(t.Context(), test.url, test.from, nil)
			for _, err := range []error{err, postErr} {
				if (err == nil) != test.allowed || errors.Is(err, errPrivate) == test.allowed || (reached.Load() > 0) != test.allowed {
					t.Errorf("%+v, pooled %v: %v, reached %d times", test, pooled, err, reached.Load())
				}
			}
		}
	}
}

func TestHostThatWasPublicStaysSo(t *testing.T) {
	var moved atomic.Bool
	s := serve(t, hello)
	c := newClient(t, Options{Private: func(netip.AddrPort) bool { return moved.Load() }})
	get(t, c, Request{URL: s.URL})
	c.Close()
	moved.Store(true)
	get(t, c, Request{URL: s.URL})
	wantError(t, c, Request{URL: s.URL + "/next", From: s.URL}, errPrivate.Error())
}

func TestProxy(t *testing.T) {
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Host) })
	for name, value := range map[string]string{"HTTP_PROXY": proxy.URL, "NO_PROXY": ""} {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
	c := New(Options{Private: func(a netip.AddrPort) bool { return a == addressOf(proxy) || a.Addr() == insideHost }})
	defer c.Close()
	c.network.lookup = names(map[string]string{"inside.test": "127.0.0.2", "outside.test": "127.0.0.3"})
	for _, r := range []Request{
		{URL: "http://inside.test"},
		{URL: "http://outside.test"},
		{URL: "http://inside.test", From: "http://inside.test"},
		{URL: "http://unknown.test", From: "http://outside.test"},
	} {
		if got := get(t, c, r); "http://"+string(got.Body) != r.URL {
			t.Errorf("%+v: the proxy saw %q", r, got.Body)
		}
	}
	wantError(t, c, Request{URL: "http://inside.test", From: "http://outside.test"}, errPrivate.Error())
	wantError(t, c, Request{URL: "http://wiki", From: "http://outside.test"}, errPrivate.Error())
}

func TestDefaultClassifier(t *testing.T) {
	for want, addresses := range map[bool]string{
		true: "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 0.1.2.3 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1%eth0 fd00::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1::",
		false: "203.0.113.7 172.32.0.1 100.128.0.1 2001:db8::1 ::ffff:203.0.113.7 64:ff9b::203.0.113.7",
	} {
		for a := range strings.FieldsSeq(addresses) {
			if isPrivate(netip.AddrPortFrom(netip.MustParseAddr(a), 80)) != want {
				t.Errorf("%s: private should be %v", a, want)
			}
		}
	}
	for name, want := range map[string]bool{"": true, "nas.local.": true, "127.1": true, "example.org.": false} {
		if isLocalName(name) != want {
			t.Errorf("%q: local should be %v", name, want)
		}
	}
}
