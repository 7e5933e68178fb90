package serve

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/digest"
)

// A watch notices changes to files by looking at them. Unlike a notification from the kernel,
// that works on every file system.
type watch struct {
	// files are looked at themselves, and trees with all that is below them.
	files, trees []string
	// skipped are the folders that the server writes to, which a tree may hold.
	skipped []fs.FileInfo
	young   map[string]sighting

	// What the last walk found. Until the next is due, only the folders and roots are looked at,
	// which shows all but a file that is rewritten in place.
	sum      digest.Sum
	outline  map[string]digest.Sum
	nextWalk time.Time
}

// A sighting is the content of a file that was too young for its time to vouch for it.
type sighting struct {
	modified time.Time
	content  uint64
	settled  bool
}

const (
	// Two writes within these can leave the same time: on most file systems, and on those
	// that keep whole seconds.
	fineTick   = 30 * time.Millisecond
	coarseTick = 2 * time.Second
	// maxHashed bounds what is read of a young file. A larger one takes more than a tick to write.
	maxHashed = 4 << 20
	// maxDepth ends a loop of symbolic links.
	maxDepth = 16
	// restPerFile is some twenty times what it takes to look at one, so that an idle server stays
	// idle however large its folders are.
	restPerFile = 100 * time.Microsecond
)

// stamp returns a number that changes when a file does.
func (w *watch) stamp() digest.Sum {
	if !time.Now().Before(w.nextWalk) || w.outlineChanged() {
		w.walk()
	}
	return w.sum
}

func (w *watch) outlineChanged() bool {
	for path, was := range w.outline {
		if info, _ := os.Stat(path); describe(info) != was { // a missing file is described too
			return true
		}
	}
	return false
}

func describe(info fs.FileInfo) (sum digest.Sum) {
	if info == nil {
		return sum
	}
	return sum.Add(uint64(info.Size())).Add(uint64(info.Mode())).Add(uint64(info.ModTime().UnixNano()))
}

func (w *watch) walk() {
	last, seen, busy := w.young, 0, false
	w.sum, w.young, w.outline = 0, nil, map[string]digest.Sum{}
	var visit func(path string, depth, limit int)
	visit = func(path string, depth, limit int) {
		info, err := os.Stat(path)
		if seen, w.sum = seen+1, w.sum.Text(path); depth == 0 {
			w.outline[path] = describe(info)
		}
		if err != nil || depth > 0 && slices.ContainsFunc(w.skipped, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }) {
			return
		}
		busy = busy || time.Since(info.ModTime()).Abs() < coarseTick
		if !info.IsDir() || depth == limit {
			w.sum = w.sum.Add(uint64(describe(info))).Add(w.content(path, info, last))
			return
		}
		w.outline[path] = describe(info)
		entries, _ := os.ReadDir(path) // whoever uses the folder reports what is wrong with it
		for _, e := range entries {
			if !strings.HasPrefix(e.Name(), ".") {
				visit(filepath.Join(path, e.Name()), depth+1, limit)
			}
		}
	}
	for _, path := range w.files {
		visit(path, 0, 0)
	}
	for _, path := range w.trees {
		visit(path, 0, maxDepth)
	}
	if w.nextWalk = time.Now(); !busy {
		w.nextWalk = w.nextWalk.Add(time.Duration(seen) * restPerFile)
	}
}

// content returns the hash of a file that is young, or was when it was first seen, and else 0.
func (w *watch) content(path string, info fs.FileInfo, last map[string]sighting) uint64 {
	tick := fineTick
	if info.ModTime().Nanosecond() == 0 {
		tick = coarseTick
	}
	settled := time.Since(info.ModTime()).Abs() > tick
	s, known := last[path]
	known = known && s.modified.Equal(info.ModTime())
	if settled && !known || !info.Mode().IsRegular() || info.Size() > maxHashed {
		return 0
	}
	if !known || !s.settled {
		data, _ := os.ReadFile(path) // as for a folder
		s = sighting{info.ModTime(), xxh3.Hash(data), settled}
	}
	if w.young == nil {
		w.young = map[string]sighting{}
	}
	w.young[path] = s
	return s.content
}
