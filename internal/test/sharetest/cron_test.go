package sharetest

import (
	"net"
	"os"
	"strings"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
	"github.com/vesper-planet/vesper/internal/test/xmpptest"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// TestSharing runs each story on each server. They take turns, since they share the publisher's
// account, and the last restarts the server.
func TestSharing(t *testing.T) {
	t.Parallel()
	binary := testenv.Binary(t)
	xmpptest.Each(t, func(t *testing.T, s *xmpptest.Server) {
		for _, story := range []struct {
			name string
			run  func(*testing.T, world)
		}{
			{"cron", fromCron},
			{"hide", hideAndReturn},
			{"show", showLess},
			{"stub", stubAndNoPublish},
			{"page", followThePage},
			{"river", riversDoNotEcho},
			{"relay", passOnACopy},
			{"unsubscribe", unsubscribe},
			{"login", badLogin},
			{"payloads", awkwardPayloads},
			{"live", live},
		} {
			t.Run(story.name, func(t *testing.T) { story.run(t, world{binary, s}) })
		}
	})
}

func fromCron(t *testing.T, w world) {
	pub := w.publisher(t)
	pub.post("a", "first")
	pub.run()
	page, node := pub.resource("a")
	sub := w.subscriber(t, "cron", page)
	if out := sub.run("-v"); !strings.Contains(out, "1 new entry") {
		t.Errorf("the first run says:\n%s", out)
	}
	sub.shows("first")
	contains(t, sub.read("output/index.html"), "v-copy", xmpptest.Service, `href="https://blog.example.org/a"`)
	contains(t, sub.read(sub.glob("cache/entries/*/*.atom")[0]), `authoritative="false"`, node)

	pub.post("a", "edited")
	pub.run()
	sub.runShows("edited")

	// With the server down, an unchanged planet has nothing to send, and an edit has to wait.
	down, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer down.Close()
	go func() {
		for c, err := down.Accept(); err == nil; c, err = down.Accept() {
			c.Close()
		}
	}()
	pub.account.Server, sub.account.Server = down.Addr().String(), down.Addr().String()
	pub.run()
	pub.post("a", "waited")
	contains(t, pub.exits(3, "--strict"), "publishing over XMPP", "XMPP server "+down.Addr().String())
	pub.shows("waited")
	contains(t, sub.exits(3, "--strict"), "XMPP server "+down.Addr().String())
	sub.shows("edited")
	pub.account.Server, sub.account.Server = w.Addr, w.Addr
	pub.run()
	sub.runShows("waited")

	// One subscriber learns of the move from the page, and one from the old node.
	direct := w.subscriber(t, "direct", node)
	direct.runShows("waited")
	pub.options = moved
	pub.post("a", "moved")
	pub.run()
	sub.runShows("moved")
	direct.runShows("moved")
	contains(t, direct.exits(0, "status"), "moved to xmpp:"+xmpptest.OtherService)

	// A new link renames the planet's nodes, which is a move too.
	pub.url += "elsewhere/"
	pub.post("a", "renamed")
	pub.run()
	sub.runShows("renamed")
	direct.runShows("renamed")

	pub.unpost("a")
	pub.run()
	for _, p := range []*planet{sub, direct} {
		p.exits(0)
		p.shows("")
		contains(t, p.exits(0, "status"), "gone", "the node was deleted")
		if left := p.glob("cache/entries/*/*.atom"); len(left) > 0 {
			t.Errorf("the store still has %s", left)
		}
	}
	sub.keepsSecret()
	pub.keepsSecret()
}

func hideAndReturn(t *testing.T, w world) {
	pub := w.publisher(t)
	pub.post("a", "a")
	pub.post("b", "b")
	pub.run()
	pageA, _ := pub.resource("a")
	pageB, _ := pub.resource("b")
	sub := w.subscriber(t, "hide", pageA, pageB)
	sub.runShows("a b")
	pub.exits(0, "hide", "https://blog.example.org/a")
	sub.exits(0)
	sub.shows("b")
	pub.run() // with its config written anew, and so without the hide list
	sub.runShows("a b")
}

// showLess checks that a post's node and the river's follow each change of show.
func showLess(t *testing.T, w world) {
	pub := w.publisher(t)
	pub.options += "xmpp_publish_node = shown\n"
	pub.post("a", "opening]] "+strings.Repeat("word ", 200)+"[[ending")
	pub.run()
	_, node := pub.resource("a")
	subs := []*planet{w.subscriber(t, "show", node), w.subscriber(t, "showriver", "xmpp:"+xmpptest.Service+"?;node=shown")}
	for _, c := range []struct{ show, want string }{{"full", "ending opening"}, {"excerpt", "opening"}, {"title", ""}, {"full", "ending opening"}} {
		pub.sources = ownPosts + "show = " + c.show + "\n"
		pub.run()
		for _, sub := range subs {
			sub.runShows(c.want)
			contains(t, sub.read("output/index.html"), "Post a")
		}
	}
}

func stubAndNoPublish(t *testing.T, w world) {
	pub := w.publisher(t)
	pub.post("a", "a")
	pub.run("--no-publish")
	page, _ := pub.resource("a")
	sub := w.subscriber(t, "stub", page)
	sub.exits(0)
	sub.shows("")
	contains(t, sub.read("output/index.html"), "v-stub", "Post a", page)
	pub.run()
	sub.runShows("a")
	if strings.Contains(sub.read("output/index.html"), "v-stub") {
		t.Error("the stub is still there")
	}

	// The page names the new node before there is one.
	pub.options = moved
	pub.run("--no-publish")
	sub.runShows("a")
}

// followThePage has a publisher that is not Vesper, and leaves no notice.
func followThePage(t *testing.T, w world) {
	site, client, ctx := w.planet(t, xmpptest.Publisher), w.Client(t, xmpptest.Publisher), t.Context()
	name := func(node string) xmpp.Node {
		n := xmpp.Node{Service: xmpptest.Service, Name: node}
		check(t, client.Create(ctx, n))
		site.write("output/page.html", `<!doctype html><title>A page</title><link rel="xmpp.feed" href="`+n.String()+`">`)
		return n
	}
	publish := func(n xmpp.Node, text string) { check(t, client.Publish(ctx, n, "item", []byte(entry("a", text)))) }

	first := name("id/1")
	sub := w.subscriber(t, "page", site.url+"page.html")
	sub.runShows("")
	contains(t, sub.read("output/index.html"), "v-stub", "A page")
	publish(first, "one")
	sub.runShows("one")
	if strings.Contains(sub.read("output/index.html"), "alert") {
		t.Error("the payload's script is on the page")
	}

	check(t, client.Retract(ctx, first, "item"))
	sub.runShows("")
	sub.run("--force")
	if strings.Contains(sub.read("output/index.html"), "v-stub") {
		t.Error("a stub has taken the place of the retracted entry")
	}
	publish(first, "one")
	sub.runShows("one")

	check(t, os.Remove(site.path("output/page.html")))
	publish(first, "pageless")
	sub.runShows("pageless")
	contains(t, w.subscriptions(t, "page"), "id/1")

	publish(name("id/2"), "two")
	sub.runShows("two")
	if list := w.subscriptions(t, "page"); strings.Contains(list, "id/1") || !strings.Contains(list, "id/2") {
		t.Errorf("subscribed to %s", list)
	}
}

func riversDoNotEcho(t *testing.T, w world) {
	const service = "xmpp:" + xmpptest.Service + "?;node="
	east, west := w.publisher(t), w.publisher(t)
	east.options += "xmpp_publish_node = east\n"
	west.options += "xmpp_publish_node = west\n"
	east.post("e", "east")
	west.post("w", "west")
	for _, p := range []*planet{east, west} {
		// Both also read one feed, whose post has no date and is not on the feed's own site.
		p.write("common.rss", `<rss><channel><item><title>C</title><link>https://c.example.org/</link><description>[[common]]</description></item></channel></rss>`)
		p.sources += "[common.rss]\n"
		p.run()
	}
	east.sources += sections(service + "west")
	west.sources += sections(service + "east")
	round := func(want string) {
		t.Helper()
		east.runShows(want)
		west.runShows(want)
	}
	round("common east west")
	sent := func() string {
		return east.read("cache/state/outbox.json") + west.read("cache/state/outbox.json")
	}
	before := sent()
	round("common east west")
	if after := sent(); after != before || !strings.Contains(after, "node=west") {
		t.Errorf("the planets go on sending:\n%s\n%s", before, after)
	}
	for _, p := range []*planet{east, west} {
		if strings.Count(p.read("output/index.html"), "v-copy") != 1 {
			t.Errorf("want one copy on the page:\n%s", p.read("output/index.html"))
		}
	}

	east.post("f", "fresh")
	round("common east fresh west")
	east.unpost("f")
	round("common east west")
}

// passOnACopy has a planet take a node for its own, as it would its owner's microblog.
func passOnACopy(t *testing.T, w world) {
	origin := w.publisher(t)
	origin.post("a", "first")
	origin.run()
	_, node := origin.resource("a")
	relay := w.publisher(t)
	relay.sources = sections(node) + "authoritative = true\n"
	relay.runShows("first")
	page, _ := relay.resource("a")
	sub := w.subscriber(t, "relay", page)
	sub.runShows("first")

	origin.unpost("a")
	origin.run()
	relay.exits(0)
	sub.exits(0)
	sub.shows("")
}

func unsubscribe(t *testing.T, w world) {
	pub := w.publisher(t)
	pub.post("a", "a")
	pub.run()
	page, node := pub.resource("a")
	sub := w.planet(t, "leaver")
	contains(t, sub.exits(0, "add", page), "Post a")
	sub.sources = sections(page, node)
	sub.runShows("a")

	// Two sources share the subscription, and it ends with the second.
	name := parseNode(t, node).Name
	sub.sources = sections(node)
	sub.runShows("a")
	contains(t, w.subscriptions(t, "leaver"), name)
	sub.sources = ""
	sub.runShows("")
	if list := w.subscriptions(t, "leaver"); strings.Contains(list, name) {
		t.Errorf("still subscribed: %s", list)
	}

	// From then on the planet never connects.
	trap, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer trap.Close()
	go func() {
		if c, err := trap.Accept(); err == nil {
			t.Error("a planet with no XMPP source connected")
			c.Close()
		}
	}()
	sub.account.Server = trap.Addr().String()
	sub.run()
}

func badLogin(t *testing.T, w world) {
	pub := w.publisher(t)
	pub.post("a", "a")
	pub.run()
	_, node := pub.resource("a")
	sub := w.subscriber(t, "login", node)
	sub.runShows("a")
	good := sub.account

	sub.sources += ownPosts
	sub.post("b", "b")
	sub.account.Password = "wrong-battery"
	contains(t, sub.exits(3, "--strict", "-v"), "password")
	sub.shows("a b")
	sub.keepsSecret()

	sub.account = good
	sub.account.CAFile = xmpptest.Certificate(t, t.TempDir())
	sub.exits(3, "--strict", "-v")
	contains(t, sub.exits(0, "status"), "failing", "certificate")
	sub.shows("a b")

	sub.account = good
	sub.runShows("a b")
}

func awkwardPayloads(t *testing.T, w world) {
	pub := w.publisher(t)
	pub.post("a", "opening]] "+strings.Repeat("word ", 60_000)+"[[ending")
	pub.run()
	_, big := pub.resource("a")

	client, ctx := w.Client(t, "writer"), t.Context()
	blog := xmpp.Node{Service: "writer@" + xmpptest.Domain, Name: "urn:xmpp:microblog:0"}
	check(t, client.Create(ctx, blog, xmpp.Setting{Name: "pubsub#access_model", Value: "open"}, xmpp.Setting{Name: "pubsub#max_items", Value: "10"}))
	check(t, client.Publish(ctx, blog, "1", []byte(`<poll xmlns="urn:other"/>`)))
	check(t, client.Publish(ctx, blog, "2", []byte(`<entry xmlns="http://www.w3.org/2005/Atom"><id>2</id><content type="text">[[plain]]</content>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>[[rich]]</p></div></content></entry>`)))

	sub := w.subscriber(t, "payloads", big, blog.String())
	sub.runShows("opening rich")
	contains(t, sub.read("output/index.html"), `href="https://blog.example.org/a"`)
	contains(t, sub.exits(0, "status"), "not an Atom entry")
}
