package serve

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// BenchmarkFrontPage loads the front page during polls and pushes, from the server and from
// http.FileServer in turns. An operation is 200 requests to each.
func BenchmarkFrontPage(b *testing.B) {
	r, h := newRig(b), newHub(b)
	var titles []string
	for i := range 60 {
		titles = append(titles, fmt.Sprint("Post ", i))
	}
	settings, polled := []string{"poll_interval = 1s", "websub_callback = " + r.url, newBlog(b, feedOf(h.URL, titles...)).section()}, newBlog(b, feedOf(""))
	for i := range 50 {
		settings = append(settings, fmt.Sprintf("[%s/%d]", polled.URL, i))
	}
	r.configure(settings...)
	r.start()
	sub := h.await(r, "subscribe", 1)
	r.untilBuilt("Post 7")
	files := httptest.NewServer(http.FileServer(http.Dir(r.path("output"))))
	defer files.Close()

	var pusher sync.WaitGroup
	stop := make(chan struct{})
	pusher.Go(func() {
		for n := 0; ; n++ {
			select {
			case <-stop:
				return
			case <-time.After(500 * time.Millisecond):
				push(r, sub, feedOf("", fmt.Sprint("Pushed ", n)))
			}
		}
	})
	var served, static load
	for b.Loop() {
		served.add(r, r.url)
		static.add(r, files.URL)
	}
	close(stop)
	pusher.Wait()
	b.ReportMetric(served.rate(), "req/s")
	b.ReportMetric(served.p99(), "p99-ms")
	b.ReportMetric(static.rate(), "fileserver-req/s")
	b.ReportMetric(static.p99(), "fileserver-p99-ms")
	b.ReportMetric(float64(len(r.get("/").body)), "page-bytes")
}

// BenchmarkForeignFolder loads, one request at a time, the front page of a planet whose 5,000 posts
// are in a foreign folder or in the store. It also reports how long a dropped file takes to show.
func BenchmarkForeignFolder(b *testing.B) {
	for _, kind := range []string{"store", "foreign"} {
		b.Run(kind, func(b *testing.B) {
			r, titles := newRig(b), make([]string, 5000)
			for i := range titles {
				if titles[i] = fmt.Sprint("Post ", i); kind == "foreign" {
					r.write(fmt.Sprintf("inbox/%d.atom", i), entryOf(titles[i]))
				}
			}
			if r.configure("[inbox]", "content_type = atomstore"); kind == "store" {
				r.configure(newBlog(b, feedOf("", titles...)).section())
			}
			r.start()
			r.untilBuilt("and so on")
			time.Sleep(2 * coarseTick) // until then, the files are too young to be trusted
			for b.Loop() {
				if got := r.get("/"); got.status != http.StatusOK {
					b.Fatal(got)
				}
			}
			var slowest time.Duration
			for i := 0; i < 10 && kind == "foreign"; i++ {
				title, dropped := fmt.Sprint("Dropped ", i), time.Now()
				r.write("inbox/"+title, strings.Replace(entryOf(title), "<updated>2020", "<updated>2021", 1))
				r.until(title, func() bool { return strings.Contains(r.get("/").body, title) })
				slowest = max(slowest, time.Since(dropped))
				b.ReportMetric(float64(slowest.Milliseconds()), "slowest-drop-ms")
			}
		})
	}
}

type load struct {
	took  time.Duration
	times []time.Duration
}

func (l *load) add(r *rig, url string) {
	const clients, each = 8, 25
	start, times := time.Now(), make([]time.Duration, clients*each)
	var all sync.WaitGroup
	for own := range slices.Chunk(times, each) {
		all.Go(func() {
			for i := range own {
				sent := time.Now()
				request, _ := http.NewRequestWithContext(r.Context(), http.MethodGet, url, nil)
				response, err := r.client.Do(request)
				if err == nil {
					_, err = io.Copy(io.Discard, response.Body)
					response.Body.Close()
				}
				if own[i] = time.Since(sent); err != nil || response.StatusCode != http.StatusOK {
					r.Error(url, response, err)
				}
			}
		})
	}
	all.Wait()
	l.took, l.times = l.took+time.Since(start), append(l.times, times...)
}

func (l *load) rate() float64 { return float64(len(l.times)) / l.took.Seconds() }

func (l *load) p99() float64 {
	slices.Sort(l.times)
	return l.times[len(l.times)*99/100].Seconds() * 1000
}

// TestResourcesStayFlat is not parallel, since it measures the whole process.
func TestResourcesStayFlat(t *testing.T) {
	r, b := newRig(t), newBlog(t, "")
	var edition atomic.Int64
	b.answer(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "%s<!-- %d -->", feedOf("", "First post"), edition.Add(1))
	})
	sections := ""
	for i := range 50 {
		sections += fmt.Sprintf("[%s/%d]\n", b.URL, i)
	}
	// A round ends at rest, with the config read anew, the site built and no poll under way.
	round := func(polls int64) {
		end := b.polls.Load() + polls
		r.configure("poll_interval = 10ms", sections)
		r.until("the polls", func() bool { return b.polls.Load() >= end })
		rest := fmt.Sprint("Resting at ", end)
		r.configure("description = "+rest, sections)
		r.untilBuilt(rest)
		r.shows(rest, true)
		r.must(errors.Join(r.server.loop.Refresh(t.Context(), "")))
	}
	use := func() (now [3]int) {
		r.inLoop(func(*loop) {
			runtime.GC()
			runtime.GC() // pools keep what they hold for one more
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			open, _ := os.ReadDir("/dev/fd")
			now = [3]int{int(m.HeapAlloc >> 10), runtime.NumGoroutine(), len(open)}
		})
		return now
	}
	r.configure(sections)
	r.start()
	round(50)
	before := use()
	round(450)
	round(450)
	var after [3]int
	defer func() { t.Logf("KiB of heap, goroutines and open files: %v, and 1,000 polls later %v", before, after) }()
	r.until("all is given back", func() bool {
		after = use()
		return after[0] <= before[0]+1024 && after[1] <= before[1]+20 && after[2] <= before[2]+12
	})
}
