package migrate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/entry/normalize"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// A target is a source of the store, as it was before the import.
type target struct {
	key    atomstore.SourceKey
	ledger *ledger.Ledger
	guard  *ledger.Guard
	// fetched has, by link, the posts that it has or had, and that did not come from Venus.
	fetched map[uint64][]match.Traits
	change  *atomstore.Change
	// feed is what its newest imported entry says of the feed.
	feed   atomstore.Feed
	newest time.Time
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
	case j.isBlacklisted(e):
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
	post := postOf(e)
	_, erased := t.guard.Find(&post)
	if erased || t.ledger.Posts[post.Key] != nil || slices.ContainsFunc(t.fetched[post.Traits.Link], func(traits match.Traits) bool {
		return match.IsCopy(new(ledger.ByLinkAndTitle(post.Link, post.Title)), &traits, 2, false) // Venus's ids, dates and filters are its own
	}) {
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

func postOf(e *atomstore.Entry) ledger.Post {
	post := ledger.OfRow(new(index.NewRow(e, nil)))
	post.Traits.Date = e.Place.Unix()
	return post
}

func (j *job) isBlacklisted(e *atomstore.Entry) bool {
	return len(j.planet.Blacklist) > 0 && j.planet.Blacklist.Has(e.ID, new(postOf(e)))
}

func (j *job) target(source *config.Source) (*target, error) {
	if t := j.targets[source]; t != nil {
		return t, nil
	}
	t := &target{key: atomstore.KeyOfSource(source.Address), fetched: map[uint64][]match.Traits{}}
	rows, err := index.Of(j.store).Rows(t.key)
	if err != nil {
		return nil, err
	}
	if t.ledger, err = ledger.Open(j.store.Store, t.key); state.Tolerate(err) != nil {
		return nil, err
	}
	// The import may bring back what has been lost.
	maps.DeleteFunc(t.ledger.Posts, func(_ atomstore.EntryKey, r *ledger.Record) bool {
		return r.Status.IsStored() || r.Status == ledger.Lost
	})
	for _, r := range t.ledger.Posts {
		t.fetched[r.Traits.Link] = append(t.fetched[r.Traits.Link], r.Traits)
	}
	for i := range rows {
		// Venus may have kept two posts of one link and title. Only a fetched one is the same post.
		if row := &rows[i]; !row.Marks.Has(atomstore.Imported) {
			t.fetched[row.Keys.Link] = append(t.fetched[row.Keys.Link], row.Traits())
		}
	}
	t.ledger.Align(rows)
	t.guard, j.targets[source] = j.planet.Erasures().Guard(t.ledger), t
	return t, nil
}

// importBlacklist adds the cache's blacklist to the store's, and deletes the posts that it names.
func (j *job) importBlacklist() (err error) {
	if j.planet, err = ledger.OpenPlanet(j.store.Store); state.Tolerate(err) != nil {
		return err
	}
	names, err := fileNames(filepath.Join(j.Dir, blacklistDir))
	if err != nil || len(names) == 0 || j.only != nil {
		return err
	}
	if j.planet.Blacklist == nil {
		j.planet.Blacklist = ledger.Blacklist{}
	}
	for _, name := range names {
		var traits match.Traits
		if e, _, err := readEntry(filepath.Join(j.Dir, blacklistDir, name)); err == nil {
			name, traits = ledger.VenusFile(e.ID), ledger.ByLinkAndTitle(sanitize.URL(e.Link(), ""), e.Headline())
		}
		j.planet.Blacklist[name] = traits
	}
	j.report.Blacklisted = len(names)

	changes := []*atomstore.Change{j.store.Change("")}
	keys, err := j.store.Sources()
	if err := cmp.Or(err, j.planet.Save(j.store.Store, changes[0])); err != nil {
		return err
	}
	for _, key := range keys {
		change := j.store.Change(key)
		if err := j.deleteBlacklisted(change, key); err != nil {
			return err
		}
		changes = append(changes, change)
	}
	return j.store.Commit(changes...)
}

func (j *job) deleteBlacklisted(change *atomstore.Change, source atomstore.SourceKey) error {
	l, err := ledger.Open(j.store.Store, source)
	if state.Tolerate(err) != nil {
		return err
	}
	deleted := false
	for e, err := range j.store.Entries(source) {
		if err == nil && j.isBlacklisted(e) {
			post := postOf(e)
			if _, err := change.Delete(post.Key); err != nil {
				return err
			}
			l.Of(post.Key).Set(ledger.Banned, post.Traits)
			deleted = true
		}
	}
	if deleted {
		err = l.Save(change)
	}
	return state.Tolerate(err)
}
