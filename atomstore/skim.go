package atomstore

import (
	"bytes"
	"os"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/sanitize"
)

// skim is scan for files that are as they were committed, as in a fresh copy of the store. The
// sums vouch for every byte, so it decodes only what a row needs. If they do not, ok is false.
func (s *Store) skim(source SourceKey) (rows []Row, ok bool) {
	keys, err := s.keys(source)
	if err != nil {
		return nil, false
	}
	folder, err := os.OpenRoot(s.path(source.folder())) // spares the kernel the way there for each file
	if err != nil {
		return nil, false
	}
	defer folder.Close()
	rows = make([]Row, 0, len(keys))
	var data bytes.Buffer
	for _, key := range keys {
		f, err := folder.Open(key.String() + ".atom")
		if err != nil {
			return nil, false
		}
		data.Reset()
		_, err = data.ReadFrom(f)
		if f.Close(); err != nil {
			return nil, false
		}
		row, ok := skimEntry(withLF(data.Bytes()))
		if !ok || row.Key != key {
			return nil, false
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, compareRows)
	return rows, s.intact(source, rows)
}

func skimEntry(data []byte) (Row, bool) {
	e, err := Unmarshal(abridged(data))
	if err == nil && sanitize.Text(e.Title.HTML) == "" { // its headline is from the body
		e, err = Unmarshal(data)
	}
	if err != nil {
		return Row{}, false
	}
	return newRow(e, xxh3.Hash(data)), true
}

// unindexed are the large elements that no row is made from, in the order in which Marshal writes them.
var unindexed = []struct{ start, end []byte }{
	{[]byte("<summary "), []byte("</summary>")},
	{[]byte("<content "), []byte("</content>")},
	{[]byte("<source"), []byte("</source>")},
}

// abridged returns an entry's document with one letter for the content of each unindexed element.
// Marshal escapes every "<" in a text, so no text can be taken for a tag.
func abridged(data []byte) []byte {
	short := make([]byte, 0, 1024)
	for _, tags := range unindexed {
		start := bytes.Index(data, tags.start)
		if start < 0 {
			continue
		}
		start += bytes.IndexByte(data[start:], '>') + 1
		if length := bytes.Index(data[start:], tags.end); length > 0 {
			short, data = append(append(short, data[:start]...), 'x'), data[start+length:]
		}
	}
	return append(short, data...)
}
