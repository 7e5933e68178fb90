package search

import (
	"cmp"
	"sync"

	"github.com/vesper-planet/vesper/internal/digest"
)

// A Shelf hands the work on a segment from one layout of a site to the next. Without it, a server
// would read the whole archive again for the first search after each new post. The zero value is
// ready for use, and it is safe for concurrent use.
type Shelf struct {
	mu           sync.Mutex
	latest, last map[digest.Sum]*Work
}

// Turn starts a new layout. The work that the one before it did not ask for is dropped.
func (s *Shelf) Turn() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.last, s.latest = s.latest, nil
}

// Work returns that on a segment, given a digest of its layout and its documents.
func (s *Shelf) Work(sum digest.Sum) *Work {
	s.mu.Lock()
	defer s.mu.Unlock()
	work := cmp.Or(s.latest[sum], s.last[sum])
	if work == nil {
		work = new(Work)
	}
	if s.latest == nil {
		s.latest = map[digest.Sum]*Work{}
	}
	s.latest[sum] = work
	return work
}
