package registry

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"os"
	"sync"

	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// workers ask for documents at once, as far as the client's limit for their host allows.
	workers = 8
	// Fetching runs ahead of reading by no more than these.
	aheadDocuments = 256
	aheadBytes     = 8 << 20
	// maxTimeouts in a row make a host count as down. Waiting for each of 30,000 would take a day.
	maxTimeouts = 6
)

// A download is the outcome of one request.
type download struct {
	response *fetch.Response
	err      error
}

func (d download) size() int {
	if d.err != nil {
		return 0
	}
	return len(d.response.Body)
}

// prefetch yields get(0) to get(count-1) in order, while workers call get ahead of the loop.
func prefetch(ctx context.Context, count int, get func(context.Context, int) download) iter.Seq2[int, download] {
	return func(yield func(int, download) bool) {
		type finished struct {
			position int
			download
		}
		jobs, results := make(chan int, workers), make(chan finished, workers)
		ctx, cancel := context.WithCancel(ctx)
		var wg sync.WaitGroup
		defer func() {
			cancel()
			close(jobs)
			wg.Wait()
		}()
		for range min(workers, count) {
			wg.Go(func() {
				for i := range jobs {
					results <- finished{i, get(ctx, i)}
				}
			})
		}
		ready := map[int]download{}
		started, running, held := 0, 0, 0
		for next := 0; next < count; {
			for ; running < workers && started < min(count, next+aheadDocuments) && held < aheadBytes; started++ {
				jobs <- started
				running++
			}
			d, ok := ready[next]
			if !ok || len(results) > 0 {
				r := <-results
				ready[r.position] = r.download
				running, held = running-1, held+r.size()
				continue
			}
			delete(ready, next)
			held -= d.size()
			if !yield(next, d) {
				return
			}
			next++
		}
	}
}

// A courteousClient stops asking a host that is down, or that has asked for a pause.
type courteousClient struct {
	client *fetch.Client

	mu       sync.Mutex
	timeouts map[string]int
	down     map[string]error
}

func (c *courteousClient) get(ctx context.Context, r fetch.Request) download {
	host := fetch.Host(r.URL)
	c.mu.Lock()
	err := c.down[host]
	c.mu.Unlock()
	if err != nil {
		return download{err: err}
	}
	response, err := c.client.Get(ctx, r)

	c.mu.Lock()
	defer c.mu.Unlock()
	if errors.Is(err, os.ErrDeadlineExceeded) {
		c.timeouts[host]++
	} else {
		delete(c.timeouts, host)
	}
	if c.timeouts[host] >= maxTimeouts || asksForPause(err) {
		c.down[host] = err
	}
	return download{response, err}
}

func asksForPause(err error) bool {
	status, ok := errors.AsType[*fetch.StatusError](err)
	return ok && (status.Code == http.StatusTooManyRequests || (status.Code == http.StatusServiceUnavailable && status.RetryAfter > 0))
}
