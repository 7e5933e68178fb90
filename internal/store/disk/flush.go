package disk

import (
	"errors"
	"os"
	"runtime"
	"syscall"
)

func flushWith(sync func(*os.File) error, path string) error {
	mode := os.O_RDONLY
	if runtime.GOOS == "windows" {
		// Windows flushes only files that are open for writing, and no folders.
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return err
		}
		mode = os.O_RDWR
	}
	f, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	err = sync(f)
	// Some network and FUSE file systems cannot flush a folder.
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}
