package output

import (
	"os"
	"path"
	"path/filepath"
	"regexp"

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

// isPage reports whether a file's name and content show that it is one of Vesper's pages.
func isPage(name string, data []byte) bool {
	return madeName.MatchString(name) || pageName.MatchString(name) && (site.Signed(data) || copies.IsCopy(path.Base(name), data))
}

// owns reports whether a file of the folder is Vesper's: the record lists it, and nobody has put a
// file of their own in its place. A page stays Vesper's if a script of the operator's reworks it.
func (u *Update) owns(name string) bool {
	hash, listed := u.record()[name]
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	return listed && err == nil && (hash == hashOf(data) || isPage(name, data))
}

// mayReplace reports whether an extra route may take the place of a file.
func (u *Update) mayReplace(name string) bool {
	old, err := os.ReadFile(filepath.Join(u.dir, name))
	return err == nil && site.Signed(old) || u.owns(name)
}

// restoreRecord enters the files that a lost or outdated record lacks, so that a post which is
// taken down does not stay on a forgotten page.
func (u *Update) restoreRecord(routes []*site.Route) {
	enter := func(name string, isOurs func(data []byte) bool) {
		if data, err := os.ReadFile(filepath.Join(u.dir, name)); err == nil && isOurs(data) {
			u.record()[name] = hashOf(data)
		}
	}
	rewritten := map[string]bool{} // whoever wrote them
	var fronts []string            // the folders of the planet and of its editions
	for _, route := range routes {
		rewritten[route.Path] = !route.Extra
		if path.Base(route.Path) == "index.html" || route.Path == "atom.xml" {
			fronts = append(fronts, path.Dir(route.Path))
		}
	}
	for name, e := range u.last {
		if u.recordText == nil && !rewritten[name] {
			enter(name, func(data []byte) bool { return e.size == int64(len(data)) || e.size == int64(len(withLF(data))) })
		}
	}
	for _, front := range fronts {
		for _, folder := range pageFolders {
			files, _ := os.ReadDir(filepath.Join(u.dir, front, folder)) // a site need not have them all
			for _, f := range files {
				if name := path.Join(front, folder, f.Name()); !rewritten[name] && (madeName.MatchString(name) || pageName.MatchString(name)) {
					enter(name, func(data []byte) bool { return isPage(name, data) })
				}
			}
		}
	}
}
