package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/atomstore"
)

// A record holds, by path, a hash of each file that Vesper wrote to a folder. It lies in the folder
// and is committed with it, so it is true wherever the site is copied and whatever befalls the store.
// It depends on nothing but the site's bytes. A file that it does not list is never removed.
type record map[string]uint64

// recordFile names a folder's record. Planets with template_files may share a folder, and are told
// apart by their first template's output.
func recordFile(firstTemplate string) string {
	if firstTemplate == "" {
		return ".vesper-files"
	}
	return ".vesper-files-" + atomstore.KeyOfEntry(firstTemplate).String()
}

// hashOf hashes a file's content, whichever line ends git or an upload has given it.
func hashOf(data []byte) uint64 { return xxh3.Hash(withLF(data)) }

func withLF(data []byte) []byte {
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte("\r"), nil)
}

// readRecord returns the record's text, or nil if there is none.
func readRecord(file string) ([]byte, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return withLF(data), err
}

// parseRecord reads lines of hash and path, and skips any other.
func parseRecord(text []byte) record {
	r := make(record, len(text)/48)
	for line := range strings.Lines(string(text)) {
		digits, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if hash, err := strconv.ParseUint(digits, 16, 64); err == nil && filepath.IsLocal(name) {
			r[name] = hash
		}
	}
	return r
}

func (r record) encode() []byte {
	text := make([]byte, 0, len(r)*64)
	for _, name := range slices.Sorted(maps.Keys(r)) {
		text = fmt.Appendf(text, "%016x %s\n", r[name], name)
	}
	return text
}
