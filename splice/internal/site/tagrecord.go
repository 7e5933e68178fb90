package site

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"
)

// hadTagPage returns a function that reports whether a tag has had a page. The site's own files stand
// in for a record that is missing.
func (s *Site) hadTagPage() func(key string) bool {
	if hashes, ok := s.options.Published.Tags[s.folder]; ok {
		return func(key string) bool {
			_, found := slices.BinarySearch(hashes, xxh3.HashString(key))
			return found
		}
	}
	files, _ := os.ReadDir(filepath.Join(s.options.OutputDir, s.folder, "tags")) // a site that is not there has published nothing
	names := map[string]bool{}
	for _, file := range files {
		names[file.Name()] = true
	}
	return func(key string) bool { return len(names) > 0 && names[slug(key)+".xml"] }
}

// tagRecord has hashes and not names, of which nothing may remain once a tag's posts are erased.
func (s *Site) tagRecord() map[string][]uint64 {
	record := map[string][]uint64{}
	maps.Copy(record, s.options.Published.Tags)
	for _, e := range s.editions {
		hashes := slices.Clone(record[e.folder])
		for _, t := range e.tags.list {
			hashes = append(hashes, xxh3.HashString(t.key))
		}
		if slices.Sort(hashes); len(hashes) > 0 && s.themed() {
			record[e.folder] = slices.Compact(hashes)
		}
	}
	return record
}
