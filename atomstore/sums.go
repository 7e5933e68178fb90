package atomstore

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// sums holds, by source, the sum of its entries' revisions. It is committed with the entries, and
// so exposes an index that is whole but from another time, as after a restore that skipped index/.
type sums map[SourceKey]uint64

const sumsName = "sums"

func sumOf(rows []Row) (sum uint64) {
	for i := range rows {
		sum += rows[i].Revision
	}
	return sum
}

// match reports whether the rows are those that were last committed for the source.
func (m sums) match(source SourceKey, rows []Row) bool {
	sum, ok := m[source]
	return ok && sum == sumOf(rows)
}

// readSums skips a damaged line, which costs a rebuild of that source's index.
func (s *Store) readSums() (sums, error) {
	data, err := s.State(sumsName)
	m := make(sums, len(data)/48)
	for line := range strings.Lines(string(data)) {
		source, digits, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if sum, err := strconv.ParseUint(digits, 16, 64); err == nil {
			m[SourceKey(source)] = sum
		}
	}
	return m, err
}

func (m sums) encode() []byte {
	data := make([]byte, 0, len(m)*64)
	for _, source := range slices.Sorted(maps.Keys(m)) {
		data = fmt.Appendf(data, "%s %016x\n", source, m[source])
	}
	return data
}
