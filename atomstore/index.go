package atomstore

import (
	"errors"
	"io/fs"
	"os"
	"slices"
)

// index returns the rows of a source's entries, newest first. See index.Reader.
func (s *Store) index(source SourceKey) ([]row, error) {
	if rows, ok := s.readIndex(source); ok && s.isCurrent(source, rows) {
		return rows, nil
	}
	rows, _, err := s.scan(source)
	return rows, err
}

// isCurrent reports whether rows are the ones last committed, and name just the files that are there.
func (s *Store) isCurrent(source SourceKey, rows []row) bool {
	keys, err := s.keys(source)
	if err != nil || len(keys) != len(rows) {
		return false
	}
	for i := range rows {
		if _, found := slices.BinarySearch(keys, rows[i].Key); !found {
			return false
		}
	}
	return len(rows) == 0 || s.intact(source, rows)
}

// keys lists a source's entry files, in ascending order.
func (s *Store) keys(source SourceKey) ([]EntryKey, error) {
	files, err := s.list(source.folder())
	keys := make([]EntryKey, 0, len(files))
	for _, f := range files {
		if key, ok := keyOfFile(f.Name()); ok {
			keys = append(keys, key)
		}
	}
	return keys, err
}

func (s *Store) readIndex(source SourceKey) (rows []row, ok bool) {
	if !s.Has(source) {
		return nil, true
	}
	data, err := os.ReadFile(s.path(source.index()))
	if err != nil {
		return nil, false
	}
	return decodeIndex(data)
}

// scan reads every entry file of a source, and also returns those that are damaged.
func (s *Store) scan(source SourceKey) (rows []row, damaged []*damageError, err error) {
	keys, err := s.keys(source)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range keys {
		e, data, err := s.read(source, key)
		if damage, ok := errors.AsType[*damageError](err); ok {
			damaged = append(damaged, damage)
		} else if err == nil {
			rows = append(rows, newRow(e, data))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
	}
	slices.SortFunc(rows, compareRows)
	return rows, damaged, nil
}
