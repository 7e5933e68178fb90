package registry

import (
	"context"
	"iter"
	"sync"

	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// workers ask for documents at once, as far as the client's limit for their host allows.
	workers = 8
	// Fetching runs ahead of reading by no more than these.
	aheadDocuments = 256
	aheadBytes     = 8 << 20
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
