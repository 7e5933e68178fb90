package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/entry/normalize"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/store/trace"
	"github.com/vesper-planet/vesper/sanitize"
)

// A target is a source of the store, as it was before the import.
type target struct {
	key atomstore.SourceKey
	// ids and posts are those of the entries that it has or has buried.
	ids    map[atomstore.EntryKey]bool
	posts  map[atomstore.Likeness]bool
	change *atomstore.Change
	// feed is what its newest imported entry says of the feed.
	feed   atomstore.Feed
	newest time.Time
	erased trace.Erased
}

// importFile stages one entry. The error is the store's: a file that is no use is only noted.
func (j *job) importFile(name string, rank time.Duration) error {
	file := filepath.Join(j.Dir, name)
	e, from, err := readEntry(file)
	var source *config.Source
	if err == nil {
		if source = j.feeds.match(from); source != nil && j.only != nil && !j.only(source) {
			return nil
		}
	}
	if source != nil {
		e.Place = place(e, j.Now, rank)
		e.Source.Feed = withoutSecrets(e.Source.Feed)
		_, err = normalize.Entry(e, e.ID, normalize.Source{Address: source.Address, Name: source.Name, EmbedHosts: j.EmbedHosts})
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	switch {
	case errors.Is(err, errPlanet2):
		j.planet2 = true
	case err != nil:
		j.damaged = append(j.damaged, fmt.Sprintf("%s is not imported: %v", file, err))
	case j.blacklisted(e.ID, e.Link(), e.Headline()):
	case source == nil:
		j.strays[j.feeds.stray(from)]++
	default:
		return j.put(source, e)
	}
	return nil
}

// place returns an entry's position. Venus orders by file time, which it sets to a whole second
// that has passed. Any other time comes from copying the cache, and the entry's own date stands in.
func place(e *atomstore.Entry, now time.Time, rank time.Duration) time.Time {
	t, own := e.Place, cmp.Or(e.Updated, e.Published)
	if !own.IsZero() && (t.Nanosecond() != 0 || t.After(now)) {
		t = own
	}
	if clean.IsPlaceholder(t) {
		return time.Time{}
	}
	if t.After(now) {
		t = now
	}
	return t.Truncate(time.Second).Add(rank).UTC()
}

func (j *job) put(source *config.Source, e *atomstore.Entry) error {
	t, err := j.target(source)
	if err != nil {
		return err
	}
	if !e.Place.Before(t.newest) {
		t.feed, t.newest = e.Source.Feed, e.Place
	}
	key := atomstore.KeyOfEntry(e.ID)
	erased := t.erased.Has(trace.Post{Source: t.key, Key: key, Link: e.Link(), Title: e.Headline(), Date: e.Place})
	if erased || t.ids[key] || e.Link() != "" && t.posts[atomstore.LikenessOf("", e.Link(), e.Headline())] {
		j.report.Known++
		return nil
	}
	if t.change == nil {
		t.change = j.store.Change(t.key)
	}
	j.report.Imported++
	_, err = t.change.Put(e)
	return err
}

func (j *job) target(source *config.Source) (*target, error) {
	if t := j.targets[source]; t != nil {
		return t, nil
	}
	t := &target{key: atomstore.KeyOfSource(source.Address), ids: map[atomstore.EntryKey]bool{}, posts: map[atomstore.Likeness]bool{}}
	rows, err := j.store.Index(t.key)
	if err != nil {
		return nil, err
	}
	for i := range rows {
		row := &rows[i]
		// Venus may have kept two posts of one link and title. Only a fetched one is the same post.
		if t.ids[row.Key] = true; !row.Marks.Has(atomstore.Imported) {
			t.posts[atomstore.LikenessOf("", row.Link(), row.Headline())] = true
		}
	}
	ledger, err := state.ReadLedger(j.store.Store, t.key)
	if state.Tolerate(err) != nil {
		return nil, err
	}
	for key := range ledger.Tombstones {
		t.ids[key] = true
	}
	if t.erased, err = trace.ReadErased(j.store.Store); err != nil {
		return nil, err
	}
	j.targets[source] = t
	return t, nil
}

// importBlacklist adds the cache's blacklist to the store's, and deletes the posts that it names.
func (j *job) importBlacklist() error {
	stored, err := state.Read[state.Blacklist](j.store.Store, state.BlacklistFile)
	if state.Tolerate(err) != nil {
		return err
	}
	names, err := fileNames(filepath.Join(j.Dir, blacklistDir))
	if j.blacklisted = stored.Matcher(); err != nil || len(names) == 0 || j.only != nil {
		return err
	}
	if *stored == nil {
		*stored = state.Blacklist{}
	}
	for _, name := range names {
		var stone state.Tombstone
		if e, _, err := readEntry(filepath.Join(j.Dir, blacklistDir, name)); err == nil {
			name, stone = state.VenusFile(e.ID), state.Tombstone{Link: sanitize.URL(e.Link(), ""), Title: e.Headline()}
		}
		(*stored)[name] = stone
	}
	j.blacklisted, j.report.Blacklisted = stored.Matcher(), len(names)

	changes := []*atomstore.Change{j.store.Change("")}
	if err := state.Write(changes[0], state.BlacklistFile, stored); err != nil {
		return err
	}
	keys, err := j.store.Sources()
	if err != nil {
		return err
	}
	for _, key := range keys {
		change := j.store.Change(key)
		for e, err := range j.store.Entries(key) {
			if err == nil && j.blacklisted(e.ID, e.Link(), e.Headline()) {
				if _, err := change.Delete(atomstore.KeyOfEntry(e.ID)); err != nil {
					return err
				}
			}
		}
		changes = append(changes, change)
	}
	return j.store.Commit(changes...)
}
