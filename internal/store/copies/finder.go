package copies

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// A Finder looks up the copies of the few posts that a site shows in full.
type Finder struct {
	dir   string
	lines [][]byte // of the record's posts, in order
}

// NewFinder reads the record, and decodes none of it.
func NewFinder(store *atomstore.Store) (*Finder, error) {
	data, err := state.File(store, RecordFile)
	f := &Finder{dir: filepath.Join(store.Dir(), "state", folder)}
	for line := range bytes.Lines(data) {
		if line[0] == '"' {
			f.lines = append(f.lines, line)
		}
	}
	return f, err
}

// Copies returns those of a post's pictures that have a file. A damaged line gives none.
func (f *Finder) Copies(id PostID) []Picture {
	i, _ := slices.BinarySearchFunc(f.lines, []byte(`"`+id+`":`), bytes.Compare)
	if i == len(f.lines) {
		return nil
	}
	found, post, ok := parseLine(f.lines[i])
	if !ok || found != id {
		return nil
	}
	return slices.DeleteFunc(post.Pictures, func(p Picture) bool {
		_, err := os.Stat(filepath.Join(f.dir, p.File))
		return err != nil || !fileName.MatchString(p.File)
	})
}
