package rows

import (
	"bytes"
	"encoding/binary"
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

// IsOtherLayout reports whether data is the index of another version.
func IsOtherLayout(data []byte) bool {
	return bytes.HasPrefix(data, []byte(anyMagic)) && !bytes.HasPrefix(data, []byte(indexMagic))
}

// Encode returns the file of rows that are in order.
func Encode[K ~uint64, M ~uint16](rows []Row[K, M]) []byte {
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
		if r.WasReplaced {
			flags |= 8
		}
		b = appendField(append(b, byte(r.Marks), byte(r.Marks>>8), flags), r.text)
	}
	return binary.LittleEndian.AppendUint64(b, xxh3.Hash(b))
}

// Decode undoes Encode. It keeps data, which must not be changed afterwards: the rows' text points into it.
func Decode[K ~uint64, M ~uint16](data []byte) (rows []Row[K, M], ok bool) {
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
	rows = make([]Row[K, M], count)
	for i := range rows {
		if len(s) < fixedSize {
			return nil, false
		}
		r := &rows[i]
		r.Key, r.Revision = K(uint64At(s, 0)), uint64At(s, 8)
		r.Keys = match.Keys{ID: uint64At(s, 16), Link: uint64At(s, 24), Title: uint64At(s, 32)}
		r.place = int64(uint64At(s, 40))
		r.Marks, r.IsEvent, r.IsCopy = M(s[48])|M(s[49])<<8, s[50]&1 != 0, s[50]&2 != 0
		r.hasAliases, r.WasReplaced = s[50]&4 != 0, s[50]&8 != 0
		r.text, s = cutField(s[fixedSize:])
	}
	return rows, s == ""
}
