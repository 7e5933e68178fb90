// Package atomstore keeps entries on disk, one Atom file each, and defines the entry type.
//
// Start with [Open]. Any number of processes may read a store, without a lock, and none ever
// sees half a file. One at a time may write, through [Store.Lock]. What a [Writer] commits
// takes effect as a whole and survives a power cut. The lock is the kernel's, so a store on a
// network file system must be written from one machine only.
//
// To read, [Store.Sources] and [Store.Entries] are enough; to write, [Writer.Change], [Change.Put],
// [Change.Delete] and [Writer.Commit].
//
// The format is described in docs/store.md. A store opens in every later version.
package atomstore

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// format is the version of the layout and of the entry files.
const format = 2

// The layout. Nothing else below the store's folder is touched: it may be a Venus cache too.
const (
	entriesDir = "entries"
	indexDir   = "index"
	stateDir   = "state"
	formatFile = stateDir + "/format"
	lockFile   = stateDir + "/lock"
	changedDir = stateDir + "/changed"
	stageDir   = stateDir + "/stage"
)

// A Store is a folder of entries, grouped by the address of their source.
type Store struct {
	dir       string
	committed *sumsCache
}

// Open opens the store in dir, and writes nothing. A folder that does not exist yet is an
// empty store. A store in a newer format is refused.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir, committed: new(sumsCache)}
	if _, err := s.readFormat(); err != nil {
		return nil, err
	}
	return s, nil
}

// readFormat returns 0 if the store names none.
func (s *Store) readFormat() (int, error) {
	data, err := os.ReadFile(s.path(formatFile))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(data)))
	switch {
	case err != nil || version < 1:
		return 0, fmt.Errorf("%s: %.20q is not a format version\nhint: if no newer vesper has written to this store, delete that file", s.path(formatFile), data)
	case version > format:
		return 0, fmt.Errorf("the store in %s has format %d, which is newer than this version's %d: upgrade vesper", s.dir, version, format)
	}
	return version, nil
}

// isOld reports whether the store's state may be in an earlier format. Its entries read the same in any.
func (s *Store) isOld() (bool, error) {
	version, err := s.readFormat()
	if version > 0 || err != nil {
		return version < format, err
	}
	files, err := s.stateFiles()
	return slices.ContainsFunc(files, func(name string) bool { return strings.HasSuffix(name, ".json") }), err
}

// Dir returns the folder that was given to [Open].
func (s *Store) Dir() string { return s.dir }

func (s *Store) path(name string) string { return filepath.Join(s.dir, name) }

// Sources lists the sources that have a folder in the store.
func (s *Store) Sources() ([]SourceKey, error) {
	folders, err := s.list(entriesDir)
	var keys []SourceKey
	for _, f := range folders {
		if f.IsDir() {
			keys = append(keys, SourceKey(f.Name()))
		}
	}
	return keys, err
}

// Has reports whether the source has a folder in the store.
func (s *Store) Has(source SourceKey) bool {
	_, err := os.Stat(s.path(source.folder()))
	return !errors.Is(err, fs.ErrNotExist)
}

// Read returns one entry. Its error names the file.
func (s *Store) Read(source SourceKey, key EntryKey) (*Entry, error) {
	e, _, err := s.read(source, key)
	return e, err
}

func (s *Store) read(source SourceKey, key EntryKey) (*Entry, []byte, error) {
	file := s.path(source.file(key))
	data, err := readEntryFile(file)
	if err != nil {
		return nil, nil, err
	}
	e, err := Unmarshal(data)
	if err == nil && KeyOfEntry(e.ID) != key {
		err = errors.New("the entry's id does not match the file's name")
	}
	if err != nil {
		return nil, nil, &damageError{file, err}
	}
	return e, data, nil
}

func readEntryFile(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	return withLF(data), err
}

// withLF undoes the CRLF that git may have given a file, which XML does not see either.
func withLF(data []byte) []byte {
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

// A damageError says that a file was read, and is not what it should be.
type damageError struct {
	file string
	err  error
}

func (e *damageError) Error() string { return e.file + ": " + e.err.Error() }
func (e *damageError) Unwrap() error { return e.err }

// Entries yields a source's entries, newest first. An entry that cannot be read yields an
// error, and the rest follow.
func (s *Store) Entries(source SourceKey) iter.Seq2[*Entry, error] {
	return func(yield func(*Entry, error) bool) {
		rows, err := s.index(source)
		if err != nil {
			yield(nil, err)
		}
		for _, row := range rows {
			if !yield(s.Read(source, row.Key)) {
				return
			}
		}
	}
}

// state returns a file of the bookkeeping that spider and splice keep beside the entries,
// or nil if there is none by that name.
func (s *Store) state(name string) ([]byte, error) {
	data, err := os.ReadFile(s.path(path.Join(stateDir, name)))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// stateFiles lists the names that state knows.
func (s *Store) stateFiles() ([]string, error) {
	files, err := s.list(stateDir)
	var names []string
	for _, f := range files {
		if name := stateDir + "/" + f.Name(); !f.IsDir() && name != formatFile && name != lockFile && f.Name() != sumsName {
			names = append(names, f.Name())
		}
	}
	return names, err
}

// list reads a folder that may not exist.
func (s *Store) list(dir string) ([]os.DirEntry, error) {
	files, err := os.ReadDir(s.path(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return files, err
}
