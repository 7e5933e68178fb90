package serve

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/splice"
)

// A view is the planet as its files were at one moment.
type view struct {
	planet *planet.Live
	// stamp changes with the store and the foreign folders.
	stamp  digest.Sum
	minute time.Time
	site   func() (*splice.Site, error)
}

// A tracker knows the current view. It reads the config again when an input changes, and keeps
// the last good reading in use while an edit is broken.
type tracker struct {
	options Options
	checks  atomic.Uint64 // how many have begun

	mu      sync.Mutex
	view    *view
	current *planet.Live
	// proven is the last reading that has built the site. It may be nil, or current.
	proven          *planet.Live
	retired         []*planet.Live
	inputs, content watch
	inputStamp      digest.Sum
	retry           time.Time // when to read a config that did not load, or zero
	broken          complaint

	loading  sync.Mutex
	lastSite *splice.Site
}

// retryBroken is how often a broken config is tried: the mend may be in a file that is not watched.
const retryBroken = time.Second

func newTracker(o Options) (*tracker, error) {
	t := &tracker{options: o}
	if err := t.load(); err != nil {
		return nil, err
	}
	return t, nil
}

// now returns a view that is no older than the call. Callers that arrive during one check share the next.
func (t *tracker) now() *view { return t.since(t.checks.Load()) }

// since returns the view of a check that began after so many had.
func (t *tracker) since(begun uint64) *view {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.checks.Load() == begun {
		t.checks.Add(1)
		t.check()
	}
	return t.view
}

func (t *tracker) check() {
	if stamp := t.inputs.stamp(); stamp != t.inputStamp || !t.retry.IsZero() && time.Now().After(t.retry) {
		// Taken before the reading, so that an edit made meanwhile is not missed.
		t.inputStamp = stamp
		t.complain(t.load())
	}
	t.look()
}

func (t *tracker) look() {
	// Time moves a site too: the calendar's day, and posts that wait for their date.
	p, stamp, minute := t.current, t.content.stamp(), t.options.Planet.Now().Truncate(time.Minute)
	if v := t.view; v == nil || v.planet != p || v.stamp != stamp || !v.minute.Equal(minute) {
		t.view = &view{p, stamp, minute, sync.OnceValues(func() (*splice.Site, error) { return t.loadSite(p) })}
	}
}

// loadSite falls back on the last site, as the static one stands when a build fails.
// The build reports the cause.
func (t *tracker) loadSite(p *planet.Live) (*splice.Site, error) {
	t.loading.Lock()
	defer t.loading.Unlock()
	site, err := p.Site(context.Background())
	if err == nil {
		t.lastSite = site
	} else if t.lastSite == nil {
		return nil, err
	}
	return t.lastSite, nil
}

func (t *tracker) complain(err error) {
	if err != nil {
		err = errors.Join(err, errors.New("hint: the last good config and theme stay in use"))
	}
	t.broken.tell(t.options.Warn, err)
}

// load reads the config and theme, and puts them to use if they are sound.
func (t *tracker) load() error {
	p, err := planet.OpenLive(t.options.Planet, t.current)
	if err != nil {
		t.retry = time.Now().Add(retryBroken)
		return err
	}
	t.retry, t.inputs.trees, t.inputs.skipped = time.Time{}, inputsOf(p), written(p)
	if errs, _ := p.Check(); len(errs) > 0 {
		t.retired, t.retry = append(t.retired, p), time.Now().Add(retryBroken)
		return config.Problems{{Pos: p.Config.Theme.Pos, Message: errors.Join(errs...).Error()}}
	}
	t.use(p)
	return nil
}

// inputsOf returns what a planet is read from. The theme's folder is watched whole, for new files.
func inputsOf(p *planet.Live) []string {
	paths := p.InputFiles()
	if dir := p.Config.Theme.Dir; dir != "" {
		paths = append(slices.DeleteFunc(paths, func(path string) bool {
			rel, err := filepath.Rel(dir, path)
			return err == nil && filepath.IsLocal(rel)
		}), dir)
	}
	if file := p.Config.Planet.XMPPPasswordFile; file != "" {
		paths = append(paths, file)
	}
	return paths
}

// written returns the folders that a planet writes to.
func written(p *planet.Live) (folders []fs.FileInfo) {
	for _, dir := range []string{p.Config.Planet.OutputDir, p.Config.Planet.CacheDirectory} {
		if os.MkdirAll(dir, 0o777) != nil {
			continue // the build reports it
		}
		if info, err := os.Stat(dir); err == nil {
			folders = append(folders, info)
		}
	}
	return folders
}

func (t *tracker) use(p *planet.Live) {
	if t.current != nil && t.current != t.proven {
		t.retired = append(t.retired, t.current)
	}
	t.current, t.content.skipped = p, written(p)
	t.content.files, t.content.trees = p.ContentFiles()
	t.options.Loaded(p.Config)
}

// prove records that a reading has built the site.
func (t *tracker) prove(p *planet.Live) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if p == t.current && p != t.proven {
		if t.proven != nil {
			t.retired = append(t.retired, t.proven)
		}
		t.proven = p
	}
}

// fallBack deals with a reading that passed its check and failed on real posts. If the proven
// reading can do the same work, the edit is to blame, and is put aside.
func (t *tracker) fallBack(p *planet.Live, cause error, work func(*planet.Live) error) bool {
	t.mu.Lock()
	proven := t.proven
	t.mu.Unlock()
	if proven == nil || proven == p || work(proven) != nil {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current == p && t.proven == proven {
		t.use(proven)
		t.look()
		t.complain(cause)
	}
	return true
}

// sweep closes the readings that were replaced. The loop calls it while it uses none.
func (t *tracker) sweep() {
	t.mu.Lock()
	retired, current, proven := t.retired, t.current, t.proven
	t.retired = nil
	t.mu.Unlock()
	for _, p := range retired {
		p.Close(current, proven)
	}
}

func (t *tracker) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, p := range slices.Compact(append(t.retired, t.current, t.proven)) {
		if p != nil {
			p.Close()
		}
	}
}

// A complaint is a fault that is told once, and again only if it changes or comes back.
type complaint struct{ told string }

func (c *complaint) tell(warn func(string), err error) {
	if err == nil {
		c.told = ""
	} else if text := err.Error(); text != c.told {
		c.told = text
		warn(text)
	}
}
