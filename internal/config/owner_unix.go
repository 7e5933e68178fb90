//go:build unix

package config

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner leaves a config readable to the planet's user after "sudo vesper add".
// Only root may give a file away; anyone else keeps the group where that is allowed.
func keepOwner(f *os.File, old fs.FileInfo) {
	if st, ok := old.Sys().(*syscall.Stat_t); ok && f.Chown(int(st.Uid), int(st.Gid)) != nil {
		_ = f.Chown(-1, int(st.Gid))
	}
}
