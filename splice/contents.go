package splice

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// SourcesIn returns every source that spider has read into a store, by address, with no option set.
func SourcesIn(store *atomstore.Store) ([]Source, error) {
	states, err := state.ReadSources(store)
	if err != nil {
		return nil, err
	}
	var sources []Source
	for _, address := range slices.Sorted(maps.Keys(states.ByAddress)) {
		sources = append(sources, Source{Address: address, IsList: states.Of(address).Kind == state.List})
	}
	return sources, nil
}

// Posts yields the site's posts as it publishes them, newest first: none that is hidden, and once
// one that several sources carry. A post that cannot be read yields an error, and the rest follow.
func (s *Site) Posts() iter.Seq2[*atomstore.Entry, error] {
	return func(yield func(*atomstore.Entry, error) bool) {
		for _, it := range s.catalog.Posts {
			var err error
			e := s.catalog.ReadPublic(it)
			if e == nil {
				err = fmt.Errorf("%s: %w", it.Name(), site.ErrUnreadable)
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

// An Occurrence is one happening of an event. Its texts are plain.
type Occurrence struct {
	UID, Title string
	// Start and End are in Options.Timezone, and are midnights there if AllDay is set.
	// End is exclusive, and equals Start if there is no length.
	Start, End        time.Time
	AllDay, Cancelled bool
	Location, Link    string
	// Sources are the names of all that list it.
	Sources []string
}

// Occurrences returns the happenings that overlap [from, to), by start. Series are expanded, and
// an event that several sources list comes once. If a limit leaves some out, the error says which,
// and the others are still returned.
func (s *Site) Occurrences(from, to time.Time) (found []Occurrence, err error) {
	all, refused := agenda.Expand(s.catalog, from, to, s.catalog.Now.Location())
	for _, refusal := range refused {
		err = errors.Join(err, errors.New(refusal.String()))
	}
	for _, o := range agenda.Merge(s.catalog, all) {
		found = append(found, Occurrence{
			UID: o.UID, Title: o.Name, Start: o.Start, End: o.End, AllDay: o.AllDay, Cancelled: o.Cancelled,
			Location: o.Location, Link: o.Link, Sources: o.CreditNames(),
		})
	}
	return found, err
}
