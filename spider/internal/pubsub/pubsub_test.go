package pubsub

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vesper-planet/vesper/internal/test/xmpptest"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

// A story is told with a node that does not exist yet, and a follower that has not started.
type story struct {
	name string
	tell func(o owner, f *follower, start func())
}

// eitherWay are told twice: to a live follower, and to one that runs from cron.
var eitherWay = []story{
	{"edit, retraction, tombstone and purge", func(o owner, f *follower, start func()) {
		o.create().posts("a b c d")
		start()
		f.has("a b c d")
		o.publish("b", post("b", "b2"))
		f.has("a b2 c d")
		o.retract("c")
		f.has("a b2 d")
		o.retract("a")
		f.has("b2 d")
		o.publish("d", `<deleted-entry xmlns="http://purl.org/atompub/tombstones/1.0" ref="urn:post:d" when="2026-01-01T00:00:00Z"/>`)
		f.has("b2")
		o.publish("b", post("other", "b3"))
		f.has("b3")
		f.server.Send(f, xmpptest.Publisher, `<iq type="set" id="1" to="`+o.node.Service+
			`"><pubsub xmlns="http://jabber.org/protocol/pubsub#owner"><purge node="`+o.node.Name+`"/></pubsub></iq>`)
		f.has("")
	}},
	{"ageing out deletes nothing", func(o owner, f *follower, start func()) {
		o.create("max_items=2").posts("a b")
		start()
		f.has("a b")
		o.posts("c")
		f.has("a b c")
		o.posts("d e")
		f.has("a b c d e")
		o.retract("e")
		f.has("a b c d")
		o.delete()
		f.has("")
	}},
	{"notification without payload", func(o owner, f *follower, start func()) {
		o.create("deliver_payloads=0")
		start()
		o.posts("a")
		f.has("a")
	}},
	{"one item", func(o owner, f *follower, start func()) {
		o.create("max_items=3").posts("a b c")
		f.address = o.node.Address("b")
		start()
		f.has("b")
		o.posts("d")
		o.publish("b", post("b", "b2"))
		f.has("b2")
		next := o.next().create()
		next.posts("a b c")
		o.publish("notice", movedTo(next.node))
		f.until("the move", func() bool { return f.memo.MovedTo() == next.node.Address("b") && f.titles() == "b" })
		next.retract("b")
		f.has("")
	}},
	{"the oldest of many are retracted", func(o owner, f *follower, start func()) {
		o.create().posts("a b c d e f g h i j k l")
		start()
		f.has("a b c d e f g h i j k l")
		for _, id := range []string{"a", "b", "c"} {
			o.retract(id)
		}
		f.has("d e f g h i j k l")
	}},
	{"a full node makes room, and then has a retraction", func(o owner, f *follower, start func()) {
		o.create("max_items=5", "notification_type=normal").posts("a b c d e")
		start()
		f.has("a b c d e")
		o.posts("f")
		time.Sleep(2 * evictionGap)
		o.retract("c")
		f.has("a b d e f")
	}},
	{"deleted node", func(o owner, f *follower, start func()) {
		o.create().posts("a")
		start()
		f.has("a")
		o.delete()
		f.until("gone", func() bool { return f.memo.Gone && f.titles() == "" })
	}},
	{"move", func(o owner, f *follower, start func()) {
		o.create().posts("a b")
		start()
		f.has("a b")
		next := o.next().create()
		next.publish("renamed", post("a", "a"))
		o.publish("a", movedTo(next.node))
		f.until("a copy from the new node", func() bool {
			return f.memo.MovedTo() == next.node.String() && f.entries["urn:post:a"].Origin == next.node.String()
		})
		f.has("a b") // b is not there yet
		if f.subscribed(o.node) || !f.subscribed(next.node) {
			f.Error("the subscription has not moved")
		}
		o.delete()
		next.publish("b", post("b", "b2"))
		f.has("a b2")
		next.delete()
		f.has("")
	}},
	{"move, then deletion of the old node", func(o owner, f *follower, start func()) {
		o.create("notification_type=normal").posts("a")
		start()
		f.has("a")
		next := o.next().create()
		next.publish("a", post("a", "a2"))
		o.publish("notice", movedTo(next.node))
		o.delete()
		f.has("a2")
	}},
	{"forged event", func(o owner, f *follower, start func()) {
		o.create().posts("a")
		start()
		f.has("a")
		for _, event := range []string{`<items node="%s"><item id="x">` + post("x", "forged") + `</item></items>`, `<delete node="%s"/>`} {
			f.server.Send(f, "mallory", `<message type="chat" to="`+f.account+"@"+xmpptest.Domain+`"><body>hi</body>`+
				`<event xmlns="http://jabber.org/protocol/pubsub#event">`+fmt.Sprintf(event, o.node.Name)+`</event></message>`)
		}
		o.posts("b")
		f.has("a b")
	}},
	{"bad payloads cost only themselves", func(o owner, f *follower, start func()) {
		o.create().posts("a")
		start()
		f.has("a")
		o.publish("a", `<tune xmlns="urn:other"><error xmlns="http://etherx.jabber.org/streams"/></tune>`)
		problem := "not an Atom entry"
		if f.server.Kind == xmpptest.Ejabberd { // Prosody cannot store this
			o.publish("deep", `<entry xmlns="http://www.w3.org/2005/Atom">`+strings.Repeat("<a>", 600)+strings.Repeat("</a>", 600)+`</entry>`)
			problem = "limit of 512"
		}
		f.until(problem, func() bool { return strings.Contains(fmt.Sprint(f.last.Problems), problem) })
		o.posts("b")
		f.has("a b")
	}},
	{"microblog", func(o owner, f *follower, start func()) {
		name := unique("heron")
		o.client, o.node = f.server.Client(f, name), xmpp.Node{Service: name + "@" + xmpptest.Domain, Name: "urn:xmpp:microblog:0"}
		f.address = o.node.String()
		o.create("max_items=1")
		start()
		for i, sample := range []struct{ file, body string }{{"movim", "<em>reeds</em>"}, {"libervia", "<strong>out</strong>"}} {
			payload, err := os.ReadFile("testdata/" + sample.file + ".xml")
			must(f, err)
			o.publish(sample.file, string(payload))
			f.until(sample.body, func() bool {
				for _, e := range f.entries {
					if strings.Contains(e.Body().HTML, sample.body) {
						return len(f.entries) == i+1
					}
				}
				return false
			})
		}
		o.posts("last")
		f.until("all three", func() bool { return len(f.entries) == 3 })
	}},
}

var fromCron = []story{
	{"only changes come, newest first", func(o owner, f *follower, _ func()) {
		o.create().posts("a b")
		o.publish("c", `<entry xmlns="http://www.w3.org/2005/Atom"><title>c</title></entry>`)
		f.has("a b c")
		if e := f.last.Entries[0]; e.Title.HTML != "c" || e.ID == "" || e.Origin != f.address {
			f.Errorf("first entry: %+v", e)
		}
		memo := fmt.Sprint(f.memo)
		if f.has("a b c"); len(f.last.Entries) != 0 || fmt.Sprint(f.memo) != memo {
			f.Errorf("an idle run gave %+v and %+v", f.last, f.memo)
		}
		f.options.Refetch = true
		if f.has("a b c"); len(f.last.Entries) != 3 {
			f.Errorf("Refetch gave %d entries", len(f.last.Entries))
		}
		must(f, Unsubscribe(f.Context(), f.server.Client(f, f.account), f.memo))
		if f.subscribed(o.node) {
			f.Error("still subscribed")
		}
	}},
	{"one item ages out, or was never there", func(o owner, f *follower, _ func()) {
		o.create("max_items=2").posts("a b")
		f.has("a b")
		f.address = o.node.Address("a")
		f.has("a")
		o.posts("c d")
		if f.has("a"); !strings.Contains(fmt.Sprint(f.last.Problems), `no item "a"`) {
			f.Errorf("problems %q", f.last.Problems)
		}
	}},
	{"a node that keeps no items", func(o owner, f *follower, _ func()) {
		o.create("persist_items=0")
		f.has("")
		f.listen()
		o.posts("a b")
		f.has("a b")
		f.mu.Lock()
		defer f.mu.Unlock()
		if b, _, err := Sync(f.Context(), f.server.Client(f, f.account), f.address, f.memo, Options{}); err != nil || len(b.Deleted) > 0 || b.Snapshot {
			f.Errorf("the next poll gave %+v, %v", b, err)
		}
	}},
	{"an edit whose stored event was lost", func(o owner, f *follower, _ func()) {
		o.create("notification_type=normal").posts("a b c")
		f.has("a b c")
		o.posts("d")
		f.has("a b c d")
		lose := func() {
			c := f.server.Client(f, f.account)
			defer c.Close()
			_, err := c.Missed(f.Context(), o.node)
			must(f, err)
		}
		o.publish("a", post("a", "a2"))
		o.posts("e f")
		lose()
		f.has("a2 b c d e f") // an item that no event told of shows the loss
		o.publish("b", post("b", "b2"))
		o.posts("f")
		lose()
		f.memo.Read = f.memo.Read.Add(-rereadAfter - time.Minute)
		f.has("a2 b2 c d e f")
	}},
	{"a memo of the first release", func(o owner, f *follower, _ func()) {
		o.create().posts("a c")
		must(f, json.Unmarshal(fmt.Appendf(nil, `{"address":%q,"node":%[1]q,"subscribed":true,"most":3,"items":[
			{"id":"a","entry":"urn:post:a","hash":"x"},{"id":"b","entry":"urn:post:b","hash":"x"},{"id":"c","entry":"urn:post:c","hash":"x"}]}`, f.address), &f.memo))
		if f.has("a c"); fmt.Sprint(f.last.Deleted) != "[urn:post:b]" {
			f.Errorf("deleted %q", f.last.Deleted)
		}
	}},
	{"missing and forbidden nodes", func(o owner, f *follower, _ func()) {
		f.fails("no such node")
		o.create("access_model=whitelist").posts("a")
		f.fails("not allowed")
	}},
	{"node created anew", func(o owner, f *follower, _ func()) {
		o.create().posts("a")
		f.has("a")
		o.delete()
		o.create("max_items=1", "notification_type=normal").posts("a")
		f.has("a")
		// Only a subscriber hears of an item that is gone before the next run.
		o.posts("heard a2")
		f.has("a a2 heard")
		o.delete()
		f.has("")
		f.has("")
		o.create().posts("b")
		if f.has("b"); f.memo.Gone {
			f.Error("still gone")
		}
	}},
	{"stored events", func(o owner, f *follower, _ func()) {
		o.create("max_items=2", "notification_type=normal").posts("a b")
		f.has("a b")
		o.retract("a")
		o.posts("c d e")
		f.has("b c d e")
	}},
	{"move to a node that comes later", func(o owner, f *follower, _ func()) {
		o.create("notification_type=normal").posts("a")
		f.has("a")
		next := o.next()
		o.publish("notice", movedTo(next.node))
		o.delete()
		f.fails("moved to " + next.node.String() + ": no such node")
		f.fails("moved to")
		next.create().publish("a", post("a", "a2"))
		f.has("a2")
	}},
	{"moves in a circle", func(o owner, f *follower, _ func()) {
		o.create().posts("a")
		f.has("a")
		next := o.next().create()
		o.publish("notice", movedTo(next.node))
		next.publish("notice", movedTo(o.node))
		f.fails("circle")
		o.retract("notice")
		f.has("a")
	}},
	{"a newcomer skips what a former node held", func(o owner, f *follower, _ func()) {
		o.create().posts("a deleted")
		next := o.next().create()
		next.posts("a")
		o.publish("notice", movedTo(next.node))
		f.has("a")
	}},
	{"the source names another node", func(o owner, f *follower, _ func()) {
		o.create().posts("a")
		f.has("a")
		next := o.next().create()
		next.publish("a", post("new", "a2"))
		f.address = next.node.String()
		if f.has("a2"); f.subscribed(o.node) {
			f.Error("still subscribed to the old node")
		}
	}},
	{"a run beside a listener", func(o owner, f *follower, _ func()) {
		o.create("notification_type=normal")
		f.listen()
		visitor := f.server.Client(f, f.account)
		for _, id := range []string{"a", "b", "c"} {
			_, _, err := Sync(f.Context(), visitor, f.address, Memo{}, Options{})
			must(f, err)
			o.posts(id)
		}
		f.has("a b c")
	}},
	{"restart", func(o owner, f *follower, _ func()) {
		o.create().posts("a")
		f.has("a")
		live := newFollower(f.T, f.server, o.node)
		live.listen()
		f.server.Stop()
		f.fails("cannot connect")
		f.server.Restart(f)
		o.posts("b")
		f.has("a b")
		live.has("a b")
		o.posts("c")
		live.has("a b c")
	}},
}

func TestStories(t *testing.T) {
	xmpptest.Each(t, func(t *testing.T, s *xmpptest.Server) {
		publisher := s.Client(t, xmpptest.Publisher)
		run := func(st story, mode string) {
			t.Run(mode+"/"+st.name, func(t *testing.T) {
				o := owner{t, publisher, xmpp.Node{Service: xmpptest.Service, Name: unique("id/")}}
				f := newFollower(t, s, o.node)
				st.tell(o, f, func() {
					if mode == "live" {
						f.listen()
					}
				})
			})
		}
		for _, st := range eitherWay {
			run(st, "live")
			run(st, "cron")
		}
		for _, st := range fromCron {
			run(st, "cron")
		}
	})
}

// BenchmarkCatchUp is a run from cron over 1,000 nodes that have not changed.
func BenchmarkCatchUp(b *testing.B) {
	for _, kind := range xmpptest.Kinds {
		b.Run(string(kind), func(b *testing.B) {
			s := xmpptest.Start(b, kind)
			o := owner{TB: b, client: s.Client(b, xmpptest.Publisher)}
			addresses, memos := make([]string, 1000), make([]Memo, 1000)
			for i := range addresses {
				o = o.next().create("send_last_published_item=on_sub")
				o.posts("a")
				addresses[i] = o.node.String()
			}
			run := func() {
				c := s.Client(b, "sub")
				defer c.Close()
				var g errgroup.Group
				g.SetLimit(32)
				for i, address := range addresses {
					g.Go(func() (err error) {
						_, memos[i], err = Sync(b.Context(), c, address, memos[i], Options{})
						return err
					})
				}
				must(b, g.Wait())
			}
			began := time.Now()
			run()
			first := time.Since(began)
			for b.Loop() {
				run()
			}
			b.ReportMetric(first.Seconds(), "s/first-run")
		})
	}
}
