package output

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// A manifest says, by path, what each file of a folder was rendered from. It is kept in the store,
// and spares a build the rendering only while its entry for the folder's record matches that record.
// Which files are Vesper's is for the record to say.
type manifest map[string]entry

type entry struct {
	digest uint64
	facts  site.Facts
	size   int64
}

// entryOfRecord ties a manifest of so many other entries to the text of a record.
func entryOfRecord(text []byte, others int) entry {
	return entry{digest: hashOf(text) + uint64(others), size: int64(len(text))}
}

// manifestFile names the state file of a folder's manifest. One store may feed several sites.
// A folder below the working one is known by its relative path, so that a planet can be moved.
func manifestFile(dir string) string {
	if wd, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(wd, dir); err == nil && filepath.IsLocal(rel) {
			dir = rel
		}
	}
	return published.ManifestPrefix + atomstore.KeyOfEntry(filepath.ToSlash(filepath.Clean(dir))).String() + ".txt"
}

// readManifest reads lines of digest, facts, size and path. One that is damaged is skipped.
func readManifest(store *atomstore.Store, file string) (manifest, error) {
	data, err := state.File(store, file)
	m := make(manifest, len(data)/64)
	for line := range strings.Lines(string(withLF(data))) {
		if name, e, ok := parseEntry(line); ok {
			m[name] = e
		}
	}
	return m, err
}

// unblind gives their paths back to the entries from which an erasure has taken them.
func (m manifest) unblind(recordFile string, routes []*site.Route) {
	restore := func(name string) bool {
		blind := published.BlindPath(name)
		e, found := m[blind]
		if found {
			delete(m, blind)
			m[name] = e
		}
		return found
	}
	if restore(recordFile) {
		for _, route := range routes {
			restore(route.Path)
		}
	}
}

func parseEntry(line string) (name string, e entry, ok bool) {
	digestText, rest, _ := strings.Cut(line, " ")
	factsText, rest, _ := strings.Cut(rest, " ")
	sizeText, rest, _ := strings.Cut(rest, " ")
	name, whole := strings.CutSuffix(rest, "\n")
	digest, err1 := strconv.ParseUint(digestText, 16, 64)
	facts, err2 := strconv.ParseUint(factsText, 16, 64)
	size, err3 := strconv.ParseInt(sizeText, 10, 64)
	return name, entry{digest, site.Facts(facts), size}, whole && err1 == nil && err2 == nil && err3 == nil && filepath.IsLocal(name)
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
	if err := state.SetFile(change, manifestFile(dir), data); err != nil {
		return err
	}
	return store.Commit(change)
}
