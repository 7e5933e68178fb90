package serve

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const (
	// maxSlots is into how many rounds an interval's polls are gathered. Each round writes the state.
	maxSlots = 60
	// maxRestarts is how often pushes may make one poll start over.
	maxRestarts = 3
)

// A schedule says which sources to poll next, and fetches their documents while the store is not
// locked. A poll that asks for a document which is not there yet is dropped, and run again when
// it has come. So a slow server holds up no push, no other source and no manual run.
//
// It belongs to the loop, but for get.
type schedule struct {
	tasks    map[string]*task
	order    []*task
	interval time.Duration
	placed   int // how many tasks have been given a place in the interval
	wake     func()
	fetches  sync.WaitGroup
}

// A task is one source.
type task struct {
	planet.Target
	next          time.Time
	wanted, force bool
	waiters       []*sync.WaitGroup

	// A poll is under way from its first request until it is recorded.
	answers  []answer
	awaited  chan answer // nil unless a request is out
	cancel   context.CancelFunc
	restarts int
}

type answer struct {
	request  fetch.Request
	response *fetch.Response
	err      error
}

// follow makes the targets the schedule's sources. One that is new or has changed is wanted at once.
func (s *schedule) follow(targets []planet.Target, interval time.Duration, now time.Time) {
	last, respread := s.tasks, interval != s.interval
	s.tasks, s.order, s.interval = make(map[string]*task, len(targets)), make([]*task, len(targets)), interval
	if respread {
		s.placed = 0
	}
	for i, target := range targets {
		t := last[target.Address]
		if delete(last, target.Address); t == nil {
			t = &task{}
		}
		if t.next.IsZero() || respread {
			t.next = now.Add(firstGap(s.placed, interval))
			s.placed++
		}
		t.wanted = t.wanted || t.Settings != target.Settings
		t.Target, s.tasks[target.Address], s.order[i] = target, t, t
	}
	for _, t := range last {
		t.finish()
	}
}

// firstGap returns the time between the first two polls of the nth source. Steps of the golden
// ratio spread any number of sources evenly over one interval, which begins half an interval on.
func firstGap(n int, interval time.Duration) time.Duration {
	slot := interval / min(max(interval/time.Second, 1), maxSlots)
	if slot == interval {
		return interval
	}
	_, phase := math.Modf(0.5 + float64(n)*math.Phi)
	return time.Duration((0.5 + phase) * float64(interval)).Round(slot)
}

// tick marks the sources whose time has come, and returns when the next one's does.
func (s *schedule) tick(now time.Time) (next time.Time) {
	next = now.Add(time.Hour)
	for _, t := range s.order {
		if late := now.Sub(t.next); late >= 0 {
			t.wanted, t.next = true, t.next.Add(late.Truncate(s.interval)+s.interval)
		}
		if t.next.Before(next) {
			next = t.next
		}
	}
	return next
}

// ready returns the wanted sources that can get on now. Only so many are under way, since each
// may hold a document in memory, and one host gets only a share of them.
func (s *schedule) ready(threads int, pick func(*task) bool) map[string]bool {
	total, byHost := 0, map[string]int{}
	for _, t := range s.order {
		if t.underWay() {
			total++
			byHost[t.Host]++
		}
	}
	ready := map[string]bool{}
	for _, t := range s.order {
		switch {
		case !t.wanted || !pick(t) || t.awaited != nil && len(t.awaited) == 0:
		case t.underWay() || t.Pubsub || t.Registry:
			ready[t.Address] = true
		case total < 4*threads && byHost[t.Host] < threads:
			total++
			byHost[t.Host]++
			ready[t.Address] = true
		}
	}
	return ready
}

// getter returns a spider.Pass.Get whose requests last as long as ctx.
func (s *schedule) getter(ctx context.Context, client *fetch.Client) func(string, fetch.Request) (*fetch.Response, error) {
	return func(address string, r fetch.Request) (*fetch.Response, error) { return s.get(ctx, client, address, r) }
}

// get may be called for several sources at once.
func (s *schedule) get(ctx context.Context, client *fetch.Client, address string, r fetch.Request) (*fetch.Response, error) {
	t := s.tasks[address]
	if t.awaited != nil {
		select {
		case a := <-t.awaited:
			t.cancel()
			t.answers, t.awaited = append(t.answers, a), nil
		default:
			return nil, context.Canceled
		}
	}
	if i := slices.IndexFunc(t.answers, func(a answer) bool { return a.request == r }); i >= 0 {
		if a := t.answers[i]; a.err != nil {
			return nil, a.err
		}
		response := *t.answers[i].response // the poll changes it, and may have to run again
		return &response, nil
	}
	awaited := make(chan answer, 1)
	ctx, t.cancel = context.WithCancel(ctx)
	t.awaited = awaited
	s.fetches.Go(func() {
		response, err := client.Get(ctx, r)
		awaited <- answer{r, response, err}
		s.wake()
	})
	return nil, context.Canceled
}

func (t *task) underWay() bool { return t.awaited != nil || t.answers != nil }

// forget drops what has been fetched.
func (t *task) forget() {
	if t.awaited != nil {
		t.cancel()
	}
	t.answers, t.awaited = nil, nil
}

// overtaken has a poll start over after a push, which an older document would undo.
func (t *task) overtaken() {
	if t.underWay() && t.restarts < maxRestarts {
		t.restarts++
		t.forget()
	}
}

func (t *task) finish() {
	t.forget()
	for _, w := range t.waiters {
		w.Done()
	}
	t.wanted, t.force, t.restarts, t.waiters = false, false, 0, nil
}
