package output

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Digest sums up a folder's manifest and record.
func Digest(store *atomstore.Store, f Folder) (digest.Sum, error) {
	sum, err := state.Digest(store, manifestFile(f.Dir))
	text, recordErr := readRecord(filepath.Join(f.Dir, recordFile(f.FirstTemplate)))
	return sum.Add(hashOf(text)), errors.Join(err, recordErr)
}

// IsWhole reports whether every file of a folder's manifest is there with its size, and no write was cut short.
func IsWhole(store *atomstore.Store, f Folder) bool {
	data, err := store.State(manifestFile(f.Dir))
	if err != nil || sizeOf(f.Dir, stageDir) >= 0 {
		return false
	}
	var wg sync.WaitGroup
	var differs atomic.Bool
	lines := slices.Collect(strings.Lines(string(data)))
	for part := range slices.Chunk(lines, len(lines)/runtime.GOMAXPROCS(0)+1) {
		wg.Go(func() {
			for _, line := range part {
				if name, e, ok := parseEntry(line); !ok || sizeOf(f.Dir, name) != e.size {
					differs.Store(true)
					return
				}
			}
		})
	}
	wg.Wait()
	return !differs.Load()
}

// sizeOf returns a file's size, or -1 if it is not there.
func sizeOf(dir, name string) int64 {
	info, err := os.Stat(dir + string(filepath.Separator) + name)
	if err != nil {
		return -1
	}
	return info.Size()
}
