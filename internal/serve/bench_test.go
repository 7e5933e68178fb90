package serve

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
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
	// The least of many samples is what stays once the work in hand is over.
	use := func(polls int64) (least [3]int) {
		least = [3]int{1 << 30, 1 << 30, 1 << 30}
		end := b.polls.Load() + polls
		r.configure("poll_interval = 100ms", fmt.Sprint("description = ", end), sections)
		r.until("the polls", func() bool {
			r.shows("Planet Dusk", true)
			runtime.GC()
			var m runtime.MemStats
			runtime.ReadMemStats(&m)
			open, _ := os.ReadDir("/dev/fd")
			for i, n := range []int{int(m.HeapAlloc >> 10), runtime.NumGoroutine(), len(open)} {
				least[i] = min(least[i], n)
			}
			time.Sleep(40 * time.Millisecond)
			return b.polls.Load() >= end
		})
		return least
	}
	r.configure(sections)
	r.start()
	r.untilBuilt("First post")
	use(100)
	before := use(150)
	use(425)
	use(425)
	after := use(150)
	t.Logf("KiB of heap, goroutines and open files: %v, and 1,000 polls later %v", before, after)
	for i, slack := range []int{1024, 20, 12} {
		if after[i] > before[i]+slack {
			t.Errorf("%d grew to %d", before[i], after[i])
		}
	}
}
