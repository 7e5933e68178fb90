package output

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// A manifest lists the files that Vesper wrote to a folder, by path.
type manifest map[string]record

type record struct {
	digest uint64
	facts  site.Facts
	size   int64
}

// inFlight is the record of a file that was being written.
var inFlight = record{size: -2}

// manifestFile names the state file of a folder's manifest. One store may feed several sites.
// A folder below the working one is known by its relative path, so that a planet can be moved.
func manifestFile(dir string) string {
	if wd, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(wd, dir); err == nil && filepath.IsLocal(rel) {
			dir = rel
		}
	}
	return "site-" + atomstore.KeyOfEntry(filepath.ToSlash(filepath.Clean(dir))).String() + ".txt"
}

// readManifest reads lines of digest, facts, size and path. One that is damaged is skipped:
// that file is rendered again, or if it is no longer produced, left alone.
func readManifest(store *atomstore.Store, dir string) (manifest, error) {
	data, err := store.State(manifestFile(dir))
	m := make(manifest, len(data)/64)
	for line := range strings.Lines(string(data)) {
		digestText, rest, _ := strings.Cut(line, " ")
		factsText, rest, _ := strings.Cut(rest, " ")
		sizeText, rest, _ := strings.Cut(rest, " ")
		name, whole := strings.CutSuffix(rest, "\n")
		digest, err1 := strconv.ParseUint(digestText, 16, 64)
		facts, err2 := strconv.ParseUint(factsText, 16, 64)
		size, err3 := strconv.ParseInt(sizeText, 10, 64)
		if whole && err1 == nil && err2 == nil && err3 == nil && filepath.IsLocal(name) {
			m[name] = record{digest, site.Facts(facts), size}
		}
	}
	return m, err
}

func (m manifest) save(store *atomstore.Writer, dir string) error {
	data := make([]byte, 0, len(m)*80)
	for _, name := range slices.Sorted(maps.Keys(m)) {
		r := m[name]
		data = append(strconv.AppendUint(data, r.digest, 16), ' ')
		data = append(strconv.AppendUint(data, uint64(r.facts), 16), ' ')
		data = append(strconv.AppendInt(data, r.size, 10), ' ')
		data = append(append(data, name...), '\n')
	}
	change := store.Change("")
	if err := change.SetState(manifestFile(dir), data); err != nil {
		return err
	}
	return store.Commit(change)
}
