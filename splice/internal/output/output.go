// Package output keeps a folder equal to a site. It renders only the routes whose digests have
// changed, writes only the files that then differ, and removes only files that it wrote.
package output

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/parallel"
	"github.com/vesper-planet/vesper/internal/store/disk"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// stageDir, in the folder, holds new files until all have been rendered.
const stageDir = ".vesper-stage"

// A Folder is where a site is written.
type Folder struct {
	Dir string
	// FirstTemplate is the output of the first of template_files, if there are any.
	FirstTemplate string
	// Inputs lists the files and folders that the planet is made from, which are never written
	// to or removed. It is called only if something is to change.
	Inputs func() []string
}

// An Update is the difference between a folder and a site, staged.
type Update struct {
	// Written and Removed are sorted paths.
	Written, Removed []string
	// Spared are the paths of the extra routes that gave way to someone else's files, and
	// Blocked those of the routes that gave way to an input.
	Spared, Blocked []string

	dir    string
	store  *atomstore.Writer
	stage  *disk.Stage
	change *disk.Change
	inputs func() map[string]bool

	recordFile string
	recordText []byte
	record     func() record
	last       manifest
	// thorough says that every route is rendered, and the record checked against the folder.
	thorough bool
	vacated  []string // the folders of files that are no longer produced

	mu       sync.Mutex
	next     manifest
	rendered record
}

func newUpdate(store *atomstore.Writer, f Folder, routes []*site.Route, force bool) (u *Update, err error) {
	u = &Update{dir: f.Dir, store: store, recordFile: recordFile(f.FirstTemplate), rendered: record{}}
	u.inputs = sync.OnceValue(func() map[string]bool { return inputsIn(f.Dir, f.Inputs()) })
	u.record = sync.OnceValue(func() record { return parseRecord(u.recordText) })
	if u.stage, err = disk.OpenStage(f.Dir, stageDir); err != nil { // first, since it may finish a commit
		return nil, err
	}
	if u.recordText, err = readRecord(filepath.Join(f.Dir, u.recordFile)); err != nil {
		return nil, err
	}
	if u.last, err = readManifest(store.Store, manifestFile(f.Dir)); err != nil {
		return nil, err
	}
	u.last.unblind(u.recordFile, routes)
	u.change, u.next = u.stage.Change(), make(manifest, len(u.last))
	u.thorough = force || u.last[u.recordFile] != entryOfRecord(u.recordText, len(u.last)-1)
	return u, nil
}

// Prepare renders what has changed, and leaves the folder as it is. With force it renders
// everything. The caller closes the result.
func Prepare(ctx context.Context, store *atomstore.Writer, f Folder, s *site.Site, force bool) (*Update, error) {
	u, err := newUpdate(store, f, s.Routes, force)
	if err != nil {
		return nil, err
	}
	if u.thorough {
		u.restoreRecord(s.Routes)
	}
	if err := parallel.Each(ctx, len(s.Routes), func(i int) error { return u.refresh(s, s.Routes[i]) }); err != nil {
		return nil, errors.Join(err, u.Close())
	}
	u.findStale()
	if err := u.updateRecord(); err != nil {
		return nil, errors.Join(err, u.Close())
	}
	slices.Sort(u.Written)
	slices.Sort(u.Removed)
	return u, nil
}

// refresh stages a route's file, unless the one in the folder is right.
func (u *Update) refresh(s *site.Site, route *site.Route) error {
	size := sizeOf(u.dir, route.Path)
	if last, known := u.last[route.Path]; !u.thorough && known && last.size == size && last.digest == s.Digest(route, last.facts) {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.next[route.Path] = last
		return nil
	}
	data, facts, err := s.Render(route)
	if err != nil {
		return err
	}
	differs := size != int64(len(data)) || !holds(filepath.Join(u.dir, route.Path), data)
	switch {
	case u.isInput(route.Path): // a material may be its own copy, and is not ours to remove later
		if differs {
			u.note(&u.Blocked, route.Path)
		}
		return nil
	case differs && route.Extra && size > 0 && !u.mayReplace(route.Path):
		u.note(&u.Spared, route.Path)
		return nil
	case differs:
		if err := u.change.Put(route.Path, data); err != nil {
			return err
		}
		u.note(&u.Written, route.Path)
	}
	next, hash := entry{digest: s.Digest(route, facts), facts: facts, size: int64(len(data))}, hashOf(data)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.next[route.Path], u.rendered[route.Path] = next, hash
	return nil
}

func (u *Update) note(list *[]string, name string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	*list = append(*list, name)
}

func holds(file string, data []byte) bool {
	old, err := os.ReadFile(file)
	return err == nil && bytes.Equal(old, data)
}

// unchanged reports whether the folder has just the files that the last build left.
func (u *Update) unchanged() bool {
	return !u.thorough && len(u.rendered) == 0 && len(u.next) == len(u.last)-1
}

// findStale stages the removal of files that are no longer produced.
func (u *Update) findStale() {
	if u.unchanged() {
		return
	}
	for name := range u.last { // a build may have been killed before it pruned
		if _, current := u.next[name]; !current {
			u.vacated = append(u.vacated, path.Dir(name))
		}
	}
	for name := range u.record() {
		if _, current := u.next[name]; current {
			continue
		}
		u.vacated = append(u.vacated, path.Dir(name))
		if info, err := os.Lstat(filepath.Join(u.dir, name)); err == nil && info.Mode().IsRegular() && !u.isInput(name) && u.owns(name) {
			u.change.Remove(name)
			u.Removed = append(u.Removed, name)
		}
	}
}

// updateRecord stages the folder's record, and enters it in the manifest.
func (u *Update) updateRecord() error {
	if u.unchanged() {
		u.next[u.recordFile] = u.last[u.recordFile]
		return nil
	}
	for name := range u.next {
		if _, ok := u.rendered[name]; !ok {
			u.rendered[name] = u.record()[name]
		}
	}
	text := u.rendered.encode()
	u.next[u.recordFile] = entryOfRecord(text, len(u.next))
	if bytes.Equal(text, u.recordText) {
		return nil
	}
	return u.change.Put(u.recordFile, text)
}

// Commit changes the folder, durably. If a crash comes before the manifest is saved, that no
// longer matches the record, and the next build looks at every file.
func (u *Update) Commit() error {
	if err := u.stage.Commit(u.change); err != nil {
		return err
	}
	slices.Sort(u.vacated)
	if err := disk.Prune(u.dir, slices.Compact(u.vacated)...); err != nil {
		return err
	}
	if maps.Equal(u.last, u.next) {
		return nil
	}
	return u.next.save(u.store, u.dir)
}

// Facts yields those that went into each file.
func (u *Update) Facts() iter.Seq[site.Facts] {
	return func(yield func(site.Facts) bool) {
		for _, e := range u.next {
			if !yield(e.facts) {
				return
			}
		}
	}
}

// Close discards what was not committed.
func (u *Update) Close() error { return u.stage.Close() }

// sizeOf returns a file's size, or -1 if it is not there.
func sizeOf(dir, name string) int64 {
	info, err := os.Stat(filepath.Join(dir, name))
	if err != nil {
		return -1
	}
	return info.Size()
}
