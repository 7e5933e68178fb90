// Package disk changes files so that no crash, full disk or power cut leaves one half written.
//
// A Stage commits many files as one; Replace does the same for a single file.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sync/errgroup"
)

// An Op is one step that touches the disk.
type Op struct {
	Kind OpKind
	Path string
	To   string // of a Rename
}

// OpKind says what an Op does.
type OpKind string

// The kinds of Op.
const (
	Write    OpKind = "write"
	Mkdir    OpKind = "mkdir"
	Rename   OpKind = "rename"
	Remove   OpKind = "remove"    // with all that a folder holds
	Flush    OpKind = "flush"     // one file or folder
	FlushAll OpKind = "flush all" // the file system that holds Path
)

var interceptor atomic.Pointer[func(Op, func() error) error]

// Intercept hands every step to f, which may run it or fail it, until restore is called.
// It is for tests of faults.
func Intercept(f func(op Op, run func() error) error) (restore func()) {
	interceptor.Store(&f)
	return func() { interceptor.Store(nil) }
}

func do(op Op, run func() error) error {
	if f := interceptor.Load(); f != nil {
		return (*f)(op, run)
	}
	return run()
}

func write(path string, data []byte) error {
	return do(Op{Kind: Write, Path: path}, func() error { return os.WriteFile(path, data, 0o666) })
}

func mkdir(path string) error {
	return do(Op{Kind: Mkdir, Path: path}, func() error { return os.Mkdir(path, 0o777) })
}

// rename and remove try for two seconds on Windows, where they fail while any program has the file open.
func rename(from, to string) error {
	return do(Op{Kind: Rename, Path: from, To: to}, func() error { return robustio.Rename(from, to) })
}

func remove(path string) error {
	return do(Op{Kind: Remove, Path: path}, func() error { return robustio.RemoveAll(path) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// MakeDirs creates a folder and those above it, durably.
func MakeDirs(dir string) error {
	if exists(dir) {
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := MakeDirs(parent); err != nil {
			return err
		}
	}
	if err := mkdir(dir); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return flush(parent, parent)
}

// Replace writes a file durably. Readers see the old content or the new, never a part.
// Only one process may replace a given file at a time.
func Replace(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := MakeDirs(dir); err != nil {
		return err
	}
	temp := path + ".new"
	err := write(temp, data)
	if err == nil {
		err = flush(dir, temp)
	}
	if err == nil {
		err = rename(temp, path)
	}
	if err != nil {
		_ = remove(temp) // else the next Replace writes over it
		return err
	}
	return flush(dir, dir)
}

// Overwrite writes a file in place. Readers may see a part, and a power cut may leave one, so it
// is only for a file that proves itself whole and can be made again.
func Overwrite(path string, data []byte) error { return write(path, data) }

// Prune removes, durably, those of the folders that are empty or missing, and then any above them
// that this leaves empty. They are relative to root, which stays.
func Prune(root string, dirs ...string) error {
	parents := map[string]bool{}
	for _, dir := range dirs {
		for ; dir != "." && filepath.IsLocal(dir); dir = filepath.Dir(dir) {
			path := filepath.Join(root, dir)
			if exists(path) {
				if !isEmptyDir(path) {
					break
				}
				// Not RemoveAll: someone may put a file there at this moment.
				err := do(Op{Kind: Remove, Path: path}, func() error { return os.Remove(path) })
				if err != nil && isEmptyDir(path) && !errors.Is(err, fs.ErrPermission) {
					return err
				}
			}
			parents[filepath.Dir(path)] = true
		}
	}
	return flush(root, slices.DeleteFunc(slices.Collect(maps.Keys(parents)), func(dir string) bool { return !exists(dir) })...)
}

func isEmptyDir(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	_, err = f.Readdirnames(1)
	return errors.Is(err, io.EOF)
}

// Up to this many files are flushed one by one. Flushing the whole file system is several
// times faster for more, but also waits for whatever other programs have written.
const flushOneByOne = 64

// flush makes files and folders, all on the file system of root, survive a power cut.
func flush(root string, paths ...string) error {
	if canFlushAll && len(paths) > flushOneByOne {
		return do(Op{Kind: FlushAll, Path: root}, func() error { return flushAll(root) })
	}
	var g errgroup.Group
	g.SetLimit(8) // a journalling file system merges flushes that wait together, but each takes a thread
	for _, path := range paths {
		g.Go(func() error {
			return do(Op{Kind: Flush, Path: path}, func() error { return flushWith(syncFile, path) })
		})
	}
	if err := g.Wait(); err != nil || len(paths) == 0 {
		return err
	}
	return emptyCache(paths[0])
}
