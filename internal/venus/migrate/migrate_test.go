package migrate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/store/disk"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

var (
	now        = time.Date(2025, 6, 15, 12, 0, 0, 0, time.UTC)
	namespaces = fmt.Sprintf(`xmlns=%q xmlns:planet=%q`, xmlns.Atom, xmlns.Planet)
)

func write(t testing.TB, dir, name, text string) {
	t.Helper()
	file, written := filepath.Join(dir, name), now.Add(-time.Hour)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666), os.Chtimes(file, written, written)); err != nil {
		t.Fatal(err)
	}
}

func entry(id, source string) string {
	return fmt.Sprintf(`<entry %s><id>%s</id><title>%[2]s</title><source>%s</source></entry>`, namespaces, id, source)
}

func self(href string) string { return `<link rel="self" href="` + href + `"/>` }

// pending does a run's import, and returns the ids that each source then has, newest first.
func pending(t testing.TB, dir string, sources ...config.Source) (map[string]string, Report, error) {
	t.Helper()
	store, err := atomstore.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	w, err := store.Lock()
	if err != nil {
		return nil, Report{}, err
	}
	defer w.Close()
	if err := SeedLists(w, dir, sources); err != nil {
		return nil, Report{}, err
	}
	report, err := Pending(t.Context(), w, Options{Dir: dir, Sources: sources, Now: now})
	ids := map[string]string{}
	for _, s := range sources {
		for e, err := range store.Entries(atomstore.KeyOfSource(s.Address)) {
			if err != nil {
				return nil, report, err
			}
			ids[s.Address] = strings.TrimSpace(ids[s.Address] + " " + e.ID)
		}
	}
	return ids, report, err
}

func TestEntriesFindTheirSource(t *testing.T) {
	const news, art, moved = "https://a.example/news", "https://a.example/art", "https://new.example/feed"
	dir := t.TempDir()
	blog, former := "<id>a</id>", "<id>old</id><planet:name>Mo</planet:name>"
	for name, feed := range map[string]string{
		"a.example,news": blog + self("https://cdn.example/news"), "a.example,art": blog + self(art),
		"new.example,feed": "<id>new</id>", "old.example,feed": former,
	} {
		write(t, dir, "sources/"+name, "<feed "+namespaces+">"+feed+"</feed>")
	}
	for id, source := range map[string]string{
		"1-news":     blog + self("https://cdn.example/news"),
		"2-art":      blog + self("http://www.a.example/art/"),
		"3-relayed":  "<id>a</id><planet:id>new</planet:id>" + self(art),
		"4-former":   former,
		"5-by-name":  "<planet:name>Mo</planet:name>",
		"6-password": self("https://jo:hunter2@b.example/feed"),
	} {
		write(t, dir, id, entry(id, source))
	}
	sources := []config.Source{{Address: news}, {Address: art}, {Address: moved, Name: "Mo"}}
	ids, report, err := pending(t, dir, sources...)
	if err != nil || ids[news] != "1-news" || ids[art] != "2-art" || ids[moved] != "5-by-name 3-relayed" {
		t.Errorf("got %q, %v", ids, err)
	}
	if notes := strings.Join(report.Notes, "\n"); len(report.Notes) != 2 || !strings.Contains(notes, "old (Mo)") || strings.Contains(notes, "hunter2") {
		t.Errorf("notes:\n%s", notes)
	}

	// A finished import does not look at the cache again, until a feed that it left out is added.
	write(t, dir, "7-late", entry("7-late", self(art)))
	if ids, report, err = pending(t, dir, sources...); err != nil || ids[art] != "2-art" || len(report.Notes) > 0 {
		t.Errorf("second run: %q, %+v, %v", ids, report, err)
	}
	const old = "http://old.example/feed"
	if ids, _, err = pending(t, dir, append(sources, config.Source{Address: old})...); err != nil || ids[old] != "4-former" || ids[art] != "2-art" {
		t.Errorf("with the former blog: %q, %v", ids, err)
	}
}

func TestKeyInAnAddressIsNotStored(t *testing.T) {
	const url = "https://jo:hunter2@a.example/feed?token=hunter2hunter2"
	dir, source := t.TempDir(), config.Source{Address: address.Public(url), URL: url}
	write(t, dir, "post", entry("post", "<id>"+url+"</id><title>A</title>"+self(url)))
	if ids, _, err := pending(t, dir, source); err != nil || ids[source.Address] != "post" {
		t.Fatalf("got %q, %v", ids, err)
	}
	entries, _ := filepath.Glob(filepath.Join(dir, "entries", "*", "*"))
	for _, file := range append(entries, filepath.Join(dir, "state", state.SourcesFile)) {
		if data, err := os.ReadFile(file); err != nil || strings.Contains(string(data), "hunter2") {
			t.Errorf("%s: %v\n%s", file, err, data)
		}
	}
}

func TestInterruptedImportGoesOn(t *testing.T) {
	source := config.Source{Address: "https://a.example/feed"}
	for failAt, done := int64(1), false; !done; failAt++ {
		dir := t.TempDir()
		for _, id := range []string{"a", "b", "c"} {
			write(t, dir, id, entry(id, self(source.Address)))
		}
		write(t, dir, "blacklist/b", "")
		var steps atomic.Int64
		restore := disk.Intercept(func(op disk.Op, run func() error) error {
			if steps.Add(1) >= failAt {
				return errors.New("power cut")
			}
			if op.Kind == disk.Flush || op.Kind == disk.FlushAll {
				return nil
			}
			return run()
		})
		_, _, err := pending(t, dir, source)
		done = err == nil
		restore()
		if ids, _, err := pending(t, dir, source); err != nil || ids[source.Address] != "c a" {
			t.Fatalf("after a failure at step %d: %q, %v", failAt, ids, err)
		}
	}
}

func TestOtherFilesInTheCache(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "README", "This folder is not for editing.")
	if _, report, err := pending(t, dir); err != nil || len(report.Notes) > 0 {
		t.Errorf("a stray file: %q, %v", report.Notes, err)
	}
	write(t, dir, "a.example,feed", strings.Repeat("\x00", 12)+"\x61\x15\x06\x00")
	if _, report, err := pending(t, dir); err != nil || !slices.ContainsFunc(report.Notes, func(n string) bool { return strings.Contains(n, "Planet 2.0") }) {
		t.Errorf("a database: %q, %v", report.Notes, err)
	}
}

func TestSeedLists(t *testing.T) {
	dir, list := t.TempDir(), config.Source{Address: "https://a.example/list.opml", Kind: config.KindOPML}
	write(t, dir, "lists/a.example,list.opml", "["+list.Address+"]\ncontent_type = opml\n[https://b.example/feed]\nname = Bo\n")
	if _, _, err := pending(t, dir, list); err != nil {
		t.Fatal(err)
	}
	store, _ := atomstore.Open(dir)
	l, err := ledger.Open(store, atomstore.KeyOfSource(list.Address))
	if err != nil || fmt.Sprint(l.Members) != "[{https://b.example/feed map[name:Bo]}]" {
		t.Errorf("members %v, %v", l.Members, err)
	}
}
