// Package migrate brings the history in a Venus cache into a store.
//
// Start at [Import], or at [Pending] for a cache that shares the store's folder. Venus's files
// are only read. An import adds what the store lacks and changes nothing that it has, other than
// to apply the blacklist, so it can be interrupted and run again.
package migrate

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// filesPerCommit bounds what an interrupted import does again.
const filesPerCommit = 10_000

// Options say what to import.
type Options struct {
	// Dir is Venus's cache_directory.
	Dir        string
	Sources    []config.Source
	EmbedHosts []string
	Now        time.Time
}

// A Report says what an import did.
type Report struct {
	// Imported entries are new to the store, and Known ones were there or had been expunged.
	Imported, Known, Blacklisted int
	// Notes name what was not carried over, and what to do about it.
	Notes []string

	// waiting stands for the feeds whose entries no source claimed.
	waiting []atomstore.EntryKey
}

// A job is one import.
type job struct {
	Options
	store  *atomstore.Writer
	feeds  *feeds
	planet *ledger.Planet
	// only, if not nil, picks the sources to import.
	only func(*config.Source) bool

	mu      sync.Mutex
	targets map[*config.Source]*target
	strays  map[stray]int
	damaged []string
	planet2 bool // there are files of Planet 2.0
	report  Report
}

// Import copies a cache's entries, blacklist and feed titles into the store.
func Import(ctx context.Context, w *atomstore.Writer, o Options) (Report, error) {
	files, found, err := list(o.Dir)
	if err != nil {
		return Report{}, err
	}
	if !found {
		return Report{}, fmt.Errorf("%s is no Venus cache: it has no entry files and no sources folder", o.Dir)
	}
	return (&job{Options: o, store: w}).run(ctx, files)
}

func (j *job) run(ctx context.Context, files []string) (_ Report, err error) {
	j.targets, j.strays = map[*config.Source]*target{}, map[stray]int{}
	if j.feeds, err = readFeeds(j.Dir, j.Sources); err != nil {
		return Report{}, err
	}
	if err := j.importBlacklist(); err != nil {
		return Report{}, err
	}
	for start := 0; start < len(files); start += filesPerCommit {
		g, ctx := errgroup.WithContext(ctx)
		g.SetLimit(runtime.GOMAXPROCS(0) + 1)
		for i := start; i < min(start+filesPerCommit, len(files)); i++ {
			// Venus orders the files of one second by name.
			rank := time.Duration(int64(i)*1e6/int64(len(files))) * time.Microsecond
			g.Go(func() error {
				if err := ctx.Err(); err != nil {
					return err
				}
				return j.importFile(files[i], rank)
			})
		}
		if err := g.Wait(); err != nil {
			return Report{}, err
		}
		if err := j.commit(); err != nil {
			return Report{}, err
		}
	}
	j.takeNotes()
	return j.report, j.describeSources()
}

func (j *job) commit() error {
	var changes []*atomstore.Change
	for _, t := range j.targets {
		if t.change != nil {
			changes, t.change = append(changes, t.change), nil
		}
	}
	return j.store.Commit(changes...)
}

// describeSources gives the sources that were never read the titles and links that Venus knew.
func (j *job) describeSources() error {
	states, err := state.ReadSources(j.store.Store)
	if state.Tolerate(err) != nil {
		return err
	}
	changed := false
	for i := range j.Sources {
		source := &j.Sources[i]
		s, feed := states.Of(source.Address), j.feeds.described[source]
		if t := j.targets[source]; t != nil && feed.Title.HTML == "" {
			feed = t.feed
		}
		if s.LastSuccess.IsZero() && s.Feed.Title.HTML == "" && (feed.Title.HTML != "" || feed.Link() != "") {
			s.Feed = feed
			states.ByAddress[source.Address], changed = &s, true
		}
	}
	if !changed {
		return nil
	}
	return state.Save(j.store, state.SourcesFile, states)
}

// maxDamaged is how many unreadable files are named one by one.
const maxDamaged = 20

func (j *job) takeNotes() {
	r := &j.report
	for s, n := range j.strays {
		r.Notes = append(r.Notes, fmt.Sprintf("%s: %s is not in the config, so its entries (%d) are not imported", j.Dir, s.label, n))
		r.waiting = append(r.waiting, s.keys[:]...)
	}
	if slices.Sort(r.Notes); len(r.Notes) > 0 {
		r.Notes[len(r.Notes)-1] += "\nhint: add the feed to the config, and run vesper import " + j.Dir
	}
	r.waiting = slices.Compact(slices.Sorted(slices.Values(r.waiting)))
	slices.Sort(j.damaged)
	r.Notes = append(r.Notes, j.damaged[:min(len(j.damaged), maxDamaged)]...)
	if more := len(j.damaged) - maxDamaged; more > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("%s: %d more files are not imported", j.Dir, more))
	}
	if len(j.damaged) > 0 {
		r.Notes[len(r.Notes)-1] += "\nhint: to keep such an entry, mend its file and run vesper import " + j.Dir
	}
	if j.planet2 {
		r.Notes = append(r.Notes, j.Dir+": Planet 2.0's cache cannot be imported, so the planet starts with the posts that its feeds list now")
	}
}

// Pending imports the Venus cache in the store's own folder, if there is one and that has not
// been done. Later calls import only the entries of sources that have joined the planet since.
func Pending(ctx context.Context, w *atomstore.Writer, o Options) (Report, error) {
	upkeep, err := state.UpkeepFile.Read(w.Store)
	if err != nil {
		return Report{}, err
	}
	done := upkeep.Venus
	j := &job{Options: o, store: w}
	var joined map[atomstore.EntryKey]bool
	if done != nil {
		if joined = joinedOf(done, o.Sources); len(joined) == 0 {
			return Report{}, nil
		}
		j.only = func(s *config.Source) bool { return joined[waitingKey(ledger.VenusFile(s.Address))] }
	}
	files, found, err := list(o.Dir)
	if err != nil || !found && done == nil {
		return Report{}, err
	}
	report, err := j.run(ctx, files)
	if err != nil {
		return report, fmt.Errorf("importing the Venus cache: %w", err)
	}
	if done != nil {
		report.Notes = nil // they have been given
	}
	waiting := slices.DeleteFunc(report.waiting, func(key atomstore.EntryKey) bool { return key == 0 })
	next := &state.Import{Waiting: waiting}
	settled := joinedOf(next, o.Sources) // or a feed that matches by name alone would be looked for on every run
	next.Waiting = slices.DeleteFunc(waiting, func(key atomstore.EntryKey) bool { return settled[key] })
	return report, state.UpkeepFile.Edit(w, func(u *state.Upkeep) { u.Venus = next })
}

// joinedOf returns the keys in Waiting that now have a source.
func joinedOf(r *state.Import, sources []config.Source) map[atomstore.EntryKey]bool {
	found := map[atomstore.EntryKey]bool{}
	for i := 0; i < len(sources) && len(r.Waiting) > 0; i++ {
		key := waitingKey(ledger.VenusFile(sources[i].Address))
		if _, ok := slices.BinarySearch(r.Waiting, key); ok {
			found[key] = true
		}
	}
	return found
}

// waitingKey hashes a file's name, which may hold a password. It is zero for no name.
func waitingKey(file string) atomstore.EntryKey {
	if file == "" {
		return 0
	}
	return atomstore.KeyOfEntry(file)
}
