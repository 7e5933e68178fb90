package sharetest

import (
	"fmt"
	"io"
	"maps"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
	"github.com/vesper-planet/vesper/internal/test/xmpptest"
)

// TestFederation has a planet on each of two servers, and each follows the other in turn.
func TestFederation(t *testing.T) {
	t.Parallel()
	binary := testenv.Binary(t)
	prosody, ejabberd := xmpptest.Federate(t)
	t.Run("from ejabberd", func(t *testing.T) { betweenSites(t, world{binary, ejabberd}, world{binary, prosody}, 200) })
	// Prosody writes a node's whole file for each item, so its river has fewer posts, of the same size in all.
	t.Run("from Prosody", func(t *testing.T) { betweenSites(t, world{binary, prosody}, world{binary, ejabberd}, 16) })
}

// meter puts a relay between a planet and its server, and returns the count of bytes that the planet is sent.
func (p *planet) meter() *atomic.Int64 {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	check(p.t, err)
	p.t.Cleanup(func() { l.Close() })
	count, server := new(atomic.Int64), p.account.Server
	p.account.Server = l.Addr().String()
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			far, err := net.Dial("tcp", server)
			if err != nil {
				near.Close()
				continue
			}
			go func() { _, _ = io.Copy(far, near); far.Close() }()
			go func() { _, _ = io.Copy(io.MultiWriter(counter{count}, near), far); near.Close() }()
		}
	}()
	return count
}

type counter struct{ *atomic.Int64 }

func (c counter) Write(b []byte) (int, error) { c.Add(int64(len(b))); return len(b), nil }

// betweenSites shares a river of 600 kB, which no stanza between servers can hold, and one resource.
func betweenSites(t *testing.T, origin, other world, posts int) {
	const riverSize = 600_000
	pub := origin.planet(t, xmpptest.Publisher)
	publishTo := func(service string) {
		pub.options = "xmpp_publish_service = " + service + "\nxmpp_publish_node = river\n"
	}
	publishTo(origin.Service)
	pub.sources = ownPosts + "[river]\ncontent_type = atomstore\n"
	texts := map[string]string{}
	write := func(folder, id, text string) {
		texts[id] = text
		pub.write(folder+"/"+id+".atom", entry(id, text+"]] "+strings.Repeat("word ", riverSize/posts/5)+"["))
	}
	remove := func(folder, id string) { delete(texts, id); pub.remove(folder + "/" + id + ".atom") }
	write("posts", "own", "own")
	for i := range posts - 1 {
		write("river", fmt.Sprint("r", i), fmt.Sprint("r", i))
	}
	pub.run()

	_, node := pub.resource("own")
	river := other.subscriber(t, "river", "xmpp:"+origin.Service+"?;node=river")
	river.options = "items_per_page = 300\n"
	received := river.meter()
	resource := other.subscriber(t, "resource", node)
	follow := func() {
		t.Helper()
		received.Store(0)
		river.runShows(strings.Join(slices.Sorted(maps.Values(texts)), " "))
		resource.exits(0)
		resource.shows(texts["own"])
	}
	isCheap := func(what string) {
		t.Helper()
		if n := received.Load(); n > riverSize/3 {
			t.Errorf("%s took %d bytes of a river of %d", what, n, riverSize)
		}
	}
	follow()

	write("posts", "own", "own-edited")
	write("river", "r7", "r7-edited")
	remove("river", "r3")
	write("river", "new", "new")
	pub.run()
	follow()
	isCheap("catching up")
	follow()
	isCheap("a run with nothing new")

	publishTo(origin.OtherService)
	write("posts", "own", "own-moved")
	pub.run()
	follow()
	for _, p := range []*planet{river, resource} {
		contains(t, p.exits(0, "status"), "moved to xmpp:"+origin.OtherService)
	}

	remove("posts", "own")
	pub.run()
	follow()
	contains(t, resource.exits(0, "status"), "the node was deleted")
}
