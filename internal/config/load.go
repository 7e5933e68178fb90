package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

// defaultFile is read when no file is named.
const defaultFile = "config.ini"

// loader holds what one call of Load or Member has found so far.
type loader struct {
	report
	*layout
	patterns map[string]*Pattern
	strays   []string
	advice   map[string]string // a free key, and the option that it resembles

	templateSections map[string]bool
	inList           bool // it reads a reading list's member, of which only errors are reported
}

// layout is what Member still needs once the config is loaded.
type layout struct {
	doc          *document
	inputDirs    []string // the working folder, then those of the config files
	filterDirs   []string
	everywhere   Source // the patterns and filters that run before a source's own
	hasTemplates bool   // of Venus
}

func newLoader(lay *layout) *loader {
	return &loader{layout: lay, patterns: map[string]*Pattern{}, advice: map[string]string{}}
}

// Load reads config files, the later overriding the earlier; with none, it reads
// config.ini. Its error is a [Problems]. If the files could be read, that comes with what
// could be made of them, which is fit only for finding more faults.
func Load(paths ...string) (*Config, error) {
	if len(paths) == 0 {
		paths = []string{defaultFile}
	}
	l := newLoader(&layout{inputDirs: inputDirs(paths)})
	c := &Config{Files: slices.Clone(paths), given: slices.Clone(paths), layout: l.layout}
	files := l.readAll(paths)
	if len(files) < len(paths) {
		return nil, l.errors
	}
	l.doc = l.merge(files)

	site := l.siteOf(l.doc, "")
	var theme siteFiles
	c.Theme = l.theme()
	if file := l.themeConfig(c.Theme); file != nil {
		c.Files = append(c.Files, file.Name)
		theme = l.siteOf(l.merge([]*ini.File{file}), c.Theme.Dir)
		l.doc = l.merge(append([]*ini.File{file}, files...))
	}
	c.Materials.Dirs = l.searchPath(site.templateDirs, c.Theme.Dir, theme.templateDirs)
	l.filterDirs = l.searchPath(site.filterDirs, c.Theme.Dir, theme.filterDirs)

	c.Planet = l.planet(paths[0])
	c.Materials.Files = l.materials(slices.Concat(theme.materials, site.materials))
	c.Templates = l.templates(&c.Planet, slices.Concat(theme.templates, site.templates), c.Materials.Dirs)
	l.hasTemplates = len(c.Templates) > 0
	l.findLogo(c)
	c.Sources = l.sources()
	c.Editions = l.editions(c.Sources)
	c.Posts = l.posts(c.Planet.Timezone)

	if len(l.errors) > 0 {
		return c, l.errors.sorted(c.Files)
	}
	c.Warnings, c.Strays = l.warnings.sorted(c.Files), l.strays
	return c, nil
}

func (l *loader) readAll(paths []string) []*ini.File {
	var files []*ini.File
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err == nil {
			files = append(files, ini.Parse(path, data))
			continue
		}
		hint := ""
		if errors.Is(err, fs.ErrNotExist) {
			hint = "`vesper init` writes a starter config"
		}
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		l.fail(Pos{File: path}, hint, "cannot read the config: %v", err)
	}
	return files
}

func inputDirs(configs []string) []string {
	dirs := []string{"."}
	for _, path := range configs {
		dirs = append(dirs, filepath.Dir(path))
	}
	return unique(dirs)
}

// find looks for a file or folder in each of dirs, and returns "" if none has it.
func find(name string, dirs []string, want func(fs.FileInfo) bool) string {
	name = filepath.FromSlash(name)
	if filepath.IsAbs(name) {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err == nil && want(info) {
			return path
		}
	}
	return ""
}

func isFile(info fs.FileInfo) bool { return !info.IsDir() }
func isAnything(fs.FileInfo) bool  { return true }

// absolute falls back on the path itself when the working folder is gone;
// opening it then reports the cause.
func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// unique drops repeats, in place, and keeps the order.
func unique[T comparable](list []T) []T {
	seen := make(map[T]bool, len(list))
	return slices.DeleteFunc(list, func(item T) bool {
		repeat := seen[item]
		seen[item] = true
		return repeat
	})
}
