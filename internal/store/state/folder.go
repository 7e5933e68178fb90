package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/vesper-planet/vesper/atomstore"
)

// Folder returns the sorted names in a folder of the state, which need not exist.
func Folder(store *atomstore.Store, name string) ([]string, error) {
	files, err := os.ReadDir(filepath.Join(store.Dir(), "state", name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Name()
	}
	return names, err
}
