package site

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"
)

// A TagRecord holds the tags that have had a page, so that their addresses can stay.
type TagRecord struct {
	// ByFolder holds hashes, in order, for the planet and each edition. They are not names, of
	// which nothing may remain once a tag's posts are erased.
	ByFolder map[string][]uint64 `json:"by_folder"`
	// Dir is the site, whose files stand in for a folder that has no record.
	Dir string `json:"-"`
}

// test returns a function that reports whether a folder has had a page for a tag.
func (p TagRecord) test(folder string) func(key string) bool {
	if hashes, ok := p.ByFolder[folder]; ok {
		return func(key string) bool {
			_, found := slices.BinarySearch(hashes, xxh3.HashString(key))
			return found
		}
	}
	files, _ := os.ReadDir(filepath.Join(p.Dir, folder, "tags")) // a site that is not there has published nothing
	names := map[string]bool{}
	for _, file := range files {
		names[file.Name()] = true
	}
	return func(key string) bool { return len(names) > 0 && names[slug(key)+".xml"] }
}

// TagRecord returns the record as it is once this site has been written, and whether it has grown.
func (s *Site) TagRecord() (record TagRecord, grown bool) {
	record.ByFolder = map[string][]uint64{}
	maps.Copy(record.ByFolder, s.options.Tags.ByFolder)
	for _, e := range s.editions {
		before := record.ByFolder[e.folder]
		hashes := slices.Clone(before)
		for _, t := range e.tags.list {
			hashes = append(hashes, xxh3.HashString(t.key))
		}
		slices.Sort(hashes)
		if hashes = slices.Compact(hashes); len(hashes) > len(before) && s.themed() {
			record.ByFolder[e.folder], grown = hashes, true
		}
	}
	return record, grown
}
