package xmpp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/xmpptest"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func node(name string) xmpp.Node { return xmpp.Node{Service: xmpptest.Service, Name: name} }

// failure returns the error that each of many requests gets.
func failure(t *testing.T, a xmpp.Account) string {
	t.Helper()
	c := xmpp.NewClient(a, nil)
	defer c.Close()
	first := c.Unsubscribe(t.Context(), node("n"))
	if !errors.Is(first, xmpp.ErrOffline) || a.Password != "" && strings.Contains(first.Error(), a.Password) {
		t.Fatalf("error %v", first)
	}
	for range 1000 {
		if err := c.Unsubscribe(t.Context(), node("n")); err == nil || err.Error() != first.Error() {
			t.Fatalf("error %v, after %v", err, first)
		}
	}
	return first.Error()
}

func TestServers(t *testing.T) {
	xmpptest.Each(t, func(t *testing.T, s *xmpptest.Server) {
		ctx, pub := t.Context(), s.Client(t, xmpptest.Publisher)

		t.Run("failed logins", func(t *testing.T) {
			for want, spoil := range map[string]func(*xmpp.Account){
				"wrong password":    func(a *xmpp.Account) { a.Password = "hunter2" },
				"no such account":   func(a *xmpp.Account) { a.JID = "nobody@" + xmpptest.Domain },
				"bad certificate":   func(a *xmpp.Account) { a.CAFile = xmpptest.Certificate(t, t.TempDir()) },
				"unknown authority": func(a *xmpp.Account) { a.CAFile = "" },
				"host-unknown":      func(a *xmpp.Account) { a.JID = "sub@other.test" },
				"no certificate":    func(a *xmpp.Account) { a.CAFile = "client.go" },
				"no password":       func(a *xmpp.Account) { a.Password = "" },
				"not an address":    func(a *xmpp.Account) { a.JID = "sub" },
			} {
				a := s.Account(t, "sub")
				spoil(&a)
				if got := failure(t, a); !strings.Contains(got, want) || got != failure(t, a) && want != "bad certificate" {
					t.Errorf("got %q, want %q each time", got, want)
				}
			}
		})

		// A server knows a password only in its normal form.
		t.Run("a password that needs SASLprep", func(t *testing.T) {
			a := s.Account(t, "sub")
			a.Password = strings.TrimSuffix(a.Password, "2") + "²"
			c := xmpp.NewClient(a, nil)
			defer c.Close()
			must(t, c.Unsubscribe(ctx, node("n")))
		})

		t.Run("direct TLS", func(t *testing.T) {
			a := s.Account(t, "sub")
			a.Server = xmpp.DirectTLS + s.DirectAddr
			c := xmpp.NewClient(a, nil)
			defer c.Close()
			must(t, c.Unsubscribe(ctx, node("n")))
		})

		t.Run("concurrent requests", func(t *testing.T) {
			var wg sync.WaitGroup
			for i := range 32 {
				wg.Go(func() {
					n, text := node(fmt.Sprint(`many "<&>" `, i)), fmt.Sprint(">text ", i, "<")
					err := errors.Join(pub.Create(ctx, n), pub.Publish(ctx, n, "i", []byte(`<?xml version="1.0"?><a xmlns="urn:a"><!-- c --`+">"+text+"/a>")))
					if items, _, failed := pub.Items(ctx, n); err != nil || len(items) != 1 || !strings.Contains(items[0].Payload, text[1:]) {
						t.Errorf("%s: %v, %v, %v", n, err, items, failed)
					}
				})
			}
			wg.Wait()
		})

		t.Run("refusals", func(t *testing.T) {
			n := node("refusals")
			must(t, pub.Unsubscribe(ctx, n))
			must(t, pub.Create(ctx, n))
			must(t, pub.Unsubscribe(ctx, n))
			if err := pub.Create(ctx, n); !errors.Is(err, xmpp.ErrExists) {
				t.Errorf("second create: %v", err)
			}
			if err := pub.Publish(ctx, n, "i", []byte("<a>&nbsp;</a>")); err == nil || errors.Is(err, xmpp.ErrOffline) {
				t.Errorf("malformed payload: %v", err)
			}
			if err := pub.Publish(ctx, n, "i", []byte(`<a xmlns="urn:a">`+strings.Repeat("x", 300_000)+"</a>")); !errors.Is(err, xmpp.ErrTooBig) {
				t.Errorf("big payload: %v", err)
			}
			must(t, pub.Delete(ctx, n))
		})

		t.Run("listening", func(t *testing.T) {
			n, sub := node("listening"), s.Client(t, "sub")
			must(t, pub.Create(ctx, n))
			_, err := sub.Subscribe(ctx, n, xmpp.Subscription{})
			must(t, err)
			seen, done := make(chan string, 100), make(chan struct{})
			go func() {
				defer close(done)
				sub.Listen(context.Background(), func(ev xmpp.Event) {
					_, _, err := sub.Items(ctx, ev.Node) // a handler may make requests
					seen <- fmt.Sprint(ev.Items[0].ID, err)
				}, func() { seen <- "connected" })
			}()
			for round := range 2 {
				if round > 0 {
					s.Restart(t)
				}
				if got := <-seen; got != "connected" {
					t.Fatalf("got %q", got)
				}
				for i := range 10 {
					must(t, pub.Publish(ctx, n, fmt.Sprint(round, i), []byte(`<a xmlns="urn:a"/>`)))
				}
				for i := range 10 {
					if got, want := <-seen, fmt.Sprint(round, i)+"<nil>"; got != want {
						t.Fatalf("got %q, want %q", got, want)
					}
				}
			}
			sub.Close()
			<-done
		})

		s.Stop()
		if got := failure(t, s.Account(t, "sub")); !strings.HasPrefix(got, "cannot connect to the XMPP server "+s.Addr) {
			t.Errorf("dead server: %s", got)
		}
	})
}

func TestNoLoginWithoutTLS(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	var connections atomic.Int32
	heard := make(chan string, 1001)
	go func() {
		for c, err := l.Accept(); err == nil; c, err = l.Accept() {
			connections.Add(1)
			fmt.Fprint(c, `<stream:stream xmlns="jabber:client" xmlns:stream="http://etherx.jabber.org/streams" version="1.0" id="1" from="vesper.test">`+
				`<stream:features><mechanisms xmlns="urn:ietf:params:xml:ns:xmpp-sasl"><mechanism>PLAIN</mechanism></mechanisms></stream:features>`)
			_ = c.(*net.TCPConn).CloseWrite()
			b, _ := io.ReadAll(c)
			c.Close()
			heard <- string(b)
		}
	}()
	a := xmpp.Account{JID: "sub@vesper.test", Password: "hunter2", Server: l.Addr().String()}
	xmpp.NewClient(a, nil).Close()
	if got := failure(t, a); !strings.Contains(got, "TLS") {
		t.Errorf("error %q", got)
	}
	if said := <-heard; strings.Contains(said, "<auth") || connections.Load() != 1 {
		t.Errorf("%d connections, and the client said %s", connections.Load(), said)
	}
}
