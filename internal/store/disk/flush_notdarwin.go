//go:build !darwin

package disk

import "os"

func syncFile(f *os.File) error { return f.Sync() }

// emptyCache has nothing to do where syncFile has emptied the drive's cache.
func emptyCache(string) error { return nil }
