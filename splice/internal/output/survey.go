package output

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/parallel"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Digest sums up a folder's manifest and record.
func Digest(store *atomstore.Store, f Folder) (digest.Sum, error) {
	sum, err := state.Digest(store, manifestFile(f.Dir))
	text, recordErr := readRecord(filepath.Join(f.Dir, recordFile(f.FirstTemplate)))
	return sum.Add(hashOf(text)), errors.Join(err, recordErr)
}

// IsWhole reports whether every file of a folder's manifest is there with its size, and no write was cut short.
func IsWhole(ctx context.Context, store *atomstore.Store, f Folder) bool {
	data, err := store.State(manifestFile(f.Dir))
	if err != nil || sizeOf(f.Dir, stageDir) >= 0 {
		return false
	}
	lines := slices.Collect(strings.Lines(string(data)))
	err = parallel.Each(ctx, len(lines), func(i int) error {
		if name, e, ok := parseEntry(lines[i]); !ok || sizeOf(f.Dir, name) != e.size {
			return os.ErrNotExist
		}
		return nil
	})
	return err == nil
}

// sizeOf returns a file's size, or -1 if it is not there.
func sizeOf(dir, name string) int64 {
	info, err := os.Stat(dir + string(filepath.Separator) + name)
	if err != nil {
		return -1
	}
	return info.Size()
}
