package arrival

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Queue returns the posts that are due, oldest first. It needs no lock.
func Queue(store *atomstore.Store) ([]state.Due, error) {
	outbox, err := state.OutboxFile.Read(store)
	return outbox.Queue, err
}

// SetQueueing starts a queue, or drops it. Without one nothing becomes due, so that a planet
// that starts to announce does not begin with its past.
func SetQueueing(w *atomstore.Writer, on bool) error {
	outbox, err := state.OutboxFile.Read(w.Store)
	if err != nil || outbox.Announcing == on {
		return err
	}
	if outbox.Announcing = on; !on {
		outbox.Queue = nil
	}
	return state.OutboxFile.Save(w, outbox)
}

// Done takes a post off the queue.
func Done(w *atomstore.Writer, done state.Due) error {
	return state.OutboxFile.Edit(w, func(o *state.Outbox) {
		o.Queue = slices.DeleteFunc(o.Queue, func(d state.Due) bool { return d.Source == done.Source && d.Entry == done.Entry })
	})
}

// enqueue adds the posts of the river that are news.
func enqueue(outbox *state.Outbox, c *catalog.Catalog, news map[*catalog.Item]bool, now time.Time) {
	now = now.UTC().Truncate(time.Second)
	for i, due := range outbox.Queue {
		if due.Since.After(now) { // the work of a wrong clock
			outbox.Queue[i].Since = now
		}
	}
	if !outbox.Announcing || len(news) == 0 {
		return
	}
	waiting := len(outbox.Queue)
	for it := range c.River() {
		if news[it] {
			outbox.Queue = append(outbox.Queue, state.Due{Source: it.Source.Key, Entry: it.Key, Since: now})
		}
	}
	slices.Reverse(outbox.Queue[waiting:])
}

// Find returns the post that the planet shows for a due one, which may by now be another
// source's copy of it, or nil if there is none.
func Find(c *catalog.Catalog, d state.Due) *catalog.Item {
	for _, s := range c.Sources {
		if s.Key != d.Source {
			continue
		}
		for i := range s.Items {
			switch it := &s.Items[i]; {
			case it.Key != d.Entry || it.Hidden:
			case it.Original != nil:
				return it.Original
			default:
				return it
			}
		}
	}
	return nil
}
