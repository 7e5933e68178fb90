package serve

import (
	"errors"
	"math"
	"time"

	"github.com/vesper-planet/vesper/internal/planet/running"
)

// maxSlots is into how many rounds an interval's polls are gathered. Each round writes the state.
const maxSlots = 60

// A schedule says which sources to poll next. It belongs to the loop.
type schedule struct {
	tasks    map[string]*task
	order    []*task
	interval time.Duration
	placed   int // how many tasks have been given a place in the interval
}

// A task is one source.
type task struct {
	running.Target
	next time.Time
	// wanted asks for a poll, which starts once none is under way. Force and waiters are for that one.
	wanted, force bool
	waiters       []*waiter
	poll          *poll // nil unless one is under way
	// overtaken counts the polls in a row that a push or a command has made outdated.
	overtaken int
	// polled says that a poll has ended under the present config.
	polled bool
}

// A poll lasts from the start of a source's reading until its commit.
type poll struct {
	task    *task
	force   bool
	waiters []*waiter
}

func (t *task) start() *poll {
	t.poll = &poll{t, t.force, t.waiters}
	t.wanted, t.force, t.waiters = false, false, nil
	return t.poll
}

// restart asks for a poll in place of the one under way, whose reading is then dropped.
func (t *task) restart() {
	if t.wanted = true; t.poll != nil {
		t.force, t.waiters, t.poll = t.force || t.poll.force, append(t.waiters, t.poll.waiters...), nil
	}
}

func (t *task) finish(err error) {
	for _, w := range t.poll.waiters {
		w.pollEnded(err)
	}
	t.poll, t.overtaken, t.polled = nil, 0, true
}

// follow makes the targets the schedule's sources. One that is new or has changed is wanted at once.
// It reports whether a source has joined or left.
func (s *schedule) follow(targets []running.Target, interval time.Duration, now time.Time) (joinedOrLeft bool) {
	last, respread := s.tasks, interval != s.interval
	s.tasks, s.order, s.interval = make(map[string]*task, len(targets)), make([]*task, len(targets)), interval
	if respread {
		s.placed = 0
	}
	for i, target := range targets {
		t := last[target.Address]
		if delete(last, target.Address); t == nil {
			t, joinedOrLeft = &task{}, true
		}
		if t.next.IsZero() || respread {
			t.next = now.Add(firstGap(s.placed, interval))
			s.placed++
		}
		if t.Fingerprint != target.Fingerprint || t.Current != target.Current {
			t.restart()
		}
		t.Target, s.tasks[target.Address], s.order[i] = target, t, t
	}
	for _, t := range last {
		t.restart() // which gathers all who wait for it into one poll
		t.start()
		t.finish(errors.New("the source has left the planet, or the server is stopping"))
	}
	return joinedOrLeft || len(last) > 0
}

func (s *schedule) restart(pick func(*task) bool) {
	for _, t := range s.order {
		if pick(t) {
			t.restart()
		}
	}
}

// waitsForList reports whether a member's reading list has yet to give the secret in its address, if any.
func (s *schedule) waitsForList(t *task) bool {
	list := s.tasks[t.List]
	return list != nil && !list.polled
}

// rereadLists is for a config that has been loaded anew, and knows no such secrets.
func (s *schedule) rereadLists() {
	for _, t := range s.order {
		if list := s.tasks[t.List]; list != nil {
			list.restart()
			list.polled = false
		}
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
			t.wanted, t.next = t.wanted || t.poll == nil, t.next.Add(late.Truncate(s.interval)+s.interval)
		}
		if t.next.Before(next) {
			next = t.next
		}
	}
	return next
}
