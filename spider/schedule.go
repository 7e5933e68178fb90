package spider

import (
	"context"
	"iter"

	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

// pubsubRequests is how many nodes are asked at once, over the one XMPP connection.
const pubsubRequests = 32

// A queue holds the polls that wait for one host.
type queue struct {
	polls []*poll
	free  int // how many more may start
}

// schedule runs the polls and yields each as it ends. A poll starts only when its host can take
// it, so that many feeds on one slow host never hold up the others. The caller must read the
// sequence to its end; once ctx is done, no more polls start.
func schedule(ctx context.Context, polls []*poll, threads, perHost int) iter.Seq[*poll] {
	type ended struct {
		poll  *poll
		queue *queue
	}
	return func(yield func(*poll) bool) {
		hosts := map[string]*queue{}
		var ready []*queue // one element for each poll that may start
		for _, p := range polls {
			host, limit := fetch.Host(p.source.url()), perHost
			if p.isNode() {
				host, limit = "xmpp:", pubsubRequests
			}
			q := hosts[host]
			if q == nil {
				q = &queue{free: limit}
				hosts[host] = q
			}
			q.polls = append(q.polls, p)
			if q.free > 0 {
				q.free--
				ready = append(ready, q)
			}
		}
		clear(polls) // let go of each poll once it has been yielded

		done := make(chan ended, threads)
		for running := 0; ; running-- {
			for running < threads && len(ready) > 0 && ctx.Err() == nil {
				q := ready[0]
				if ready = ready[1:]; len(q.polls) == 0 {
					continue
				}
				p := q.polls[0]
				q.polls[0], q.polls = nil, q.polls[1:]
				running++
				go func() {
					p.do(ctx, p.read)
					done <- ended{p, q}
				}()
			}
			if running == 0 {
				return
			}
			e := <-done
			// A host with a backlog goes first: the longest queue decides when the run ends.
			if len(e.queue.polls) > 0 {
				ready = append(ready, e.queue)
				ready[0], ready[len(ready)-1] = e.queue, ready[0]
			}
			yield(e.poll)
		}
	}
}
