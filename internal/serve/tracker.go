package serve

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/planet/running"
	"github.com/vesper-planet/vesper/splice"
)

const (
	// lookEvery leaves most of a second to load the site, so that a change shows within one.
	lookEvery = 200 * time.Millisecond
	// retryBroken is how soon a broken config or site is tried again: the mend may be in a file
	// that is not watched.
	retryBroken = time.Second
)

// A snapshot is the planet as its files were at one moment. It is never modified.
type snapshot struct {
	// planet is the last good config and theme.
	planet *running.Live
	// stamp changes with the store and the foreign folders.
	stamp  digest.Sum
	minute time.Time
	// site is the last that could be loaded, or nil, as the static site stands when a build fails.
	site    *splice.Site
	siteErr error
}

// A tracker keeps the current snapshot. Requests only read it.
type tracker struct {
	options Options
	current atomic.Pointer[snapshot]

	mu              sync.Mutex // held for a look
	inputs, content *watch
	inputStamp      digest.Sum
	// broken is why the config and theme on disk are not the ones in use.
	broken  error
	warning warning
	retryAt time.Time
}

// newTracker reads the config and the theme, which must be sound. The site waits for the first look.
func newTracker(o Options) (*tracker, error) {
	t := &tracker{options: o, inputs: &watch{}}
	p, err := t.open(nil)
	if err != nil {
		return nil, err
	}
	t.content = contentOf(p)
	t.current.Store(&snapshot{planet: p})
	o.Loaded(p.Config)
	return t, nil
}

// run looks until ctx ends, and calls changed after each look that finds something.
func (t *tracker) run(ctx context.Context, changed func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lookEvery):
		}
		if last := t.current.Load(); t.look() != last {
			changed()
		}
	}
}

// look returns a snapshot that is no older than the call.
func (t *tracker) look() *snapshot {
	now, _ := t.lookAndFault()
	return now
}

// lookAndFault also returns why the config and theme on disk are not in use, if they are not.
func (t *tracker) lookAndFault() (now *snapshot, broken error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	start := time.Now()
	retry := start.After(t.retryAt)
	// Each stamp is taken before the reading, so that a change made meanwhile is not missed.
	if stamp := t.inputs.stamp(); stamp != t.inputStamp || t.broken != nil && retry {
		t.inputStamp, t.broken = stamp, t.reload()
		t.warning.tell(t.options.Warn, withLastGoodHint(t.broken))
		t.putOffRetry(start)
	}
	last := t.current.Load()
	if stamp := t.content.stamp(); stamp != last.stamp || !t.minute().Equal(last.minute) || last.siteErr != nil && retry {
		t.current.Store(t.load(last.planet, stamp))
		if retry {
			t.putOffRetry(start)
		}
	}
	return t.current.Load(), t.broken
}

// putOffRetry keeps the tries of a large planet that stays broken to a tenth of the time.
func (t *tracker) putOffRetry(start time.Time) {
	t.retryAt = time.Now().Add(max(retryBroken, 10*time.Since(start)))
}

// minute is in a snapshot since time moves a site too: the calendar's day, and posts that wait for their date.
func (t *tracker) minute() time.Time { return t.options.Planet.Now().Truncate(time.Minute) }

func (t *tracker) load(p *running.Live, stamp digest.Sum) *snapshot {
	s := &snapshot{planet: p, stamp: stamp, minute: t.minute()}
	if s.site, s.siteErr = p.Site(context.Background()); s.siteErr != nil {
		s.site = t.current.Load().site
	}
	return s
}

// reload puts the config and theme on disk to use, unless they fail where the last good ones do not.
func (t *tracker) reload() error {
	last := t.current.Load()
	p, err := t.open(last.planet)
	if err != nil {
		return err
	}
	content := contentOf(p)
	next := t.load(p, content.stamp())
	if err := next.check(); err != nil && last.site != nil && t.load(last.planet, 0).check() == nil {
		p.Close(last.planet)
		return err
	}
	t.content = content
	t.current.Store(next)
	last.planet.Close(p)
	t.options.Loaded(p.Config)
	return nil
}

// check tries the theme on the planet's own posts.
func (s *snapshot) check() error {
	if s.siteErr != nil {
		return s.siteErr
	}
	return s.site.Check()
}

// open reads the config and theme, and from then on watches the files that they name.
func (t *tracker) open(last *running.Live) (*running.Live, error) {
	p, err := running.OpenLive(t.options.Planet, last)
	if err != nil {
		return nil, err
	}
	if paths := inputsOf(p); !slices.Equal(paths, t.inputs.trees) {
		t.inputs = &watch{trees: paths}
	}
	t.inputs.skipped = written(p)
	if errs, _ := p.Check(); len(errs) > 0 {
		p.Close(last)
		return nil, config.Problems{{Pos: p.Config.Theme.Pos, Message: errors.Join(errs...).Error()}}
	}
	if err := checkAdminPassword(p, last); err != nil {
		p.Close(last)
		return nil, err
	}
	return p, nil
}

// checkAdminPassword refuses a config that would lock the operator out by a slip: in the name of the
// password's file, or in that of the option.
func checkAdminPassword(p, last *running.Live) error {
	password, err := p.Config.Planet.AdminPassword()
	if err != nil {
		return config.Problems{{Message: err.Error()}}
	}
	for _, w := range p.Config.Warnings {
		if password == "" && last != nil && last.Config.Planet.AdminPasswordFile != "" && strings.Contains(w.String(), "admin_password_file") {
			return config.Problems{w}
		}
	}
	return nil
}

func withLastGoodHint(err error) error {
	if err == nil {
		return nil
	}
	return errors.Join(err, errors.New("hint: the last good config and theme stay in use"))
}

// inputsOf returns what a planet is read from. The theme's folder is watched whole, for new files.
func inputsOf(p *running.Live) []string {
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

// contentOf returns a watch on the store and the foreign folders.
func contentOf(p *running.Live) *watch {
	files, trees := p.ContentFiles()
	return &watch{files: files, trees: trees, skipped: written(p)}
}

// written returns the folders that a planet writes to.
func written(p *running.Live) (folders []fs.FileInfo) {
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

func (t *tracker) close() { t.current.Load().planet.Close(nil) }

// A warning is a fault that is told once, and again only if it changes or comes back.
type warning struct{ told string }

func (w *warning) tell(warn func(string), err error) {
	if err == nil {
		w.told = ""
	} else if text := err.Error(); text != w.told {
		w.told = text
		warn(text)
	}
}
