// Package venus builds the part of a site that a config describes in Venus's terms:
// template_files, their sections, and bill_of_materials.
//
// Start at [Load], which reads files and runs nothing. docs/moving.md is the manual.
package venus

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/format/ini"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
)

const frontPage = "index.html"

// A Layout is one reading of a config's templates. It is safe for concurrent use.
type Layout struct {
	Templates []*Template
	// Alone says that the templates are the whole site, as in Venus. Otherwise they add to a theme's.
	Alone bool
	// ThemeDir is output_theme's folder, unless that is one of Venus's kind.
	ThemeDir string
	Warnings []string

	spec *sitespec.Spec
	// defaults has the planet's own settings, for a page that has no section.
	defaults *Template
	// typed holds the addresses of the sources that the operator wrote, and no reading list.
	typed map[string]bool
	files []string
}

// Load reads the templates that c names. A template that does not parse fails when it is used,
// so that it keeps no source from being fetched.
func Load(c *sitespec.Spec) *Layout {
	l := &Layout{spec: c, typed: make(map[string]bool, len(c.Sources))}
	for _, s := range c.Sources {
		l.typed[s.Address] = true
	}
	l.defaults = &Template{Template: l.settings(""), layout: l}
	if !isVenusTheme(c) {
		l.ThemeDir = c.Theme.Dir
	}
	for _, t := range c.Templates {
		l.add(t)
	}
	if c.Theme.VenusBundled {
		for _, output := range slices.Sorted(maps.Keys(stockFeeds)) {
			if l.find(output) == nil {
				l.add(l.settings(output + ".tmpl"))
			}
		}
	}
	themed := c.Theme.Name != "" && c.Theme.Dir == l.ThemeDir
	l.Alone = len(l.Templates) > 0 && !themed && !l.lacksFrontPage()
	l.checkMaterials()
	return l
}

// settings returns a template that has no section.
func (l *Layout) settings(name string) sitespec.Template {
	t := l.spec.Defaults
	t.Name, t.Output = name, strings.TrimSuffix(name, ".tmpl")
	t.DateFormat, t.NewDateFormat = cmp.Or(t.DateFormat, "%B %d, %Y %I:%M %p"), cmp.Or(t.NewDateFormat, "%B %d, %Y")
	return t
}

// isVenusTheme tells a folder of Venus's templates from a native theme that has a few beside its own.
func isVenusTheme(c *sitespec.Spec) bool {
	dir := c.Theme.Dir
	if dir == "" {
		return false
	}
	inside := func(file string) bool {
		rel, err := filepath.Rel(dir, file)
		return file != "" && err == nil && filepath.IsLocal(rel)
	}
	hasTemplates := false
	for _, t := range c.Templates {
		if kindOf(t.Name) != themePage && (inside(t.Path) || inside(t.Pos.File)) {
			if hasTemplates = true; t.Output == frontPage {
				return true
			}
		}
	}
	return hasTemplates && !slices.ContainsFunc([]string{frontPage, "words.ini", "parts", "assets"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// lacksFrontPage reports whether the config names a front page that cannot be made. The default
// theme then stands in, since the old page would stay in place and never change again.
func (l *Layout) lacksFrontPage() bool {
	names := strings.Fields(l.spec.Defaults.Options["template_files"])
	for _, t := range l.spec.Templates {
		names = append(names, t.Name)
	}
	return l.find(frontPage) == nil && slices.ContainsFunc(names, func(name string) bool {
		return strings.HasPrefix(path.Base(name), frontPage+".")
	})
}

func (l *Layout) find(output string) *Template {
	for _, t := range l.Templates {
		if t.Output == output {
			return t
		}
	}
	return nil
}

// For returns the template that writes a path, or else one that only has the planet's settings.
func (l *Layout) For(path string) *Template { return cmp.Or(l.find(path), l.defaults) }

// Digest covers what one template can learn of the others, and the planet's own settings.
func (l *Layout) Digest() digest.Sum {
	feed, _ := l.defaults.feed(&Input{})
	return digest.Of(l.defaults.Template).Text(feed).Add(uint64(len(l.typed)))
}

func (l *Layout) warn(pos ini.Pos, hint, format string, args ...any) {
	warning := fmt.Sprintf("%s: %s\nhint: %s", pos, fmt.Sprintf(format, args...), hint)
	if !slices.Contains(l.Warnings, warning) {
		l.Warnings = append(l.Warnings, warning)
	}
}

// expect adds to Files the places where a missing file may turn up. Some editors remove a file to save it.
func (l *Layout) expect(name string) {
	if filepath.IsAbs(name) {
		l.files = append(l.files, name)
		return
	}
	for _, dir := range l.spec.Materials.Dirs {
		l.files = append(l.files, filepath.Join(dir, name))
	}
}

// Files lists what the site is or would be made from, other than configs and entries.
func (l *Layout) Files() []string {
	files := slices.Clone(l.files)
	if l.ThemeDir == "" {
		return files
	}
	// The separator makes the walk follow a theme that is a symbolic link. Loading the theme
	// reports what cannot be read.
	_ = filepath.WalkDir(l.ThemeDir+string(filepath.Separator), func(file string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case d.IsDir() && d.Name() == ".git":
			return fs.SkipDir
		case !d.IsDir() && !strings.HasPrefix(d.Name(), "."):
			files = append(files, file)
		}
		return nil
	})
	return files
}
