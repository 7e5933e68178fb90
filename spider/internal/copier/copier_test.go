package copier

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/internal/transport/fetch"
)

const gif = "GIF89a\x03\x00\x02\x00\x00\x00\x00"

// A rig is a store with one source, and the server of its feed and pictures.
type rig struct {
	*testing.T
	*httptest.Server
	dir     string
	w       *atomstore.Writer
	source  Source
	private string // the one loopback server that counts as private
	now     time.Time
	// beforeCommit, if set, is called whenever the copier is about to write.
	beforeCommit func()

	mu   sync.Mutex
	hits map[string]int
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t, dir: t.TempDir(), hits: map[string]int{}, now: time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC)}
	r.Server = r.newServer()
	store, err := atomstore.Open(r.dir)
	r.must(err)
	r.w, err = store.Lock()
	r.must(err)
	t.Cleanup(func() { r.must(r.w.Close()) })
	r.source = Source{Key: atomstore.KeyOfSource(r.URL), From: r.URL}
	return r
}

func (r *rig) newServer() *httptest.Server {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) {
		kind, _, _ := strings.Cut(q.URL.Path[1:], "/")
		r.mu.Lock()
		r.hits[kind]++
		hits := r.hits[kind]
		r.mu.Unlock()
		switch w.Header().Set("Content-Type", "image/gif"); {
		case kind == "gone", kind == "late" && hits == 1:
			w.WriteHeader(http.StatusNotFound)
		case kind == "wall" && hits == 1:
			w.WriteHeader(http.StatusAccepted)
			fmt.Fprint(w, "<!DOCTYPE html><html><title>One moment</title><svg></svg>")
		case kind == "busy":
			w.Header().Set("Retry-After", "36000")
			w.WriteHeader(http.StatusTooManyRequests)
		case kind == "silent":
			<-q.Context().Done()
		case kind == "drawing":
			fmt.Fprint(w, `<svg xmlns="http://www.w3.org/2000/svg"/>`)
		case kind == "large":
			fmt.Fprint(w, gif, strings.Repeat(" ", maxSize))
		case kind == "redirect":
			http.Redirect(w, q, "http://"+r.private+"/inside", http.StatusFound)
		case kind == "same":
			fmt.Fprint(w, gif)
		default:
			fmt.Fprint(w, gif, q.URL.Path)
		}
	}))
	r.Cleanup(s.Close)
	return s
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// put stores a post with pictures at paths of the server, or at whole addresses.
func (r *rig) put(id string, paths ...string) {
	e := &atomstore.Entry{ID: id}
	for _, path := range paths {
		if !strings.HasPrefix(path, "http") {
			path = r.URL + "/" + path
		}
		e.Content.HTML += `<img src="` + path + `">`
	}
	change := r.w.Change(r.source.Key)
	_, err := change.Put(e)
	r.must(err)
	r.must(r.w.Commit(change))
}

func (r *rig) remove(id string) {
	change := r.w.Change(r.source.Key)
	_, err := change.Delete(atomstore.KeyOfEntry(id))
	r.must(err)
	r.must(r.w.Commit(change))
}

func (r *rig) files() []string {
	files, err := filepath.Glob(filepath.Join(r.dir, "state", "pictures", "*"))
	r.must(err)
	return slices.DeleteFunc(files, func(file string) bool { return filepath.Base(file) == "record.json" })
}

// run lets time pass, copies, and checks the number of copies and the requests so far.
func (r *rig) run(wait time.Duration, wantFiles int, wantHits string) (commits int) {
	r.Helper()
	r.now = r.now.Add(wait)
	client := fetch.New(fetch.Options{Now: func() time.Time { return r.now }, Private: func(a netip.AddrPort) bool { return a.String() == r.private }})
	defer client.Close()
	c := &Copier{Store: r.w.Store, HTTP: client, Logger: slog.New(slog.DiscardHandler), Now: r.now, Locked: func(write func(*atomstore.Writer) error) error {
		if commits++; r.beforeCommit != nil {
			r.beforeCommit()
		}
		return write(r.w)
	}}
	_, err := c.Run(r.Context(), []Source{r.source})
	r.must(err)
	r.mu.Lock()
	defer r.mu.Unlock()
	if files, hits := len(r.files()), fmt.Sprint(r.hits); files != wantFiles || wantHits != "" && hits != "map["+wantHits+"]" {
		r.Errorf("got %d copies after %s, want %d after %s", files, hits, wantFiles, wantHits)
	}
	return commits
}

func series(kind string, n int) (paths []string) {
	for i := range n {
		paths = append(paths, fmt.Sprint(kind, "/", i))
	}
	return paths
}

func TestFetchedOnceAndStoredOnce(t *testing.T) {
	r := newRig(t)
	r.put("1", "a", "same/1", "a")
	r.put("2", "a", "same/2")
	r.run(0, 2, "a:1 same:2")
	if r.run(30*24*time.Hour, 2, "a:1 same:2") != 0 {
		t.Error("a run with nothing new has written")
	}
	r.put("3", "a", "b")
	r.run(0, 3, "a:1 b:1 same:2")

	r.put("1", "b")
	r.remove("3")
	r.run(0, 3, "a:1 b:1 same:2")
	r.remove("2")
	r.must(copies.Sweep(r.w))
	if files := r.files(); len(files) != 1 {
		t.Fatalf("the sweep has left %q", files)
	}

	r.must(os.Remove(r.files()[0]))
	r.run(0, 1, "a:1 b:2 same:2")
}

func TestWhatIsNotCopied(t *testing.T) {
	r := newRig(t)
	inside := r.newServer()
	r.private = inside.Listener.Addr().String()
	r.put("1", "drawing", "large", "redirect", inside.URL+"/inside")
	r.put("2", series("many", maxPerPost+5)...)
	r.run(0, maxPerPost, "drawing:1 large:1 many:500 redirect:1")
	r.put("3")
	r.run(longestWait, maxPerPost, "drawing:1 large:1 many:500 redirect:1")
}

func TestFailuresAreTriedAgain(t *testing.T) {
	r := newRig(t)
	r.put("1", "late", "gone")
	r.run(0, 0, "gone:1 late:1")
	r.run(time.Minute, 0, "gone:1 late:1")
	for i, wait := range waits {
		r.run(wait, 1, fmt.Sprintf("gone:%d late:2", i+2))
	}
	r.run(10*longestWait, 1, "gone:5 late:2")
}

func TestBotWallPasses(t *testing.T) {
	r := newRig(t)
	r.put("1", "wall")
	r.run(0, 0, "wall:1")
	r.run(waits[0], 1, "wall:2")
}

func TestTroubledHostsAreLeftAlone(t *testing.T) {
	for kind, most := range map[string]int{"busy": perHost, "silent": 2 * perHost} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t)
			if kind == "silent" {
				r.source.Timeout = 50 * time.Millisecond
			}
			r.put("1", series(kind, 30)...)
			r.run(0, 0, "")
			if r.run(time.Minute, 0, "") != 0 {
				t.Error("the next run has tried again")
			}
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.hits[kind] > most {
				t.Errorf("the host got %d requests", r.hits[kind])
			}
		})
	}
}

// A host that gives out a few pictures at a time must not use up the tries of the others.
func TestRefusalsAreNoFailures(t *testing.T) {
	for kind, wantFinal := range map[string]bool{"busy": false, "silent": true} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t)
			if kind == "silent" {
				r.source.Timeout = 20 * time.Millisecond
			}
			r.put("1", series(kind, 30)...)
			for range len(waits) + 1 {
				r.run(longestWait, 0, "")
			}
			record, err := copies.Read(r.w.Store)
			r.must(err)
			pictures := record.Posts[copies.IDOf(r.source.Key, atomstore.KeyOfEntry("1"))].Pictures
			if len(pictures) != 30 || slices.ContainsFunc(pictures, func(p copies.Picture) bool { return p.RetryAt.IsZero() != wantFinal }) {
				t.Errorf("given up should be %v for each of 30: %+v", wantFinal, pictures)
			}
		})
	}
}

func TestPostThatGoesMeanwhileLeavesNoCopy(t *testing.T) {
	r := newRig(t)
	r.put("1", "a")
	r.put("2", "b")
	r.beforeCommit = func() { r.remove("1") }
	r.run(0, 1, "a:1 b:1")
}
