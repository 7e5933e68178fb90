package sharetest

import (
	"strconv"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
	"github.com/vesper-planet/vesper/internal/test/xmpptest"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

func onEachServer(b *testing.B, f func(*testing.B, world)) {
	binary := testenv.Binary(b)
	for _, kind := range xmpptest.Kinds {
		b.Run(string(kind), func(b *testing.B) { f(b, world{binary, xmpptest.Start(b, kind)}) })
	}
}

// BenchmarkPublishToPage times an edit from the request that publishes it until a live
// subscriber's index.html has it.
func BenchmarkPublishToPage(b *testing.B) {
	onEachServer(b, func(b *testing.B, w world) {
		client, node := w.Client(b, xmpptest.Publisher), xmpp.Node{Service: xmpptest.Service, Name: "bench"}
		publish := func(text string) { check(b, client.Publish(b.Context(), node, "item", []byte(entry("a", text)))) }
		check(b, client.Create(b.Context(), node))
		publish("first")
		sub := w.subscriber(b, "bench", node.String())
		sub.serve()
		sub.comesToShow("first")
		for i := 0; b.Loop(); i++ {
			publish(strconv.Itoa(i))
			sub.comesToShow(strconv.Itoa(i))
		}
	})
}

// BenchmarkCatchUp times whole runs, site included, of a planet that follows 1,000 nodes.
func BenchmarkCatchUp(b *testing.B) {
	const nodes = 1000
	onEachServer(b, func(b *testing.B, w world) {
		client := w.Client(b, xmpptest.Publisher)
		node := func(i int) xmpp.Node { return xmpp.Node{Service: xmpptest.Service, Name: strconv.Itoa(i)} }
		publish := func(i int, text string) {
			check(b, client.Publish(b.Context(), node(i), "item", []byte(entry(strconv.Itoa(i), text))))
		}
		var addresses []string
		for i := range nodes {
			check(b, client.Create(b.Context(), node(i)))
			publish(i, "first")
			addresses = append(addresses, node(i).String())
		}
		b.Run("first", func(b *testing.B) {
			for b.Loop() {
				sub := w.subscriber(b, "bench", addresses...)
				contains(b, sub.run("-v"), "1000 changed")
			}
		})
		b.Run("unchanged", func(b *testing.B) {
			sub := w.subscriber(b, "bench", addresses...)
			sub.run()
			for b.Loop() {
				contains(b, sub.run("-v"), "1000 unchanged")
			}
		})
		b.Run("100-edited", func(b *testing.B) {
			sub := w.subscriber(b, "bench", addresses...)
			sub.run()
			for round := 0; b.Loop(); round++ {
				b.StopTimer()
				for i := range 100 {
					publish(i, strconv.Itoa(round))
				}
				b.StartTimer()
				contains(b, sub.run("-v"), "100 changed")
			}
		})
	})
}
