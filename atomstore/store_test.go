package atomstore_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/index"
)

var blog = atomstore.KeyOfSource("https://blog.example.org/feed.xml")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// post returns an entry of a day in June, or for day 0 an undated one.
func post(id string, day int) *atomstore.Entry {
	e := &atomstore.Entry{ID: id, Title: atomstore.Text{HTML: id}}
	if day > 0 {
		e.Place = time.Date(2025, 6, day, 0, 0, 0, 0, time.UTC)
	}
	return e
}

func newStore(t *testing.T) (*atomstore.Store, *atomstore.Writer, string) {
	dir := filepath.Join(t.TempDir(), "cache")
	store, err := atomstore.Open(dir)
	must(t, err)
	w, err := store.Lock()
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return store, w, dir
}

func stage(t *testing.T, w *atomstore.Writer, entries ...*atomstore.Entry) *atomstore.Change {
	t.Helper()
	change := w.Change(blog)
	for _, e := range entries {
		_, err := change.Put(e)
		must(t, err)
	}
	return change
}

func entriesOf(t *testing.T, store *atomstore.Store, source atomstore.SourceKey) (entries []*atomstore.Entry) {
	t.Helper()
	for e, err := range store.Entries(source) {
		must(t, err)
		entries = append(entries, e)
	}
	return entries
}

func wantIDs(t *testing.T, store *atomstore.Store, want ...string) {
	t.Helper()
	var got []string
	for _, e := range entriesOf(t, store, blog) {
		got = append(got, e.ID)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the entries are %q, want %q", got, want)
	}
}

func TestChangesShowWhenCommitted(t *testing.T) {
	store, w, _ := newStore(t)
	change := stage(t, w, post("undated", 0), post("old", 1), post("new", 2))
	wantIDs(t, store)
	must(t, w.Commit(change))
	wantIDs(t, store, "new", "old", "undated")

	change = w.Change(blog)
	if changed, err := change.Put(post("new", 2)); changed || err != nil {
		t.Errorf("putting the same entry gives %v, %v", changed, err)
	}
	for id, want := range map[string]bool{"old": true, "unknown": false} {
		if found, err := change.Delete(atomstore.KeyOfEntry(id)); found != want || err != nil {
			t.Errorf("deleting %s gives %v, %v", id, found, err)
		}
	}
	must(t, w.Commit(change))
	wantIDs(t, store, "new", "undated")

	change = w.Change(blog)
	change.Drop()
	must(t, w.Commit(change))
	if sources, err := store.Sources(); len(sources) > 0 || err != nil {
		t.Errorf("after Drop the sources are %v, %v", sources, err)
	}
}

func TestOneWriterAtATime(t *testing.T) {
	store, w, _ := newStore(t)
	change := stage(t, w, post("kept", 1))
	if _, err := store.Lock(); !errors.Is(err, atomstore.ErrLocked) {
		t.Fatalf("a second Lock gives %v", err)
	}
	must(t, w.Commit(change)) // the refused writer has left the stage alone
	stage(t, w, post("never committed", 2))
	must(t, w.Close())
	next, err := store.Lock()
	must(t, err)
	must(t, next.Close())
	wantIDs(t, store, "kept")
}

func TestClosedWriterLeavesTheNextAlone(t *testing.T) {
	store, old, _ := newStore(t)
	must(t, old.Close())
	w, err := store.Lock()
	must(t, err)
	change := stage(t, w, post("kept", 1))
	if _, err := old.Change(atomstore.KeyOfSource("late")).Put(post("late", 2)); err == nil {
		t.Error("a closed writer took an entry")
	}
	if old.Commit() == nil {
		t.Error("a closed writer committed")
	}
	must(t, old.Close())
	if _, err := change.Put(post("", 3)); err == nil {
		t.Error("an entry without an ID was taken")
	}
	must(t, w.Commit(change))
	must(t, w.Close())
	wantIDs(t, store, "kept")
}

func TestUnknownFormatIsRefusedUntouched(t *testing.T) {
	for version, want := range map[string]string{"3\n": "upgrade vesper", "": "not a format version", "0": "not a format version"} {
		dir := t.TempDir()
		early, err := atomstore.Open(dir)
		must(t, err)
		must(t, os.MkdirAll(filepath.Join(dir, "state", "stage"), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, "state", "format"), []byte(version), 0o666))
		_, openErr := atomstore.Open(dir)
		_, lockErr := early.Lock() // another version has been there since Open
		for _, err := range []error{openErr, lockErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("format %q gives %v, want %q", version, err, want)
			}
		}
		top, err := os.ReadDir(dir)
		must(t, err)
		if _, err := os.Stat(filepath.Join(dir, "state", "stage")); err != nil || len(top) != 1 {
			t.Errorf("format %q: the store now holds %v, and of the stage: %v", version, top, err)
		}
	}
}

func TestStaleIndex(t *testing.T) {
	store, w, dir := newStore(t)
	indexFile := filepath.Join(dir, "index", string(blog))
	must(t, w.Commit(stage(t, w, post("edited", 2))))
	stale, err := os.ReadFile(indexFile)
	must(t, err)
	must(t, w.Commit(stage(t, w, post("edited", 1), post("new", 3))))
	must(t, os.WriteFile(indexFile, stale, 0o666))

	faults, err := index.Verify(store, blog)
	if must(t, err); len(faults) != 1 || !strings.Contains(faults[0].Error(), "the index does not match") {
		t.Errorf("the faults are %v, want the index blamed and no entry", faults)
	}
	_, err = index.Of(w).Rows(blog)
	must(t, err)
	wantIDs(t, store, "new", "edited")
}

func TestReadersNeverSeeHalfAFile(t *testing.T) {
	store, w, _ := newStore(t)
	e := post("long", 1)
	version := func(letter string) *atomstore.Change {
		e.Content.HTML = strings.Repeat(letter, 100_000)
		return stage(t, w, e)
	}
	must(t, w.Commit(version("a")))
	stop, result := make(chan bool), make(chan error, 1)
	go func() {
		for {
			_, err := store.Read(blog, atomstore.KeyOfEntry("long"))
			select {
			case <-stop:
			default:
				if err == nil {
					continue
				}
			}
			result <- err
			return
		}
	}()
	for _, letter := range []string{"b", "c", "d", "e"} {
		must(t, w.Commit(version(letter)))
	}
	close(stop)
	must(t, <-result)
}

func TestEditAfterSealIsAnError(t *testing.T) {
	store, w, _ := newStore(t)
	change := stage(t, w, post("first", 1))
	must(t, index.Seal(change))
	if _, err := change.Put(post("late", 2)); err == nil {
		t.Error("Put after Seal succeeded")
	}
	if _, err := change.Delete(atomstore.KeyOfEntry("first")); err == nil {
		t.Error("Delete after Seal succeeded")
	}
	if _, _, err := index.Repair(change); err == nil {
		t.Error("Repair after Seal succeeded")
	}
	must(t, w.Commit(change))
	wantIDs(t, store, "first")

	sealed, edited := w.Change(blog), stage(t, w, post("second", 2))
	must(t, index.Seal(sealed))
	for _, change := range []*atomstore.Change{sealed, edited} {
		if change.Drop(); w.Commit(change) == nil {
			t.Error("a misplaced Drop was committed")
		}
	}
	dropped := w.Change(blog)
	dropped.Drop()
	if _, err := dropped.Put(post("late", 2)); err == nil {
		t.Error("Put after Drop succeeded")
	}
	wantIDs(t, store, "first")
}

func TestReaderDoesNotTrustStaleIndex(t *testing.T) {
	store, w, dir := newStore(t)
	must(t, w.Commit(stage(t, w, post("a", 2), post("b", 3))))
	backUp := func(names ...string) (restore func()) {
		files := map[string][]byte{}
		for _, name := range names {
			data, err := os.ReadFile(filepath.Join(dir, name))
			must(t, err)
			files[name] = data
		}
		return func() {
			for name, data := range files {
				must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
			}
		}
	}
	indexAlone, indexAndSums := backUp("index/"+string(blog)), backUp("index/"+string(blog), "state/sums")
	wantIDs(t, store, "b", "a")

	must(t, w.Commit(stage(t, w, post("b", 1))))
	indexAlone()
	wantIDs(t, store, "a", "b")

	must(t, w.Commit(stage(t, w, post("c", 4))))
	indexAndSums()
	wantIDs(t, store, "c", "a", "b")
}
