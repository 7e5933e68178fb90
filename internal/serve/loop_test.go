package serve

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/internal/test/testenv"
	"github.com/vesper-planet/vesper/internal/transport/websub"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
)

func TestSlowServersHoldUpNothing(t *testing.T) {
	t.Parallel()
	r, h, release := newRig(t), newHub(t), make(chan struct{})
	stall := func(then string) *blog {
		b := newBlog(t, "")
		b.answer(func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-release:
				_, _ = io.WriteString(w, then)
			case <-r.Context().Done():
			}
		})
		return b
	}
	slow, registry, quick := stall(feedOf("", "Slow post")), stall(""), newBlog(t, feedOf(h.URL, "First post"))
	settings := []string{"poll_interval = 100ms", "feed_timeout = 300", "websub_callback = " + r.url, slow.section(), quick.section()}
	r.configure(settings...)
	r.start()
	sub := h.await(r, "subscribe", 1)
	quick.set(feedOf(h.URL, "Polled post"))
	r.untilBuilt("Polled post")
	r.run(running.Steps{Splice: true})

	r.configure(append(settings, registry.section(), "content_type = registry")...)
	r.until("the harvest begins", func() bool { return registry.polls.Load() > 0 })
	push(r, sub, feedOf("", "Pushed post"))
	r.untilBuilt("Pushed post")
	if n := slow.polls.Load(); n != 1 {
		t.Errorf("the slow feed was asked %d times", n)
	}
	close(release)
	r.untilBuilt("Slow post")
}

func TestMemberWithASecretWaitsForItsList(t *testing.T) {
	t.Parallel()
	r, member, list := newRig(t), newBlog(t, feedOf("", "First post")), newBlog(t, "")
	list.answer(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(100 * time.Millisecond)
		_, _ = io.WriteString(w, "url,name\n"+member.URL+"/feed?token=swordfish1,Member\n")
	})
	settings := []string{"poll_interval = 1h", list.section(), "content_type = csv"}
	r.configure(settings...)
	r.run(running.Steps{Spider: true})

	member.set(feedOf("", "After the start"))
	r.start()
	r.untilBuilt("After the start")
	member.set(feedOf("", "After the edit"))
	r.configure(append(settings, "exclude = Casino")...)
	r.untilBuilt("After the edit")
	if r.warned("token") > 0 {
		t.Error("the member was read before its list")
	}
}

func TestEventFromAnUnclaimedNodeRepeatsThePollsUnderWay(t *testing.T) {
	event := xmpp.Event{Node: xmpp.Node{Service: "pubsub.example.org", Name: "news"}}
	for node, want := range map[string]bool{"": true, event.Node.String(): false} {
		subscribing, idle := &task{Target: running.Target{Pubsub: true}}, &task{Target: running.Target{Pubsub: true, Node: node}}
		feed := &task{}
		subscribing.start()
		feed.start()
		l := &loop{schedule: schedule{order: []*task{subscribing, idle, feed}}}
		if l.rereadIfUnclaimed([]xmpp.Event{event}); subscribing.wanted != want || idle.wanted || feed.wanted {
			t.Errorf("with a source on %q, wanted: %v, %v, %v", node, subscribing.wanted, idle.wanted, feed.wanted)
		}
	}
}

func TestSlowPollDoesNotUndoAPush(t *testing.T) {
	t.Parallel()
	r, h, release := newRig(t), newHub(t), make(chan struct{})
	before := feedOf(h.URL, "First post")
	after := strings.Replace(before, "and so on", "was edited", 1)
	b := newBlog(t, before)
	r.configure("websub_callback = "+r.url, b.section())
	r.start()
	sub := h.await(r, "subscribe", 1)

	asked := make(chan struct{})
	b.answer(func(w http.ResponseWriter, _ *http.Request) {
		b.set(strings.Replace(after, "</feed>", entryOf("Second post")+"</feed>", 1))
		close(asked)
		<-release
		_, _ = io.WriteString(w, before)
	})
	var refresh sync.WaitGroup
	refresh.Go(func() { _, _ = r.server.loop.Refresh(t.Context(), "") })
	<-asked
	push(r, sub, after)
	r.untilBuilt("was edited")
	close(release)
	refresh.Wait()
	r.shows("was edited", true)
	r.shows("Second post", true)
}

func TestWaitsAreObeyed(t *testing.T) {
	t.Parallel()
	r, busy, page, other := newRig(t), newBlog(t, ""), newBlog(t, ""), newBlog(t, feedOf("", "Discovered post"))
	busy.answer(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	page.set(`<!doctype html><html><link rel="alternate" type="application/atom+xml" href="` + other.URL + `">`)
	r.configure("poll_interval = 100ms", busy.section(), page.section())
	r.start()
	r.untilBuilt("Discovered post")
	r.until("four polls", func() bool { return other.polls.Load() >= 4 && r.warned("429") > 0 })
	if busy.polls.Load() != 1 || page.polls.Load() != 1 || r.warned("429") != 1 {
		t.Errorf("asked %d and %d times, warned %d times", busy.polls.Load(), page.polls.Load(), r.warned("429"))
	}
}

func TestPollsAreSpread(t *testing.T) {
	slots := map[time.Duration]int{}
	for n := range 600 {
		slots[firstGap(n, 30*time.Minute)]++
	}
	for gap, n := range slots {
		if n > 12 || gap < 15*time.Minute || gap > 45*time.Minute {
			t.Errorf("%d sources after %v", n, gap)
		}
	}
}

func TestNewDayRefreshesTheCalendar(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("a.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nSUMMARY:Picnic\nDTSTART:20250615T100000Z\nEND:VEVENT\nEND:VCALENDAR\n")
	r.configure("["+newBlog(t, feedOf("", "First post")).URL+"]", "[a.ics]")
	var days atomic.Int64
	o := r.options()
	o.Now = func() time.Time { return time.Date(2025, 6, 14+int(days.Load()), 12, 0, 0, 0, time.UTC) }
	r.startWith(o)
	r.untilBuilt("Picnic")
	days.Store(2)
	r.shows("Picnic", false)
	r.until("the event has passed", func() bool { return !strings.Contains(r.read("output/index.html"), "Picnic") })
}

func TestHealth(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.configure()
	r.start()
	if got := r.get("/healthz"); got.status != 200 {
		t.Errorf("alive: %d", got.status)
	}
	release := make(chan struct{})
	defer close(release)
	r.server.loop.jobs <- func(context.Context) {
		r.server.loop.beat.Store(new(time.Now().Add(-stuckAfter)))
		<-release
	}
	r.until("503", func() bool { return r.get("/healthz").status == 503 })
	r.shows("Planet Dusk", true)
}

func TestPushWaitsForAManualRun(t *testing.T) {
	t.Parallel()
	r, h := newRig(t), newHub(t)
	r.configure("websub_callback = "+r.url, newBlog(t, feedOf(h.URL, "First post")).section())
	r.start()
	sub := h.await(r, "subscribe", 1)
	store, err := atomstore.Open(r.path("cache"))
	r.must(err)
	var w *atomstore.Writer
	r.until("the lock is free", func() bool { w, err = store.Lock(); return err == nil })
	push(r, sub, feedOf("", "Pushed post"))
	r.inLoop(func(*loop) {})
	r.inLoop(func(*loop) {}) // by now the loop has tried the push
	r.shows("Pushed post", false)
	r.must(w.Close())
	r.untilBuilt("Pushed post")

	// It waits even when it is told to stop.
	r.until("the lock is free", func() bool { w, err = store.Lock(); return err == nil })
	push(r, sub, feedOf("", "Last words"))
	var stopping sync.WaitGroup
	stopping.Go(r.stop)
	r.until("the server stops listening", func() bool { return r.get("/healthz").status == 0 })
	for range 3 { // more steps than the loop takes before it winds up
		beat := r.server.loop.beat.Load()
		r.until("another try", func() bool { return r.server.loop.beat.Load() != beat })
	}
	r.must(w.Close())
	stopping.Wait()
	if !strings.Contains(r.read("output/index.html"), "Last words") {
		t.Error("an accepted push is not in the site")
	}
}

func TestFullInboxTurnsToPolling(t *testing.T) {
	var in inbox
	for i := range 2 * (maxPushes + 1) {
		in.add(websub.Push{Source: "a", Body: []byte{byte(i / 2)}})
	}
	if n, lost := len(in.peek(2*maxPushes)), in.drop(maxPushes); n != maxPushes || len(lost) != 1 || in.size != 0 {
		t.Errorf("kept %d, lost %q, %d bytes left", n, lost, in.size)
	}
}

func TestCommandStopsOnSIGTERM(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	t.Parallel()
	r, h := newRig(t), newHub(t)
	settings := newBlog(t, feedOf(h.URL, "First post")).section()
	r.configure(settings)
	cmd := exec.CommandContext(t.Context(), testenv.Binary(t), "-C", r.dir, "serve", "--listen", "127.0.0.1:0")
	out, err := cmd.StdoutPipe()
	r.must(err)
	r.must(cmd.Start())
	line, err := bufio.NewReader(out).ReadString('\n')
	r.must(err)
	r.configure("websub_callback = "+strings.TrimPrefix(line, "listening on "), settings)
	push(r, h.await(r, "subscribe", 1), feedOf("", "Last words"))
	r.must(cmd.Process.Signal(syscall.SIGTERM))
	r.must(cmd.Wait())
	if !strings.Contains(r.read("output/index.html"), "Last words") {
		t.Error("an accepted push is not in the site")
	}
}

func TestChangedKeyInAServer(t *testing.T) {
	t.Parallel()
	b, r := newBlog(t, feedOf("", "Alder", "Birch")), newRig(t)
	r.configure("[" + b.URL + "/feed?token=one]")
	r.start()
	r.untilBuilt("Birch")
	b.set(feedOf("", "Cedar", "Alder"))
	r.configure("[" + b.URL + "/feed?token=two]")
	r.untilBuilt("Cedar")
	r.shows("Birch", true)

	b.set(strings.ReplaceAll(feedOf("", "Knitting"), "Field Notes", "Wool"))
	r.configure("[" + b.URL + "/feed?token=three]")
	r.untilBuilt("Knitting")
	r.sees(r.read("output/index.html"), "!Birch")
}
