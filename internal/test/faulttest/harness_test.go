// Package faulttest holds the tests behind docs/faults.md. They run whole planets, break
// something, and check that the next run leaves the same store and site as an undisturbed one.
package faulttest

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/internal/store/disk"
	"github.com/vesper-planet/vesper/internal/test/testenv"
)

var thorough = flag.Bool("thorough", false, "kill 100 runs of each kind, and try faults at every step instead of a seeded sample")

func TestMain(m *testing.M) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(testenv.Scaled(6)), "rapid.steps": "12", "rapid.nofailfile": "true"}
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil { // the command line is parsed later, and wins
			panic(err)
		}
	}
	m.Run()
}

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// A web serves documents on loopback, with ETags. An empty document is a server error.
type web struct {
	URL string

	mu     sync.Mutex
	docs   map[string]string
	faults map[string]http.HandlerFunc // these answer in place of the documents
}

func newWeb(t testing.TB) *web {
	w := &web{docs: map[string]string{}, faults: map[string]http.HandlerFunc{}}
	server := httptest.NewServer(w)
	t.Cleanup(server.Close)
	w.URL = server.URL
	return w
}

func (w *web) set(path, doc string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.docs[path] = doc
}

func (w *web) setFault(path string, fault http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults[path] = fault
}

func (w *web) ServeHTTP(out http.ResponseWriter, r *http.Request) {
	w.mu.Lock()
	doc, fault := w.docs[r.URL.Path], w.faults[r.URL.Path]
	w.mu.Unlock()
	switch {
	case fault != nil:
		fault(out, r)
	case doc == "":
		out.WriteHeader(http.StatusInternalServerError)
	default:
		out.Header().Set("Etag", fmt.Sprintf(`"%.8x"`, sha256.Sum256([]byte(doc))))
		http.ServeContent(out, r, "", time.Time{}, strings.NewReader(doc))
	}
}

// A tree is a folder's content, by path. A folder's path ends in a slash.
type tree map[string]string

func readTree(t tester, dir string) tree {
	t.Helper()
	files := tree{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case d.IsDir():
			files[name+"/"] = ""
		case name != "cache/state/lock": // it holds nothing, and Windows refuses to read it while it is locked
			data, err := os.ReadFile(filepath.Join(dir, name))
			files[name] = string(data)
			return err
		}
		return nil
	}))
	return files
}

// write adds the files to a folder.
func (files tree) write(t tester, dir string) {
	t.Helper()
	for name, data := range files {
		check(t, os.MkdirAll(filepath.Dir(dir+"/"+name), 0o777))
		if !strings.HasSuffix(name, "/") {
			check(t, os.WriteFile(filepath.Join(dir, name), []byte(data), 0o666))
		}
	}
}

// restore makes the working folder hold these files and no others.
func (files tree) restore(t tester) {
	t.Helper()
	missing := maps.Clone(files)
	for name, data := range readTree(t, ".") {
		if want, ok := files[name]; ok && want == data {
			delete(missing, name)
		} else {
			check(t, os.RemoveAll(strings.TrimSuffix(name, "/")))
		}
	}
	missing.write(t, ".")
}

// without returns the tree less the paths that start with one of the prefixes.
func (files tree) without(prefixes ...string) tree {
	rest := maps.Clone(files)
	maps.DeleteFunc(rest, func(name, _ string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
	return rest
}

func (files tree) equal(other tree) bool { return maps.Equal(files, other) }

// diff names the paths that differ and shows the first difference, or returns "".
func (files tree) diff(want tree) string {
	var lines []string
	detail := ""
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if got, ok := files[name]; !ok {
			lines = append(lines, "missing: "+name)
		} else if got != want[name] {
			if lines = append(lines, "differs: "+name); detail == "" {
				detail = fmt.Sprintf("\n%s (-want +got):\n%.1500s", name, cmp.Diff(want[name], got))
			}
		}
	}
	for name := range files {
		if _, ok := want[name]; !ok {
			lines = append(lines, "extra: "+name)
		}
	}
	return strings.Join(lines, "\n") + detail
}

var both = running.Steps{Spider: true, Splice: true}

// run runs the planet in the working folder, in this process.
func run(now time.Time, steps running.Steps, configs ...string) (running.Report, error) {
	p, err := planet.Open(planet.Options{Configs: configs, Now: func() time.Time { return now }})
	if err != nil {
		return running.Report{}, err
	}
	defer p.Close()
	return running.Run(context.Background(), p, steps)
}

// open opens the planet in the working folder. It has connected to nobody, so it needs no closing.
func open(t tester, now time.Time) *planet.Planet {
	t.Helper()
	p, err := planet.Open(planet.Options{Now: func() time.Time { return now }})
	check(t, err)
	return p
}

func isFlush(op disk.Op) bool { return op.Kind == disk.Flush || op.Kind == disk.FlushAll }

// unflushed takes every step but the flushes, which only a real power cut could miss.
func unflushed(op disk.Op, step func() error) error {
	if isFlush(op) {
		return nil
	}
	return step()
}

// workIn gives the test an empty working folder, and spares it the waits for the disk.
func workIn(t testing.TB) {
	t.Chdir(t.TempDir())
	t.Cleanup(disk.Intercept(unflushed))
}
