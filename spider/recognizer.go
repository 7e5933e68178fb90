package spider

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A recognizer says which entries are among a source's posts, for those who only look.
type recognizer struct {
	known []match.Known
	// newest is the place of the newest that is stored.
	newest time.Time
}

func newRecognizer(store *atomstore.Store, source atomstore.SourceKey) (recognizer, error) {
	l, err := ledger.Open(store, source)
	rows, indexErr := index.Of(store).Rows(source)
	if err := cmp.Or(state.Tolerate(err), indexErr); err != nil {
		return recognizer{}, storeError{err}
	}
	maps.DeleteFunc(l.Posts, func(_ atomstore.EntryKey, r *ledger.Record) bool { return r.Status == ledger.Held })
	var r recognizer
	if r.known, _ = l.Known(rows); len(rows) > 0 {
		r.newest = rows[0].Place()
	}
	return r, nil
}

// find says of each entry whether it is known.
func (r recognizer) find(entries []*atomstore.Entry) []bool {
	described := make([]match.Entry, len(entries))
	for i, e := range entries {
		if described[i] = (match.Entry{Traits: traitsOf(e), Is: match.None}); e.ID != "" {
			described[i].Key = uint64(atomstore.KeyOfEntry(clean.Line(e.ID)))
		}
	}
	return match.Pair(described, r.known, true).Intact
}

// isAnotherFeed reports whether the batch that was just got lists none of the source's posts.
func (r *reader) isAnotherFeed() bool {
	b := r.out.batch
	if b == nil || !r.out.contact.Kind.Traits().LooseIDs || r.onProbation() {
		return false
	}
	posts, err := newRecognizer(r.store, r.source.key())
	return err == nil && len(posts.known) > 0 && !slices.Contains(posts.find(b.Entries), true)
}

// For its first probation, a source that was found through a redirect may have been a captive portal's.
const probation = 15 * 24 * time.Hour

func (r *reader) onProbation() bool {
	last := &r.out.last
	return last.FoundMoved && r.out.contact.Location == "" && r.now.Sub(last.FirstSuccess) < probation
}
