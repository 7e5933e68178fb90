package arrival

import (
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// queueFile, in the state, is there only while the planet announces its posts.
const queueFile = "announce.json"

// A Due is a post that has yet to be announced.
type Due struct {
	Source atomstore.SourceKey `json:"source"`
	Entry  atomstore.EntryKey  `json:"entry"`
	Since  time.Time           `json:"since"`
}

// Queue returns the posts that are due, oldest first. It needs no lock.
func Queue(store *atomstore.Store) ([]Due, error) {
	queue, err := state.Read[[]Due](store, queueFile)
	return *queue, state.Tolerate(err)
}

// SetQueueing starts a queue, or drops it. Without one nothing becomes due, so that a planet
// that starts to announce does not begin with its past.
func SetQueueing(w *atomstore.Writer, on bool) error {
	data, err := state.File(w.Store, queueFile)
	switch {
	case err != nil || on == (data != nil):
		return err
	case on:
		return state.Save(w, queueFile, &[]Due{})
	}
	change := w.Change("")
	if err := state.SetFile(change, queueFile, nil); err != nil {
		return err
	}
	return w.Commit(change)
}

// Done takes posts off the queue.
func Done(w *atomstore.Writer, done ...Due) error {
	queue, err := Queue(w.Store)
	if err != nil || len(queue) == 0 {
		return err
	}
	queue = slices.DeleteFunc(queue, func(d Due) bool {
		return slices.ContainsFunc(done, func(other Due) bool { return d.Source == other.Source && d.Entry == other.Entry })
	})
	return state.Save(w, queueFile, &queue)
}

// enqueue stages the queue with the posts of the river that are news.
func enqueue(store *atomstore.Store, change *atomstore.Change, c *catalog.Catalog, news map[*catalog.Item]bool, now time.Time) error {
	if data, err := state.File(store, queueFile); err != nil || data == nil || len(news) == 0 {
		return err
	}
	queue, err := Queue(store)
	if err != nil {
		return err
	}
	waiting := len(queue)
	for it := range c.River() {
		if news[it] {
			queue = append(queue, Due{it.Source.Key, it.Key, now.UTC().Truncate(time.Second)})
		}
	}
	if len(queue) == waiting {
		return nil
	}
	slices.Reverse(queue[waiting:])
	return state.Write(change, queueFile, &queue)
}

// Find returns the post that the planet shows for a due one, which may by now be another
// source's copy of it, or nil if there is none.
func (d Due) Find(c *catalog.Catalog) *catalog.Item {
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
