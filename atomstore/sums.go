package atomstore

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// sums holds, by source, the sum of its entries' revisions. It is committed with the entries, and
// so exposes an index that is whole but from another time, as after a restore that skipped index/.
type sums map[SourceKey]uint64

const sumsName = "sums"

func sumOf(rows []row) (sum uint64) {
	for i := range rows {
		sum += rows[i].Revision
	}
	return sum
}

// match reports whether the rows are those that were last committed for the source.
func (m sums) match(source SourceKey, rows []row) bool {
	sum, ok := m[source]
	return ok && sum == sumOf(rows)
}

// readSums skips a damaged line, which costs a rebuild of that source's index.
func (s *Store) readSums() (sums, error) {
	data, err := s.state(sumsName)
	m := make(sums, len(data)/48)
	for line := range strings.Lines(string(data)) {
		source, digits, _ := strings.Cut(strings.TrimSpace(line), " ")
		if sum, err := strconv.ParseUint(digits, 16, 64); err == nil {
			m[SourceKey(source)] = sum
		}
	}
	return m, err
}

// A sumsCache spares a reader of many sources the parsing of the sums for each.
type sumsCache struct {
	mu   sync.Mutex
	file os.FileInfo
	sums sums
}

// intact reports whether the rows are as they were last committed.
func (s *Store) intact(source SourceKey, rows []row) bool {
	file, err := os.Stat(s.path(path.Join(stateDir, sumsName)))
	if err != nil {
		return false
	}
	c := s.committed
	c.mu.Lock()
	defer c.mu.Unlock()
	// A file's number and time can be reused, so only a match is believed of the cache.
	if c.file != nil && os.SameFile(c.file, file) && c.file.ModTime().Equal(file.ModTime()) && c.sums.match(source, rows) {
		return true
	}
	if c.sums, err = s.readSums(); err != nil {
		return false
	}
	c.file = file
	return c.sums.match(source, rows)
}

func (m sums) encode() []byte {
	data := make([]byte, 0, len(m)*64)
	for _, source := range slices.Sorted(maps.Keys(m)) {
		data = fmt.Appendf(data, "%s %016x\n", source, m[source])
	}
	return data
}
