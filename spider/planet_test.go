package spider

import (
	"context"
	"os"
	"testing"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatal(...any)
}

func must[T any](value T, err error) func(failer) T {
	return func(t failer) T {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// A testPlanet is a spider with a store, and a clock that the test moves.
type testPlanet struct {
	*Spider
	dir             string
	store           *atomstore.Store
	now             time.Time
	hostConnections int
}

func newTestPlanet(t *testing.T) *testPlanet {
	t.Helper()
	p := &testPlanet{dir: memoryDir(t), now: time.Date(2025, 6, 15, 12, 0, 0, 0, time.UTC)}
	p.store = must(atomstore.Open(p.dir))(t)
	p.restart(t)
	return p
}

// restart forgets all that is not in the store.
func (p *testPlanet) restart(t *testing.T) {
	p.Spider = New(Options{Now: func() time.Time { return p.now }, HostConnections: p.hostConnections})
	t.Cleanup(p.Close)
}

func (p *testPlanet) run(t failer, pass Pass, sources ...Source) Report {
	t.Helper()
	w := must(p.store.Lock())(t)
	defer w.Close()
	return must(p.Run(context.Background(), w, sources, pass))(t)
}

// entries returns a source's entries, newest first.
func (p *testPlanet) entries(t failer, address string) (entries []*atomstore.Entry) {
	t.Helper()
	for e, err := range p.store.Entries(atomstore.KeyOfSource(address)) {
		entries = append(entries, must(e, err)(t))
	}
	return entries
}

func (p *testPlanet) state(t failer, address string) state.Source {
	t.Helper()
	return must(state.ReadSources(p.store))(t).Of(address)
}

// memoryDir returns a temporary folder, in memory where there is one: every commit waits for the disk.
func memoryDir(t *testing.T) string {
	dir, err := os.MkdirTemp("/dev/shm", "vesper") //nolint:usetesting // t.TempDir cannot be told where.
	if err != nil {
		return t.TempDir()
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}
