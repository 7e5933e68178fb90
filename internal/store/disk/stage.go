package disk

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
)

// A Stage is a scratch folder in which changes to a tree wait until they are committed.
// Only one Stage may be open on a folder; the caller holds the lock that ensures it.
type Stage struct {
	root, dir string
	prepare   func() error // creates dir, once
	names     atomic.Int64
	broken    error // why a commit stopped half way
}

// OpenStage returns a stage for the tree at root, which keeps its files in the folder dir
// below it. It first finishes a commit that was interrupted, and discards uncommitted files.
func OpenStage(root, dir string) (*Stage, error) {
	s := &Stage{root: root, dir: filepath.Join(root, dir)}
	s.prepare = sync.OnceValue(func() error { return MakeDirs(s.dir) })
	if err := s.recover(); err != nil {
		return nil, fmt.Errorf("finishing an interrupted write in %s: %w", root, err)
	}
	return s, nil
}

// Close discards what was not committed.
func (s *Stage) Close() error {
	if s.broken != nil || !exists(s.dir) {
		return nil //nolint:nilerr // Commit has returned the error, and the next OpenStage needs the files.
	}
	return remove(s.dir)
}

func (s *Stage) newName() string { return strconv.FormatInt(s.names.Add(1), 10) }

// A Change is a set of writes and removals that take effect together. Its paths are relative
// to the root, with forward slashes. It is safe for concurrent use on different paths.
type Change struct {
	stage *Stage

	mu sync.Mutex
	// steps maps each target to the name of what replaces it, or "" if it is to be removed.
	steps map[string]string
	// folders maps the folders written to, to the name of a staged folder if they are new.
	// A new folder is filled in the stage and moved in one step, which halves a first run's writing.
	folders map[string]string
	written map[string]bool // paths in the stage
	failed  error           // of a Put, which may have left half a file
}

// Change starts a change.
func (s *Stage) Change() *Change {
	return &Change{stage: s, steps: map[string]string{}, folders: map[string]string{}, written: map[string]bool{}}
}

// Put stages a file. If it fails, the change cannot be committed.
func (c *Change) Put(target string, data []byte) error {
	staged, err := c.place(target)
	if err == nil {
		err = write(staged, data)
	}
	if err != nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.failed = fmt.Errorf("writing %s: %w", filepath.Join(c.stage.root, target), cause(err))
		return c.failed
	}
	return nil
}

// place decides where in the stage a target waits.
func (c *Change) place(target string) (string, error) {
	s := c.stage
	if !filepath.IsLocal(target) {
		return "", os.ErrInvalid
	}
	if err := s.prepare(); err != nil {
		return "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	folder := path.Dir(target)
	name, known := c.folders[folder]
	if !known {
		if !exists(filepath.Join(s.root, folder)) {
			name = s.newName()
			if err := mkdir(filepath.Join(s.dir, name)); err != nil {
				return "", err
			}
			c.steps[folder] = name
			c.written[filepath.Join(s.dir, name)] = true
		}
		c.folders[folder] = name
	}
	if name == "" {
		name = s.newName()
		c.steps[target] = name
	} else {
		name = filepath.Join(name, path.Base(target))
		delete(c.steps, target)
	}
	staged := filepath.Join(s.dir, name)
	c.written[staged] = true
	return staged, nil
}

// Remove stages the removal of a file, or of a folder with all that it holds.
func (c *Change) Remove(target string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.steps[target] = ""
}

// cause drops the name of a staged file, which would mean nothing to the reader.
func cause(err error) error {
	if pe, ok := err.(*os.PathError); ok { //nolint:errorlint // Only the outermost path is ours.
		return pe.Err
	}
	return err
}
