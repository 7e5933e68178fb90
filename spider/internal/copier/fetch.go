package copier

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/raster"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// accept leaves out AVIF, which older browsers cannot show, for hosts that offer a choice.
	accept = "image/webp, image/png, image/jpeg, image/gif, image/*;q=0.8, */*;q=0.1"
	// perHost leaves some of a host's connections to its feeds.
	perHost = 3
	// After maxTimeouts in a row, a host's other pictures are not waited for.
	maxTimeouts = 3
	longestWait = 7 * 24 * time.Hour
)

// waits are those after the first failure, the second, and so on. The next failure is final.
var waits = []time.Duration{time.Hour, 6 * time.Hour, 24 * time.Hour, longestWait}

type job struct {
	source  Source
	href    string
	picture copies.Picture
	place   time.Time // of its post
}

type result struct {
	job
	data []byte
	err  error
}

// A host is the queue of one server's pictures.
type host struct {
	mu       sync.Mutex
	queue    []job
	timeouts int
	refusal  error // if set, what the rest of the queue fails with
}

func (h *host) next() (r result, ok bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if ok = len(h.queue) > 0; ok {
		r, h.queue = result{job: h.queue[0], err: h.refusal}, h.queue[1:]
	}
	return r, ok
}

func (h *host) note(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.timeouts++; !errors.Is(err, os.ErrDeadlineExceeded) {
		h.timeouts = 0
	}
	if busy, _ := askedToWait(err); busy || h.timeouts >= maxTimeouts {
		h.refusal = err
	}
}

func askedToWait(err error) (asked bool, wait time.Duration) {
	status, ok := errors.AsType[*fetch.StatusError](err)
	if !ok {
		return false, 0
	}
	return status.Code == http.StatusTooManyRequests || status.Code == http.StatusServiceUnavailable && status.RetryAfter > 0, status.RetryAfter
}

// fetchAll does the jobs until the run's time or bytes are used up.
func (c *Copier) fetchAll(ctx context.Context, jobs []job) (err error) {
	hosts := map[string]*host{}
	for _, j := range jobs {
		name := fetch.Host(j.href)
		if hosts[name] == nil {
			hosts[name] = new(host)
		}
		hosts[name].queue = append(hosts[name].queue, j)
	}
	ctx, stop := context.WithTimeout(ctx, maxRunTime)
	defer stop()
	results := make(chan result)
	var workers sync.WaitGroup
	for name, h := range hosts {
		for range min(perHost, len(h.queue)) {
			workers.Go(func() {
				for c.fetchNext(ctx, name, h, results) {
				}
			})
		}
	}
	go func() {
		workers.Wait()
		close(results)
	}()
	total, committed := 0, 0
	for r := range results {
		c.take(r)
		if total += len(r.data); total-committed > commitEvery && err == nil {
			committed, err = total, c.commit(progress{Stamp: "unfinished"})
		}
		if total > maxRunBytes || err != nil {
			stop()
		}
	}
	return err
}

// fetchNext keeps its turn until the result has been taken, so that pictures cannot pile up in memory.
func (c *Copier) fetchNext(ctx context.Context, name string, h *host, results chan<- result) (more bool) {
	turn, err := c.HTTP.Turn(ctx, name)
	if err != nil {
		return false
	}
	defer turn.End()
	r, ok := h.next()
	if ok && r.err == nil {
		var response *fetch.Response
		response, r.err = c.HTTP.With(r.source.UserAgent, r.source.NoHTTP2).Get(ctx, fetch.Request{
			URL: r.href, From: r.source.From, Accept: accept, Timeout: r.source.Timeout, MaxSize: maxSize, Turn: turn,
		})
		if h.note(r.err); r.err == nil {
			r.data = response.Body
		}
	}
	if !ok || r.err != nil && ctx.Err() != nil {
		return false
	}
	results <- r
	return true
}

// take notes what has become of a picture.
func (c *Copier) take(r result) {
	p, final := r.picture, fetch.IsRefusal(r.err)
	if r.err == nil {
		var found raster.Picture
		if found, r.err = raster.Identify(r.data); r.err == nil {
			file := copies.FileName(r.data, found.Extension)
			c.added[file] = r.data
			c.known[p.Address] = copies.Picture{Address: p.Address, File: file, Width: found.Width, Height: found.Height}
			return
		}
		final = true
	}
	if fetch.IsTooLarge(r.err) {
		r.err = fmt.Errorf("larger than %d MiB, the limit for one picture", maxSize>>20)
	}
	p.Error, p.RetryAt = r.err.Error(), time.Time{}
	switch busy, wait := askedToWait(r.err); {
	case busy: // no fault of this picture's
		p.RetryAt = c.Now.Add(min(max(wait, waits[0]), longestWait))
	case !final && p.Failures < len(waits):
		p.RetryAt = c.Now.Add(waits[p.Failures])
		fallthrough
	default:
		p.Failures++
	}
	c.known[p.Address] = p
	c.Logger.Info("picture not copied", "address", address.Public(r.href), "error", p.Error)
}
