package sharetest

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

// waitLimit allows for a machine that is busy with other tests. The benchmarks measure speed.
const waitLimit = time.Minute

// serve runs "vesper serve" until the test ends, and returns once it answers /healthz.
func (p *planet) serve() {
	p.t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(p.t, err)
	check(p.t, l.Close())
	log, err := os.Create(p.path("log"))
	check(p.t, err)
	defer log.Close()
	cmd := p.command("serve", "-v", "--listen", l.Addr().String())
	cmd.Stdout, cmd.Stderr = log, log
	check(p.t, cmd.Start())
	p.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // it was killed
	})
	p.await("/healthz", func() bool {
		response, err := http.Get("http://" + l.Addr().String() + "/healthz")
		return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
	})
}

func (p *planet) await(what string, done func() bool) {
	p.t.Helper()
	for limit := time.Now().Add(waitLimit); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(limit) {
			p.t.Fatalf("still waiting for %s; the page shows %q\n%s", what, p.shown(), p.read("log"))
		}
	}
}

func (p *planet) comesToShow(want string) {
	p.t.Helper()
	p.await(fmt.Sprintf("%q", want), func() bool { return p.shown() == want })
}

func live(t *testing.T, w world) {
	pub := w.publisher(t)
	pub.post("a", "first")
	pub.post("b", "other")
	pub.run()
	page, node := pub.resource("a")
	_, other := pub.resource("b")
	sub := w.subscriber(t, "live", page, other)
	sub.serve()
	sub.comesToShow("first other")
	edit := func(text string) {
		t.Helper()
		pub.post("a", text)
		pub.run()
		sub.comesToShow(text + " other")
	}
	edit("edited")

	// An event from anyone but the service changes nothing. The real one after it shows that it has arrived.
	w.Send(t, "stranger", fmt.Sprintf(`<message type="headline" to=%q><event xmlns="http://jabber.org/protocol/pubsub#event">
<items node=%q><item id="x">%s</item></items></event></message>`, sub.account.JID, parseNode(t, node).Name, entry("x", "forged")))
	edit("genuine")

	w.Restart(t)
	edit("during")
	edit("after")

	pub.options = moved
	edit("moved")
	edit("moved-again")
	if list := w.subscriptions(t, "live"); strings.Contains(list, parseNode(t, node).Name) {
		t.Errorf("still subscribed to the old node: %s", list)
	}

	pub.unpost("a")
	pub.run()
	sub.comesToShow("other")
	sub.keepsSecret()
}
