package copier

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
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
	perHost     = 3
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

// askedToWait reports whether a host is there, and has turned a request away for now.
func (c *Copier) askedToWait(err error) (asked bool, wait time.Duration) {
	if pause, ok := errors.AsType[*fetch.Pause](err); ok {
		return !pause.Stalled, pause.Until.Sub(c.Now)
	}
	status, ok := errors.AsType[*fetch.StatusError](err)
	if !ok {
		return false, 0
	}
	return status.Code == http.StatusTooManyRequests || status.Code == http.StatusServiceUnavailable && status.RetryAfter > 0, status.RetryAfter
}

// fetchAll does the jobs until the run's time or bytes are used up.
func (c *Copier) fetchAll(ctx context.Context, jobs []job) (err error) {
	byHost := map[string][]job{}
	for _, j := range jobs {
		host := fetch.Host(j.href)
		byHost[host] = append(byHost[host], j)
	}
	ctx, stop := context.WithTimeout(ctx, maxRunTime)
	defer stop()
	results := make(chan result)
	var workers sync.WaitGroup
	for host, jobs := range byHost {
		queue := make(chan job, len(jobs))
		for _, j := range jobs {
			queue <- j
		}
		close(queue)
		for range min(perHost, len(jobs)) {
			workers.Go(func() {
				for j := range queue {
					c.fetch(ctx, host, j, results)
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
			committed, err = total, c.commit(copies.Progress{Stamp: "unfinished"})
		}
		if total > maxRunBytes || err != nil {
			stop()
		}
	}
	return err
}

// fetch keeps its turn until the result has been taken, so that pictures cannot pile up in memory.
// A job that the end of ctx cuts off has no result, and stays due.
func (c *Copier) fetch(ctx context.Context, host string, j job, results chan<- result) {
	turn, err := c.HTTP.Turn(ctx, host)
	if err != nil {
		return
	}
	defer turn.End()
	response, err := c.HTTP.With(j.source.UserAgent, j.source.NoHTTP2).Get(ctx, fetch.Request{
		URL: j.href, From: j.source.From, Accept: accept, Timeout: j.source.Timeout, MaxSize: maxSize, Turn: turn,
	})
	if err == nil {
		results <- result{job: j, data: response.Body}
	} else if ctx.Err() == nil {
		results <- result{job: j, err: err}
	}
}

// isWall reports whether a body is a page or nothing, as from a wall against robots, which may let the next request through.
func isWall(body []byte) bool {
	start := bytes.ToLower(body[:min(len(body), 1024)])
	return len(bytes.TrimSpace(start)) == 0 || bytes.Contains(start, []byte("<html")) ||
		strings.HasPrefix(http.DetectContentType(start), "text/html") && !bytes.Contains(start, []byte("<svg"))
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
		if final = !isWall(r.data); !final {
			r.err = errors.New("a web page came in its place")
		}
	}
	if fetch.IsTooLarge(r.err) {
		r.err = fmt.Errorf("larger than %d MiB, the limit for one picture", maxSize>>20)
	}
	p.Error, p.RetryAt = r.err.Error(), time.Time{}
	switch busy, wait := c.askedToWait(r.err); {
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
