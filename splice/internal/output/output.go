// Package output keeps a folder equal to a site. It renders only the routes whose digests have
// changed, writes only the files that then differ, and removes only files that it wrote.
package output

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/disk"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// stageDir, in the folder, holds new files until all have been rendered.
const stageDir = ".vesper-stage"

// An Update is the difference between a folder and a site, staged.
type Update struct {
	// Written and Removed are sorted paths.
	Written, Removed []string
	// Spared are the paths of the extra routes that gave way to someone else's files.
	Spared []string

	dir    string
	store  *atomstore.Writer
	stage  *disk.Stage
	change *disk.Change

	mu          sync.Mutex
	last, next  manifest
	differences bool // between last and next
}

// Prepare renders what has changed, and leaves the folder as it is. With force it renders
// everything. The caller closes the result.
func Prepare(ctx context.Context, store *atomstore.Writer, dir string, s *site.Site, force bool) (*Update, error) {
	last, err := readManifest(store.Store, dir)
	if err != nil {
		return nil, err
	}
	stage, err := disk.OpenStage(dir, stageDir)
	if err != nil {
		return nil, err
	}
	u := &Update{dir: dir, store: store, stage: stage, change: stage.Change(), last: last, next: make(manifest, len(s.Routes))}
	g, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range runtime.GOMAXPROCS(0) + 1 { // one more, to fill the waits for the disk
		g.Go(func() error {
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(s.Routes) {
					return nil
				}
				if err := u.refresh(s, s.Routes[i], force); err != nil {
					return err
				}
			}
			return ctx.Err()
		})
	}
	if err := g.Wait(); err != nil {
		return nil, errors.Join(err, u.Close())
	}
	u.findStale()
	slices.Sort(u.Written)
	slices.Sort(u.Removed)
	return u, nil
}

// refresh stages a route's file, unless the one in the folder is right.
func (u *Update) refresh(s *site.Site, route *site.Route, force bool) error {
	file := filepath.Join(u.dir, route.Path)
	size := int64(-1)
	if info, err := os.Stat(file); err == nil {
		size = info.Size()
	}
	last, known := u.last[route.Path]
	next, written := last, false
	if force || !known || last.size != size || last.digest != s.Digest(route, last.facts) {
		data, facts, err := s.Render(route)
		if err != nil {
			return err
		}
		next = record{digest: s.Digest(route, facts), facts: facts, size: int64(len(data))}
		if written = size != next.size || !holds(file, data); written {
			ours := known && (last.size == size || size == 0 || last == inFlight)
			if route.Extra && size >= 0 && !ours && u.spare(route.Path) {
				return nil
			}
			if err := u.change.Put(route.Path, data); err != nil {
				return err
			}
		}
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.next[route.Path], u.differences = next, u.differences || next != last
	if written {
		u.Written = append(u.Written, route.Path)
	}
	return nil
}

// spare leaves a file to its owner, and reports that, unless it shows that Vesper wrote it.
func (u *Update) spare(name string) bool {
	if old, err := os.ReadFile(filepath.Join(u.dir, name)); err == nil && site.Signed(old) {
		return false
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.Spared = append(u.Spared, name)
	return true
}

func holds(file string, data []byte) bool {
	old, err := os.ReadFile(file)
	return err == nil && bytes.Equal(old, data)
}

// findStale stages the removal of files that are no longer produced. One that someone has
// replaced with a file of their own stays.
func (u *Update) findStale() {
	for name, last := range u.last {
		if _, ok := u.next[name]; ok {
			continue
		}
		u.differences = true
		info, err := os.Lstat(filepath.Join(u.dir, name))
		if err == nil && info.Mode().IsRegular() && (info.Size() == last.size || last == inFlight) {
			u.change.Remove(name)
			u.Removed = append(u.Removed, name)
		}
	}
}

// Commit changes the folder, durably.
func (u *Update) Commit() error {
	if len(u.Written) > 0 {
		// The manifest is in the store, and cannot change in one step with the folder. If a crash
		// comes between the two, this one has the next build look at those files again.
		pending := maps.Clone(u.last)
		for _, name := range u.Written {
			pending[name] = inFlight
		}
		if err := pending.save(u.store, u.dir); err != nil {
			return err
		}
	}
	if err := u.stage.Commit(u.change); err != nil {
		return err
	}
	vacated := map[string]bool{}
	for name := range u.last {
		if _, kept := u.next[name]; !kept {
			vacated[path.Dir(name)] = true
		}
	}
	if err := disk.Prune(u.dir, slices.Sorted(maps.Keys(vacated))...); err != nil {
		return err
	}
	if !u.differences && len(u.Written) == 0 {
		return nil
	}
	return u.next.save(u.store, u.dir)
}

// Close discards what was not committed.
func (u *Update) Close() error { return u.stage.Close() }
