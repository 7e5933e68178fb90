package config

import (
	"fmt"
	"os"
	"path/filepath"
)

// CheckPublished returns an error if dir, whose files are to be published, holds something of
// the planet's that must not be.
func (c *Config) CheckPublished(dir string) error {
	folder, err := os.Stat(dir)
	if err != nil {
		return err
	}
	type private struct{ what, path string }
	var all []private
	for _, file := range c.given {
		all = append(all, private{"the config", file})
	}
	p := &c.Planet
	all = append(all,
		private{"cache_directory", p.CacheDirectory}, private{"output_dir", p.OutputDir},
		private{"admin_password_file", p.AdminPasswordFile}, private{"xmpp_password_file", p.XMPPPasswordFile})
	for _, s := range c.Sources {
		if s.Kind == KindAtomStore { // its files are not sanitized, and some may be hidden
			all = append(all, private{"the source", s.Path})
		}
	}
	for _, it := range all {
		if it.path != "" && holds(folder, absolute(it.path)) {
			return fmt.Errorf("the theme's folder %s holds %s (%s), and a theme's files are published\n"+
				"hint: give the theme a folder of its own", dir, it.what, it.path)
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
