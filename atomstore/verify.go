package atomstore

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"
)

// damagedDir, in the state, is where Repair sets files aside.
const damagedDir = "damaged"

var errAltered = errors.New("the file has changed since it was stored")

// Verify reads every entry file of a source and compares it with the index. It returns what
// is wrong, a line each. A missing index is no fault: it is rebuilt when needed.
//
// Deprecated: Run "vesper verify", which checks the state too.
func (s *Store) Verify(source SourceKey) (faults []error, err error) {
	if s.isWhole(source) {
		return nil, nil
	}
	file := s.path(source.index())
	data, indexErr := os.ReadFile(file)
	noIndex := os.IsNotExist(indexErr) || bytes.HasPrefix(data, []byte(anyMagic)) && !bytes.HasPrefix(data, []byte(indexMagic))
	rows, damaged, err := s.audit(source)
	if err != nil {
		return nil, err
	}
	for _, d := range damaged {
		faults = append(faults, d)
	}
	if noIndex {
		return faults, nil
	} else if indexErr != nil {
		return nil, indexErr
	}
	indexed, ok := decodeIndex(data)
	if !ok {
		return append(faults, fmt.Errorf("%s: the index is damaged", file)), nil
	}
	if sumOf(rows) == sumOf(indexed) {
		return faults, nil
	}
	if !s.intact(source, rows) {
		for _, r := range indexed {
			entry := s.path(source.file(r.Key))
			if _, err := os.Stat(entry); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", entry, fs.ErrNotExist))
			}
		}
	}
	if len(faults) == 0 {
		faults = append(faults, fmt.Errorf("%s: the index does not match the entries: it has %d, and the folder %d", file, len(indexed), len(rows)))
	}
	return faults, nil
}

// audit is like scan, but also counts as damaged a file that differs from the index's record of it.
func (s *Store) audit(source SourceKey) (rows []Row, damaged []*damageError, err error) {
	rows, damaged, err = s.scan(source)
	indexed, _ := s.readIndex(source)
	if err != nil || sumOf(rows) == sumOf(indexed) || s.intact(source, rows) {
		return rows, damaged, err
	}
	stored := make(map[EntryKey]Row, len(indexed))
	for _, r := range indexed {
		stored[r.Key] = r
	}
	for i, r := range rows {
		if was, ok := stored[r.Key]; ok && was.Revision != r.Revision {
			damaged = append(damaged, &damageError{s.path(source.file(r.Key)), errAltered})
			rows[i].place, rows[i].Marks = was.place, was.Marks // fetching it again would not restore these
		}
	}
	slices.SortFunc(rows, compareRows)
	return rows, damaged, nil
}

// isWhole reports, without parsing an entry, whether index, sums and files all agree.
func (s *Store) isWhole(source SourceKey) bool {
	rows, ok := s.readIndex(source)
	return ok && len(rows) > 0 && s.isCurrent(source, rows) && !slices.ContainsFunc(rows, func(r Row) bool {
		data, err := readEntryFile(s.path(source.file(r.Key)))
		return err != nil || xxh3.Hash(data) != r.Revision
	})
}

// Repair moves the source's unreadable entry files to state/damaged, and rebuilds its index.
// A file that was altered but can be read is copied there, and stays. It returns the new rows, and those files.
//
// Deprecated: Run "vesper verify --repair", which mends the state too.
func (c *Change) Repair() (rows []Row, setAside map[EntryKey][]byte, err error) {
	if err := c.editable(); err != nil {
		return nil, nil, err
	}
	rows, damaged, err := c.w.audit(c.source)
	setAside = map[EntryKey][]byte{}
	for _, d := range damaged {
		data, readErr := os.ReadFile(d.file)
		name := filepath.Base(d.file)
		key, _ := keyOfFile(name)
		setAside[key] = append([]byte{}, data...)
		err = cmp.Or(err, readErr, c.files.Put(path.Join(stateDir, damagedDir, string(c.source)+"-"+name+".bad"), data))
		if d.err != errAltered { //nolint:errorlint // It is never wrapped.
			c.files.Remove(path.Join(c.source.folder(), name))
		}
	}
	return rows, setAside, cmp.Or(err, c.putIndex(rows))
}

// Indexed returns the rows that a source's index file has, whether or not they are true.
func (s *Store) Indexed(source SourceKey) []Row {
	rows, _ := s.readIndex(source)
	return rows
}
