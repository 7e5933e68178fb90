//go:build unix

package fetch

import "syscall"

// openFiles returns how many files the process may have open, up to plentyOfFiles.
func openFiles() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return plentyOfFiles
	}
	return int(min(limit.Cur, plentyOfFiles))
}
