package pubsub

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/batch"
	"github.com/vesper-planet/vesper/internal/test/xmpptest"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

var serial atomic.Int32

func unique(prefix string) string { return fmt.Sprint(prefix, serial.Add(1)) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func post(id, title string) string {
	return `<entry xmlns="http://www.w3.org/2005/Atom"><id>urn:post:` + id + `</id><title>` + title + `</title><content>text</content></entry>`
}

func movedTo(n xmpp.Node) string {
	return `<entry xmlns="http://www.w3.org/2005/Atom"><id>urn:notice</id><title>Moved</title><link rel="successor-version" href="` + n.String() + `"/></entry>`
}

// An owner is a node and the client that publishes to it.
type owner struct {
	testing.TB
	client *xmpp.Client
	node   xmpp.Node
}

// create makes a node that reports every change. More settings are given as name=value.
func (o owner) create(more ...string) owner {
	o.Helper()
	values := map[string]string{"max_items": "max", "access_model": "open", "notify_retract": "1", "notify_delete": "1"}
	for _, pair := range more {
		name, value, _ := strings.Cut(pair, "=")
		values[name] = value
	}
	var settings []xmpp.Setting
	for name, value := range values {
		settings = append(settings, xmpp.Setting{Name: "pubsub#" + name, Value: value})
	}
	must(o, o.client.Create(o.Context(), o.node, settings...))
	return o
}

// next returns the owner of another node, which does not exist yet.
func (o owner) next() owner {
	o.node = xmpp.Node{Service: xmpptest.OtherService, Name: unique("id/")}
	return o
}

func (o owner) publish(id, payload string) {
	o.Helper()
	must(o, o.client.Publish(o.Context(), o.node, id, []byte(payload)))
}

// posts publishes an entry for each ID, which is its title too.
func (o owner) posts(ids string) {
	o.Helper()
	for id := range strings.FieldsSeq(ids) {
		o.publish(id, post(id, id))
	}
}

func (o owner) retract(id string) { o.Helper(); must(o, o.client.Retract(o.Context(), o.node, id)) }
func (o owner) delete()           { o.Helper(); must(o, o.client.Delete(o.Context(), o.node)) }

// A follower stands for a planet with one source, under an account of its own.
type follower struct {
	*testing.T
	server  *xmpptest.Server
	account string
	address string
	options Options

	mu      sync.Mutex
	live    bool
	memo    Memo
	entries map[string]*atomstore.Entry
	last    batch.Batch
	err     error
}

func newFollower(t *testing.T, s *xmpptest.Server, n xmpp.Node) *follower {
	return &follower{T: t, server: s, account: unique("sub"), address: n.String(), entries: map[string]*atomstore.Entry{}}
}

// commit stores a batch, and the memo by way of JSON.
func (f *follower) commit(b batch.Batch, m Memo, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	saved, _ := json.Marshal(m)
	f.memo, f.last, f.err = Memo{}, b, err
	if err := json.Unmarshal(saved, &f.memo); err != nil {
		f.Error(err)
	}
	if b.Snapshot {
		clear(f.entries)
	}
	for _, id := range b.Deleted {
		delete(f.entries, id)
	}
	for _, e := range b.Entries {
		f.entries[e.ID] = e
	}
}

// cron makes one run on a connection of its own.
func (f *follower) cron() error {
	c := f.server.Client(f, f.account)
	defer c.Close()
	f.commit(Sync(f.Context(), c, f.address, f.memo, f.options))
	return f.err
}

// listen follows the node live, from the time that it returns.
func (f *follower) listen() {
	f.live = true
	c := f.server.Client(f, f.account)
	ctx, cancel := context.WithCancel(context.Background())
	ready, done := make(chan struct{}), make(chan struct{})
	caughtUp := sync.OnceFunc(func() { close(ready) })
	go func() {
		defer close(done)
		c.Listen(ctx,
			func(ev xmpp.Event) { f.commit(Apply(ctx, c, ev, f.memo, f.options)) },
			func() { f.commit(Sync(ctx, c, f.address, f.memo, f.options)); caughtUp() })
	}()
	f.Cleanup(func() { cancel(); <-done })
	<-ready
}

func (f *follower) titles() string {
	var titles []string
	for e := range maps.Values(f.entries) {
		titles = append(titles, e.Title.HTML)
	}
	slices.Sort(titles)
	return strings.Join(titles, " ")
}

// until waits for a state if the follower is live, and otherwise expects it after one run.
func (f *follower) until(what string, reached func() bool) {
	f.Helper()
	if !f.live {
		must(f, f.cron())
	}
	for limit := time.Now().Add(30 * time.Second); ; time.Sleep(2 * time.Millisecond) {
		f.mu.Lock()
		ok, state := reached(), fmt.Sprintf("titles %q, memo %+v, error %v", f.titles(), f.memo, f.err)
		f.mu.Unlock()
		if ok {
			return
		}
		if !f.live || time.Now().After(limit) {
			f.Fatalf("want %s; have %s", what, state)
		}
	}
}

func (f *follower) has(titles string) {
	f.Helper()
	f.until(fmt.Sprintf("titles %q", titles), func() bool { return f.titles() == titles })
}

// fails expects a run to fail and to change no entry.
func (f *follower) fails(cause string) {
	f.Helper()
	before := f.titles()
	if err := f.cron(); err == nil || !strings.Contains(err.Error(), cause) {
		f.Fatalf("error %v, want one with %q", err, cause)
	}
	if f.titles() != before {
		f.Fatalf("a failed run changed %q to %q", before, f.titles())
	}
}

func (f *follower) subscribed(n xmpp.Node) bool {
	f.Helper()
	answer := f.server.Send(f, f.account, `<iq type="get" id="1" to="`+n.Service+
		`"><pubsub xmlns="http://jabber.org/protocol/pubsub"><subscriptions node="`+n.Name+`"/></pubsub></iq>`)
	return strings.Contains(answer, "subscribed")
}
