package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// Errors of the functions that edit a config.
var (
	ErrDuplicate = errors.New("already in the config")
	ErrNotFound  = errors.New("not in the config")
)

// editing keeps two edits in one process from undoing each other.
var editing sync.Mutex

// edit lets change work on each file, and writes those for which it returns true,
// once all of them are known to be sound. It returns whether there was any.
func edit(paths []string, change func(*ini.File, *ini.Editor) bool) (bool, error) {
	editing.Lock()
	defer editing.Unlock()
	changed := map[string][]byte{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return false, err
		}
		file := ini.Parse(path, data)
		if editor := file.Edit(); change(file, editor) {
			if changed[path], err = editor.Bytes(); err != nil {
				return false, err
			}
		}
	}
	for path, data := range changed {
		if err := replace(path, data); err != nil {
			return false, fmt.Errorf("cannot change %s: %w", path, err)
		}
	}
	return len(changed) > 0, nil
}

// replace swaps in new content, so that a reader or a power cut finds the old or
// the new. A config may hold passwords, so the copy never has a wider mode.
func replace(path string, data []byte) (err error) {
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	// A rename would get past a file's write protection.
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := old.Stat()
	if err = errors.Join(err, old.Close()); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	keepOwner(tmp, info)
	_, err = tmp.Write(data)
	if err = errors.Join(err, tmp.Chmod(info.Mode().Perm()), tmp.Sync(), tmp.Close()); err == nil {
		err = robustio.Rename(tmp.Name(), path) // on Windows it waits for readers to close the file
	}
	if err != nil {
		return errors.Join(err, os.Remove(tmp.Name()))
	}
	return nil
}

// appendSection adds lines at the end, after an empty one.
func appendSection(e *ini.Editor, first bool, lines ...string) {
	if !first || !e.IsEmpty(e.Len()) {
		e.InsertAfter(e.Len(), "")
	}
	e.InsertAfter(e.Len(), lines...)
}
