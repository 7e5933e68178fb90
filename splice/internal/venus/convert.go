package venus

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/format/ini"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
	"github.com/vesper-planet/vesper/themes"
)

// A conversion is a native theme in the making.
type conversion struct {
	*Layout
	out             map[string][]byte // by path in the theme
	names, sections []string
}

// Convert writes the templates and materials to dir as a native theme that renders the same
// files. If any of its files is there already, it writes nothing.
func (l *Layout) Convert(dir string) error {
	c := &conversion{Layout: l, out: map[string][]byte{}}
	for _, t := range l.Templates {
		if err := c.template(t); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(c.names, func(name string) bool { return kindOf(name) == themePage }) {
		return errors.New("nothing to convert: template_files names no .html.tmpl file that is on disk")
	}
	var sources []catalog.Settings
	for _, s := range l.spec.Sources {
		sources = append(sources, catalog.Settings{Address: s.Address, Face: s.Face})
	}
	for _, m := range l.Materials(sources, false) {
		if err := c.copy(m.Path, m.File); err != nil {
			return err
		}
	}
	if err := c.writeConfig(); err != nil {
		return err
	}
	return c.save(dir)
}

func (c *conversion) template(t *Template) error {
	if t.err != nil {
		return t.err
	}
	name := filepath.Base(t.Name)
	if native, ok := t.native(); ok {
		name, c.out[t.Output] = t.Output, []byte(native)
	} else if t.kind == themePage {
		return fmt.Errorf("%s is a native theme already", c.ThemeDir)
	} else {
		for _, file := range t.files {
			rel, err := filepath.Rel(filepath.Dir(t.Path), file)
			if err != nil || !filepath.IsLocal(rel) {
				return fmt.Errorf("%s reads %s, which is outside its folder: move it there first", t.Path, file)
			}
			if err := c.copy(rel, file); err != nil {
				return err
			}
		}
	}
	c.names = append(c.names, name)
	if lines := t.section(); lines != "" {
		c.sections = append(c.sections, "["+name+"]\n"+lines)
	}
	return nil
}

// native returns the template's translation, if a theme can have it as a page. A name such as
// list.html means something else there.
func (t *Template) native() (string, bool) {
	builtIn, err := themes.Open(themes.Default)
	if err != nil || t.parsed == nil || kindOf(t.Output) != themePage {
		return "", false
	}
	if _, err := fs.Stat(builtIn, t.Output); err == nil && t.Output != frontPage {
		return "", false
	}
	source, err := t.parsed.Native()
	return source, err == nil
}

// section returns the lines of the template's section.
func (t *Template) section() (lines string) {
	for _, key := range slices.Sorted(maps.Keys(t.Options)) {
		if key != "filters" && t.Options[key] != t.layout.spec.Defaults.Options[key] {
			lines += line(key, t.Options[key])
		}
	}
	var filters []string
	for _, f := range t.Filters {
		filters = append(filters, filterWord(f))
	}
	if filters != nil {
		lines += line("filters", strings.Join(filters, " "))
	}
	return lines
}

// filterWord names a filter where it is now, since a file in a theme would be published.
func filterWord(f sitespec.Filter) string {
	word := f.Path
	if here, err := os.Getwd(); err == nil {
		if rel, err := filepath.Rel(here, f.Path); err == nil {
			word = filepath.ToSlash(rel)
		}
	}
	separator := "?"
	for _, arg := range f.Args {
		word, separator = word+separator+url.QueryEscape(arg.Key)+"="+url.QueryEscape(arg.Value), "&"
	}
	if f.Tee != "" {
		word += ">" + f.Tee
	}
	return word
}

func line(key, value string) string {
	return key + " = " + strings.ReplaceAll(value, "\n", "\n  ") + "\n"
}

// writeConfig writes the theme's config.ini, with what the old theme's said of other things.
func (c *conversion) writeConfig() error {
	var bill []string
	for _, m := range c.spec.Materials.Files {
		bill = append(bill, m.Pattern)
	}
	// A converted page has no links to older ones, and its own links start from the site's root.
	own := map[string]string{"template_files": strings.Join(c.names, "\n"), "bill_of_materials": strings.Join(bill, "\n"), "older_pages": "0"}
	var others []string
	if old := locate("config.ini", []string{c.spec.Theme.Dir}); old != "" {
		data, err := os.ReadFile(old)
		if err != nil {
			return err
		}
		others = c.inherit(ini.Parse(old, data), own)
	}
	planet := "[Planet]\n"
	for _, key := range slices.Sorted(maps.Keys(own)) {
		if own[key] != "" {
			planet += line(key, own[key])
		}
	}
	c.out["config.ini"] = []byte(strings.Join(slices.Concat([]string{planet}, c.sections, others), "\n"))
	return nil
}

// inherit adds the old theme's options to own, and returns its sections that are no template's.
func (c *conversion) inherit(old *ini.File, own map[string]string) (sections []string) {
	for _, s := range old.Sections {
		text := "[" + s.Name + "]\n"
		for _, v := range s.Values {
			_, taken := own[v.Key]
			switch {
			case !strings.EqualFold(s.Name, "Planet"):
				text += line(v.Key, v.Text())
			case v.Key == "filter_directories":
				for dir := range strings.FieldsSeq(v.Text()) {
					abs, _ := filepath.Abs(filepath.Join(c.spec.Theme.Dir, dir)) // the working folder has just been read from
					own[v.Key] = strings.TrimSpace(own[v.Key] + " " + abs)
				}
			case !taken && v.Key != "template_directories":
				own[v.Key] = v.Text()
			}
		}
		if !strings.EqualFold(s.Name, "Planet") && !slices.ContainsFunc(c.spec.Templates, func(t sitespec.Template) bool { return t.Name == s.Name }) {
			sections = append(sections, text)
		}
	}
	return sections
}

func (c *conversion) copy(name, file string) error {
	data, err := os.ReadFile(file)
	if other, taken := c.out[name]; err == nil && taken && !bytes.Equal(other, data) {
		return fmt.Errorf("%s: the theme would have two files called %s", file, name)
	}
	c.out[name] = data
	return err
}

func (c *conversion) save(dir string) error {
	names := slices.Sorted(maps.Keys(c.out))
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return fmt.Errorf("%s: %w, so nothing was written", filepath.Join(dir, name), fs.ErrExist)
		}
	}
	for _, name := range names {
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, c.out[name], 0o666); err != nil {
			return err
		}
	}
	return nil
}
