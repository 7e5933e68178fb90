package config

import (
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/ini"
)

var (
	ownThemes   = []string{"default", "compact"}
	venusThemes = []string{"classic_fancy", "asf", "musings", "mobile", "diveintomark", "django", "genshi_fancy"}
)

func (l *loader) theme() Theme {
	v := l.planetValue(l.doc, "output_theme")
	t := Theme{Name: unquote(v.text), Pos: v.Pos}
	if t.Name == "" {
		return t
	}
	t.Dir = find(t.Name, slices.Concat(l.inputDirs, under(l.inputDirs, []string{"themes"})), fs.FileInfo.IsDir)
	switch {
	case t.Dir != "" || slices.Contains(ownThemes, t.Name):
	case slices.Contains(venusThemes, path.Base(t.Name)):
		t.VenusBundled = true
		l.warn(t.Pos, "to keep its look, copy Venus's themes folder beside the config",
			"theme %s came with Venus and is not on disk, so the default theme is used", t.Name)
	default:
		l.fail(t.Pos, "name a folder, or one of Vesper's themes: "+strings.Join(ownThemes, ", "),
			"output_theme: no folder %q in the working folder, beside the config or under themes/", t.Name)
	}
	return t
}

// themeConfig reads the theme's own config.ini, if it has one.
func (l *loader) themeConfig(t Theme) *ini.File {
	if t.Dir == "" {
		return nil
	}
	name := find(defaultFile, []string{t.Dir}, isFile)
	if name == "" {
		return nil
	}
	if files := l.readAll([]string{name}); len(files) > 0 {
		return files[0]
	}
	return nil
}

// siteFiles are the options in which a planet adds to its theme, and does not
// override it.
type siteFiles struct {
	templates, materials     []ini.Line
	templateDirs, filterDirs []string
}

// siteOf reads them from a theme's document, or with no themeDir from the planet's.
func (l *loader) siteOf(doc *document, themeDir string) siteFiles {
	roots := l.inputDirs
	if themeDir != "" {
		roots = []string{themeDir}
	}
	return siteFiles{
		templates:    l.planetValue(doc, "template_files").words(),
		materials:    l.planetValue(doc, "bill_of_materials").words(),
		templateDirs: under(roots, strings.Fields(unquote(l.planetValue(doc, "template_directories").text))),
		filterDirs:   under(roots, strings.Fields(unquote(l.planetValue(doc, "filter_directories").text))),
	}
}

// under returns each of dirs as seen from each of roots.
func under(roots, dirs []string) []string {
	var paths []string
	for _, dir := range dirs {
		if dir = filepath.FromSlash(dir); filepath.IsAbs(dir) {
			paths = append(paths, dir)
			continue
		}
		for _, root := range roots {
			paths = append(paths, filepath.Join(root, dir))
		}
	}
	return paths
}

// searchPath puts folders in Venus's order, in which those that a theme borrows from come
// last: they hold stock files that a planet replaces with its own.
func (l *loader) searchPath(own []string, themeDir string, ofTheme []string) []string {
	dirs := slices.Concat(own, []string{themeDir}, l.inputDirs, ofTheme)
	return unique(slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" }))
}

func (l *loader) materials(words []ini.Line) []Material {
	var files []Material
	seen := map[string]bool{}
	for _, word := range words {
		if !isInside(word.Text) {
			l.warn(word.Pos, "name its folder in template_directories, and the file alone here",
				"bill_of_materials: %s is not copied, as it would land outside output_dir", word.Text)
		} else if pattern := path.Clean(word.Text); !seen[pattern] {
			seen[pattern] = true
			files = append(files, Material{Pattern: pattern, Pos: word.Pos})
		}
	}
	return files
}

// templates reads template_files. Of two that write the same file the later
// wins, which lets a planet replace a template of its theme.
func (l *loader) templates(p *Planet, words []ini.Line, dirs []string) []Template {
	var templates []Template
	l.templateSections = map[string]bool{}
	for _, word := range words {
		base := path.Base(filepath.ToSlash(word.Text))
		t := p.templateDefaults()
		t.Name, t.Path, t.Pos = word.Text, find(word.Text, dirs, isFile), word.Pos
		t.Output, t.Options = strings.TrimSuffix(base, path.Ext(base)), maps.Clone(p.Options)
		if path.Ext(base) == ".html" { // a page of a native theme, named so that it can have a section
			t.Output = base
		}
		for _, name := range unique([]string{base, t.Name}) {
			if s := l.doc.byName[name]; s != nil {
				l.templateSections[name] = true
				l.setTemplate(&t, s)
			}
		}
		if !isInside(t.Output) {
			l.fail(t.Pos, "index.html.tmpl writes index.html", "template_files: %q names no file to write", t.Name)
		}
		if !l.canRun(t.Name, t.Pos) {
			continue
		}
		i := slices.IndexFunc(templates, func(u Template) bool { return u.Output == t.Output })
		if i < 0 {
			templates = append(templates, t)
			continue
		}
		if old := templates[i]; old.Pos.File == t.Pos.File && old.Name != t.Name {
			l.warn(old.Pos, "", "%s is skipped: %s also writes %s", old.Name, t.Name, t.Output)
		}
		templates[i] = t
	}
	return templates
}

func (l *loader) setTemplate(t *Template, s *section) {
	for _, v := range s.values {
		l.checkContinuation(v)
		o, known := options[v.Key]
		if !known {
			l.checkSpelling(v)
		} else if o.template == nil && !o.display {
			l.ignored(v.Pos, "move it to [Planet]", "%s is ignored in a template's section", v.Key)
		}
		v = l.interpolate(l.doc, s, v)
		o.template.apply(l, t, v)
		expose(t.Options, v)
	}
}
