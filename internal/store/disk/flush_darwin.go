package disk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// syncFile only hands a file to the drive. File.Sync would also empty the drive's cache, which takes
// tens of milliseconds, and which one call of emptyCache does for all files.
func syncFile(f *os.File) error {
	for {
		if err := unix.Fsync(int(f.Fd())); !errors.Is(err, unix.EINTR) {
			return os.NewSyscallError("fsync "+f.Name(), err)
		}
	}
}

func emptyCache(path string) error { return flushWith((*os.File).Sync, path) }
