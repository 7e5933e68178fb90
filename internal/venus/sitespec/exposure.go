package sitespec

import (
	"fmt"
	"os"
	"path/filepath"
)

// Private is a file or folder that must not be published, and what a message calls it.
type Private struct{ What, Path string }

// CheckPublished returns an error if dir, whose files are to be published, holds something of
// the planet's that must not be.
func (s *Spec) CheckPublished(dir string) error {
	folder, err := os.Stat(dir)
	if err != nil {
		return err
	}
	for _, it := range s.Private {
		path, err := filepath.Abs(it.Path)
		if err != nil {
			return err
		}
		if it.Path != "" && holds(folder, path) {
			return fmt.Errorf("the theme's folder %s holds %s (%s), and a theme's files are published\n"+
				"hint: give the theme a folder of its own", dir, it.What, it.Path)
		}
	}
	return nil
}

// holds reports whether an absolute path, which need not exist yet, is a folder or lies below it,
// as written or where its symbolic links lead.
func holds(folder os.FileInfo, path string) bool {
	for ; ; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(folder, info) {
			return true
		}
		if target, err := filepath.EvalSymlinks(path); err == nil && target != path && holds(folder, target) {
			return true
		}
		if path == filepath.Dir(path) {
			return false
		}
	}
}
