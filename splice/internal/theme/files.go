package theme

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/themes"
)

const (
	wordsName = "words.ini"
	partsDir  = "parts/"
	// maxDepth stops a symbolic link that leads to its own folder.
	maxDepth = 16
)

// wordsFileName matches words.ini, and its translations, such as words.de.ini and words.pt_br.ini.
var wordsFileName = regexp.MustCompile(`^words(\.[a-z]{2,3}([_-][a-z0-9]+)?)?\.ini$`)

// pageKinds gives the kinds of page that each template renders.
var pageKinds = map[string][]string{
	"index.html":    {"river"},
	"post.html":     {"post"},
	"list.html":     {"older", "source", "author", "tag", "archive"},
	"archives.html": {"archives"},
	"sources.html":  {"sources"},
	"search.html":   {"search"},
	"status.html":   {"status"},
	"calendar.html": {"calendar"},
	"month.html":    {"month"},
	"404.html":      {"404"},

	"calendar-week.html":   {"week"},
	"calendar-day.html":    {"day"},
	"calendar-group.html":  {"group"},
	"calendar-groups.html": {"groups"},
	"calendar-finder.html": {"finder"},

	// These are fragments.
	"embed-posts.html":  {"embed"},
	"embed-events.html": {"embed"},
	"digest-entry.html": {"digest"},
}

// private are the names that are never published: configs, which may hold secrets, Venus's
// templates, and what editors leave behind.
var private = []string{".*", "*.ini", "readme", "readme.*", "*.tmpl", "*.tmplc", "*.xslt", "*~", "#*#", "*.bak"}

type role int

const (
	ignoredFile role = iota
	wordsFile
	pageFile
	partFile
	assetFile
)

func roleOf(name string) role {
	name = strings.ToLower(name)
	isHTML := path.Ext(name) == ".html"
	isPrivate := slices.ContainsFunc(private, func(pattern string) bool {
		ok, _ := path.Match(pattern, path.Base(name))
		return ok
	})
	switch {
	case wordsFileName.MatchString(name):
		return wordsFile
	case isPrivate:
		return ignoredFile
	case strings.HasPrefix(name, partsDir) && isHTML:
		return partFile
	case strings.HasPrefix(name, partsDir):
		return ignoredFile
	case isHTML && !strings.Contains(name, "/"):
		return pageFile
	}
	return assetFile
}

// A file's label is its name in messages.
type file struct {
	label string
	data  []byte
}

// A layer is one folder's files, by path.
type layer map[string]file

// readLayers returns the folders that make up a theme. Each overrides those before it.
func readLayers(name, dir string) ([]layer, error) {
	var layers []layer
	for _, name := range slices.Compact([]string{themes.Default, cmp.Or(name, themes.Default)}) {
		files, err := themes.Open(name)
		if err != nil {
			return nil, err
		}
		l := layer{}
		if err := l.read(files, "built-in "+name, "."); err != nil {
			return nil, err
		}
		layers = append(layers, l)
	}
	if dir == "" {
		return layers, nil
	}
	l := layer{}
	if err := l.read(os.DirFS(dir), dir, "."); err != nil {
		return nil, fmt.Errorf("theme %s: %w", dir, err)
	}
	return append(layers, l), nil
}

// read adds a folder and those below it. Unlike fs.WalkDir, it follows symbolic links.
func (l layer) read(files fs.FS, label, dir string) error {
	if strings.Count(dir, "/") >= maxDepth {
		return fmt.Errorf("%s: folders nest more than %d deep", dir, maxDepth)
	}
	entries, err := fs.ReadDir(files, dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if strings.HasPrefix(entry.Name(), ".") || strings.EqualFold(name, "inc") {
			continue
		}
		info, err := fs.Stat(files, name)
		switch {
		case err == nil && info.IsDir():
			err = l.read(files, label, name)
		case roleOf(name) == ignoredFile:
			continue
		case err == nil && info.Mode().IsRegular():
			f := file{label: filepath.Join(label, filepath.FromSlash(name))}
			f.data, err = fs.ReadFile(files, name)
			l[canonical(name)] = f
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// foreignEndings are those of the templates of Venus, Pluto, Perlanet and site generators.
var foreignEndings = []string{".dj", ".genshi", ".erb", ".liquid", ".j2", ".jinja", ".jinja2", ".tt", ".mako"}

// dropForeign takes out the templates in other languages, which would be published as they are.
// It returns their labels.
func (l layer) dropForeign() (labels []string) {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		if slices.Contains(foreignEndings, strings.ToLower(path.Ext(name))) {
			labels = append(labels, l[name].label)
			delete(l, name)
		}
	}
	return labels
}

// dropOldSearch takes out the files that read the search index of 0.2, and would find nothing in
// today's. It returns their labels.
func (l layer) dropOldSearch() (labels []string) {
	for _, old := range [...]struct{ name, sign string }{{"search.html", ".Scripts"}, {"assets/search.js", "vesperSearch = (rows)"}} {
		if f := l[old.name]; strings.Contains(charset.Text(f.data), old.sign) {
			labels = append(labels, f.label)
			delete(l, old.name)
		}
	}
	return labels
}

// canonical lets Index.html override index.html on every file system.
func canonical(name string) string {
	lower := strings.ToLower(name)
	switch r := roleOf(name); {
	case r == wordsFile:
		return strings.ReplaceAll(lower, "_", "-")
	case r == partFile || pageKinds[lower] != nil:
		return lower
	}
	return name
}

// Copy writes a built-in theme into a folder, complete. If any of its files is there already,
// it writes nothing.
func Copy(name, dir string) error {
	layers, err := readLayers(name, "")
	if err != nil {
		return err
	}
	targets := map[string][]byte{}
	for _, l := range layers {
		for name, f := range l {
			targets[filepath.Join(dir, filepath.FromSlash(name))] = f.data
		}
	}
	for _, target := range slices.Sorted(maps.Keys(targets)) {
		if _, err := os.Lstat(target); err == nil {
			return fmt.Errorf("%s: %w, so nothing was copied", target, fs.ErrExist)
		}
	}
	for target, data := range targets {
		if err := create(target, data); err != nil {
			return err
		}
	}
	return nil
}

func create(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
