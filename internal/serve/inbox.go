package serve

import (
	"bytes"
	"maps"
	"slices"
	"sync"

	"github.com/vesper-planet/vesper/internal/transport/websub"
)

// Past these limits a push is not kept. Its source is polled, which finds the same posts.
const (
	maxPushes    = 256
	maxPushBytes = 64 << 20
)

// An inbox holds WebSub pushes until the loop has stored them.
type inbox struct {
	mu       sync.Mutex
	pushes   []websub.Push
	size     int
	overflow map[string]bool
}

func (in *inbox) add(push websub.Push) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, earlier := range slices.Backward(in.pushes) {
		if earlier.Source == push.Source {
			if bytes.Equal(earlier.Body, push.Body) { // a hub that tries again
				return
			}
			break
		}
	}
	if len(in.pushes) < maxPushes && in.size+len(push.Body) <= maxPushBytes {
		in.pushes, in.size = append(in.pushes, push), in.size+len(push.Body)
		return
	}
	if in.overflow == nil {
		in.overflow = map[string]bool{}
	}
	in.overflow[push.Source] = true
}

// peek returns the oldest pushes, at most n.
func (in *inbox) peek(n int) []websub.Push {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.pushes[:min(n, len(in.pushes))])
}

// drop removes the n oldest pushes. Once none is left, it returns the sources that have lost some.
func (in *inbox) drop(n int) (lost []string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, push := range in.pushes[:n] {
		in.size -= len(push.Body)
	}
	if in.pushes = slices.Delete(in.pushes, 0, n); len(in.pushes) == 0 {
		lost, in.overflow = slices.Collect(maps.Keys(in.overflow)), nil
	}
	return lost
}
