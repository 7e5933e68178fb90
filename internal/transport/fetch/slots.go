package fetch

import (
	"context"
	"sync"
)

// slots enforces the two limits on requests under way.
type slots struct {
	all     chan struct{}
	perHost int

	mu    sync.Mutex
	hosts map[string]*hostSlots // only those that are in use
}

type hostSlots struct {
	taken chan struct{}
	users int // holding a slot or waiting for one
}

func newSlots(all, perHost int) *slots {
	return &slots{all: make(chan struct{}, all), perHost: perHost, hosts: map[string]*hostSlots{}}
}

// acquire takes the host's slot first, so that the queue for a slow host holds up no other.
func (s *slots) acquire(ctx context.Context, host string) (release func(), err error) {
	h := s.join(host)
	select {
	case h.taken <- struct{}{}:
		select {
		case s.all <- struct{}{}:
			return func() {
				<-s.all
				<-h.taken
				s.leave(host, h)
			}, nil
		case <-ctx.Done():
			<-h.taken
		}
	case <-ctx.Done():
	}
	s.leave(host, h)
	return nil, ctx.Err()
}

func (s *slots) join(host string) *hostSlots {
	s.mu.Lock()
	defer s.mu.Unlock()
	h := s.hosts[host]
	if h == nil {
		h = &hostSlots{taken: make(chan struct{}, s.perHost)}
		s.hosts[host] = h
	}
	h.users++
	return h
}

func (s *slots) leave(host string, h *hostSlots) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if h.users--; h.users == 0 {
		delete(s.hosts, host)
	}
}
