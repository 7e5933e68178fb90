package atomstore

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/vesper-planet/vesper/internal/store/rows"
)

// damagedDir, in the state, is where repair sets files aside.
const damagedDir = "damaged"

var errAltered = errors.New("the file has changed since it was stored")

// verify is index.Verify.
func (s *Store) verify(source SourceKey) (faults []error, err error) {
	if s.isWhole(source) {
		return nil, nil
	}
	file := s.path(source.index())
	data, indexErr := os.ReadFile(file)
	noIndex := os.IsNotExist(indexErr) || rows.IsOtherLayout(data)
	found, damaged, err := s.audit(source)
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
	if sumOf(found) == sumOf(indexed) {
		return faults, nil
	}
	if !s.intact(source, found) {
		for _, r := range indexed {
			entry := s.path(source.file(r.Key))
			if _, err := os.Stat(entry); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", entry, fs.ErrNotExist))
			}
		}
	}
	if len(faults) == 0 {
		faults = append(faults, fmt.Errorf("%s: the index does not match the entries: it has %d, and the folder %d", file, len(indexed), len(found)))
	}
	return faults, nil
}

// audit is like scan, but also counts as damaged a file that differs from the index's record of it.
func (s *Store) audit(source SourceKey) (found []row, damaged []*damageError, err error) {
	found, damaged, err = s.scan(source)
	indexed, _ := s.readIndex(source)
	if err != nil || sumOf(found) == sumOf(indexed) || s.intact(source, found) {
		return found, damaged, err
	}
	stored := make(map[EntryKey]row, len(indexed))
	for _, r := range indexed {
		stored[r.Key] = r
	}
	for i, r := range found {
		if was, ok := stored[r.Key]; ok && was.Revision != r.Revision {
			damaged = append(damaged, &damageError{s.path(source.file(r.Key)), errAltered})
			found[i].KeepStanding(&was) // fetching it again would not restore these
		}
	}
	slices.SortFunc(found, compareRows)
	return found, damaged, nil
}

// isWhole reports, without parsing an entry, whether index, sums and files all agree.
func (s *Store) isWhole(source SourceKey) bool {
	found, ok := s.readIndex(source)
	return ok && len(found) > 0 && s.isCurrent(source, found) && !slices.ContainsFunc(found, func(r row) bool {
		data, err := readEntryFile(s.path(source.file(r.Key)))
		return err != nil || rows.Revision(data) != r.Revision
	})
}

// repair is index.Repair.
func (c *Change) repair() (found []row, setAside map[EntryKey][]byte, err error) {
	if err := c.editable(); err != nil {
		return nil, nil, err
	}
	found, damaged, err := c.w.audit(c.source)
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
	return found, setAside, cmp.Or(err, c.putIndex(found))
}

// indexed returns the rows that a source's index file has, whether or not they are true.
func (s *Store) indexed(source SourceKey) []row {
	found, _ := s.readIndex(source)
	return found
}
