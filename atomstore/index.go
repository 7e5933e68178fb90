package atomstore

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/entry/match"
)

// An index file is the magic line, a count, the rows newest first, and a checksum.
// A file that does not check out is rebuilt, so a new layout needs only a new magic line.
const (
	indexMagic = anyMagic + "3\n"
	anyMagic   = "vesper index "
	fixedSize  = 6*8 + 3 // of a row, before its text
)

// Index returns the rows of a source's entries, newest first. If the index is missing, damaged
// or out of date they are taken from the entry files, less any that is damaged.
//
// Deprecated: The index is for spider and splice. Use [Store.Entries].
func (s *Store) Index(source SourceKey) ([]Row, error) {
	if rows, ok := s.readIndex(source); ok && s.isCurrent(source, rows) {
		return rows, nil
	}
	rows, _, err := s.scan(source)
	return rows, err
}

// isCurrent reports whether rows are the ones last committed, and name just the files that are there.
func (s *Store) isCurrent(source SourceKey, rows []Row) bool {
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

func (s *Store) readIndex(source SourceKey) (rows []Row, ok bool) {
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
func (s *Store) scan(source SourceKey) (rows []Row, damaged []*damageError, err error) {
	keys, err := s.keys(source)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range keys {
		e, data, err := s.read(source, key)
		if damage, ok := errors.AsType[*damageError](err); ok {
			damaged = append(damaged, damage)
		} else if err == nil {
			rows = append(rows, NewRow(e, data))
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, nil, err
		}
	}
	slices.SortFunc(rows, compareRows)
	return rows, damaged, nil
}

func encodeIndex(rows []Row) []byte {
	size := len(indexMagic) + 16
	for i := range rows {
		size += fixedSize + 3 + len(rows[i].text)
	}
	b := append(make([]byte, 0, size), indexMagic...)
	b = binary.LittleEndian.AppendUint64(b, uint64(len(rows)))
	for _, r := range rows {
		for _, n := range [...]uint64{uint64(r.Key), r.Revision, r.Keys.ID, r.Keys.Link, r.Keys.Title, uint64(r.place)} {
			b = binary.LittleEndian.AppendUint64(b, n)
		}
		var flags byte
		if r.IsEvent {
			flags |= 1
		}
		if r.IsCopy {
			flags |= 2
		}
		if r.hasAliases {
			flags |= 4
		}
		b = appendField(append(b, byte(r.Marks), byte(r.Marks>>8), flags), r.text)
	}
	return binary.LittleEndian.AppendUint64(b, xxh3.Hash(b))
}

// decodeIndex keeps data, which must not be changed afterwards: the rows' text points into it.
func decodeIndex(data []byte) (rows []Row, ok bool) {
	end := len(data) - 8
	if end < len(indexMagic)+8 || string(data[:len(indexMagic)]) != indexMagic ||
		xxh3.Hash(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return nil, false
	}
	s := unsafe.String(&data[0], end)[len(indexMagic):]
	count := uint64At(s, 0)
	if s = s[8:]; count > uint64(len(s)/fixedSize) {
		return nil, false
	}
	rows = make([]Row, count)
	for i := range rows {
		if len(s) < fixedSize {
			return nil, false
		}
		r := &rows[i]
		r.Key, r.Revision = EntryKey(uint64At(s, 0)), uint64At(s, 8)
		r.Keys = match.Keys{ID: uint64At(s, 16), Link: uint64At(s, 24), Title: uint64At(s, 32)}
		r.place = int64(uint64At(s, 40))
		r.Marks, r.IsEvent, r.IsCopy = Marks(s[48])|Marks(s[49])<<8, s[50]&1 != 0, s[50]&2 != 0
		r.hasAliases = s[50]&4 != 0
		r.text, s = cutField(s[fixedSize:])
	}
	return rows, s == ""
}
