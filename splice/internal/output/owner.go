package output

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/vesper-planet/vesper/internal/store/copies"
	"github.com/vesper-planet/vesper/splice/internal/site"
)

// pageFolders hold the routes that come and go with posts, tags and sources.
var pageFolders = []string{"archive", "authors", "calendar", "page", "pictures", "posts", "registry", "search", "sources", "tags"}

var (
	// madeName matches the paths that nobody but Vesper would choose.
	madeName = regexp.MustCompile(`^([\w-]+/)?(posts/[0-9a-f]{16}\.html|registry/[0-9a-f]{16}\.xml|sources/[a-z0-9-]*[0-9a-f]{16}(\.\d+)?\.html|calendar/[a-z0-9-]*[0-9a-f]{16}\.ics)$`)
	// pageName matches those that an operator might choose too, so that the content must tell.
	pageName = regexp.MustCompile(`^([\w-]+/)?(archive/(\d{4}-\d\d|undated)(\.\d+)?\.html|calendar/\d{4}-\d\d\.html|` +
		`page/(\d+|older(\.\d+)?)\.html|search/[\w-]+\.js|(authors|tags)/[^/]+\.(html|xml)|pictures/[0-9a-f]{32}\.\w+)$`)
)

// wrote reports whether Vesper wrote a file of the folder: by the record, by a manifest, or where
// both are lost, by the file's name and content.
func (u *Update) wrote(name string, data []byte) bool {
	if hash, ok := u.record()[name]; ok && hash == hashOf(data) {
		return true
	}
	for _, m := range u.manifests {
		if e, ok := m[name]; ok && (e == inFlight || e.size == int64(len(data)) || e.size == int64(len(withLF(data)))) {
			return true
		}
	}
	return madeName.MatchString(name) || pageName.MatchString(name) && (site.Signed(data) || copies.IsCopy(path.Base(name), data))
}

// unrecorded lists the files that look like Vesper's pages, whatever the record says.
func (u *Update) unrecorded() (names []string) {
	var folders []string
	for name := range u.next {
		if front := path.Dir(name); path.Base(name) == "index.html" || name == "atom.xml" { // of the planet, or of an edition
			for _, folder := range pageFolders {
				folders = append(folders, path.Join(front, folder))
			}
		}
	}
	for _, folder := range folders {
		files, _ := os.ReadDir(filepath.Join(u.dir, folder)) // a site need not have them all
		for _, f := range files {
			name := path.Join(folder, f.Name())
			if _, current := u.next[name]; !current && (madeName.MatchString(name) || pageName.MatchString(name)) {
				names = append(names, name)
			}
		}
	}
	return names
}

// inputsIn returns those of a planet's input files and folders that lie in dir, relative to it.
func inputsIn(dir string, inputs []string) map[string]bool {
	root, inside := resolve(dir), map[string]bool{}
	for _, input := range inputs {
		// An input that is a symbolic link is lost if either end is replaced.
		for _, file := range []string{resolve(input), filepath.Join(resolve(filepath.Dir(input)), filepath.Base(input))} {
			if rel, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(rel) {
				inside[strings.ToLower(filepath.ToSlash(rel))] = true
			}
		}
	}
	return inside
}

// isInput reports whether a path is one of the planet's inputs, or lies below one. Letter case is
// ignored, as some file systems do.
func (u *Update) isInput(name string) bool {
	inputs := u.inputs()
	for name = strings.ToLower(name); len(inputs) > 0 && name != "."; name = path.Dir(name) {
		if inputs[name] {
			return true
		}
	}
	return false
}

// resolve returns the absolute path, without symbolic links, of a file that need not exist.
func resolve(file string) string {
	if abs, err := filepath.Abs(file); err == nil {
		file = abs
	}
	if target, err := filepath.EvalSymlinks(file); err == nil {
		return target
	}
	if parent := filepath.Dir(file); parent != file {
		return filepath.Join(resolve(parent), filepath.Base(file))
	}
	return file
}
