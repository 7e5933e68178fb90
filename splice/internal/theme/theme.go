// Package theme renders pages with a built-in theme, and with the user's files laid over it.
//
// Start at Load. It only reads files: each template is parsed when it is first used, because
// a run that finds nothing new renders nothing. docs/templates.md is the manual for a theme's author.
package theme

import (
	"fmt"
	"html/template"
	"image/color"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/format/charset"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// Options choose a theme.
type Options struct {
	// Name is a built-in theme, or empty for the default. Dir, if set, overrides it file by file.
	Name, Dir string
	// Logo is a file or a web address. Like Accent, it may be unset.
	Logo    string
	Accent  color.Color
	Locales []string
	// HasMenu says that the planet has a menu to show.
	HasMenu bool
	// Link and AssetHosts say from where the pages may load style sheets.
	Link       string
	AssetHosts []string
	// DateFormat and DayFormat, if set, replace the theme's formats for a post and for a day.
	DateFormat, DayFormat string
}

// A Theme is safe for concurrent use.
type Theme struct {
	options    Options
	files      layer
	words      *words
	wordLayers []wordLayer
	logo       *logo // nil without one
	logoErr    error
	// outdated are the labels of the user's files that were passed over.
	outdated []string
	// foreign are those of its templates in other languages.
	foreign []string
	// own are the paths of the user's files, sorted.
	own []string
	// siblings holds the theme in other locales.
	siblings sync.Map
	// pages holds the templates by file name.
	pages map[string]func() (*template.Template, error)
	parts func() ([]definition, error)
	// partSet holds the parts for use outside a page, and lineNames what "line-name" makes of each name.
	partSet   func() (*template.Template, error)
	lineNames sync.Map
	// askers holds the templates that name LastPost.
	askers func() []string
}

// An Asset is a file that is copied into the site.
type Asset struct {
	Path string
	Data []byte
}

// Load reads a theme's files.
func Load(o Options) (*Theme, error) {
	layers, err := readLayers(o.Name, o.Dir)
	if err != nil {
		return nil, err
	}
	outdated := layers[len(layers)-1].dropOldSearch()
	foreign := layers[len(layers)-1].dropForeign()
	files, wordLayers := layer{}, make([]wordLayer, len(layers))
	for i, l := range layers {
		maps.Copy(files, l)
		if wordLayers[i], err = readWordLayer(l, i == 0); err != nil {
			return nil, err
		}
	}
	if o.Accent != nil {
		files[accentSheet] = file{"accent_color", accentCSS(o.Accent)}
	}
	t := newTheme(o, files, wordLayers)
	t.outdated, t.foreign = outdated, foreign
	if o.Dir != "" {
		t.own = slices.Sorted(maps.Keys(layers[len(layers)-1]))
	}
	if o.Logo != "" {
		t.logo, t.logoErr = files.readLogo(o.Logo)
	}
	return t, nil
}

// Inputs lists the files that were read from outside the theme's folder.
func (t *Theme) Inputs() []string {
	if t.options.Logo == "" || address.IsWeb(t.options.Logo) {
		return nil
	}
	return []string{t.options.Logo}
}

func newTheme(o Options, files layer, wordLayers []wordLayer) *Theme {
	t := &Theme{options: o, files: files, wordLayers: wordLayers, pages: map[string]func() (*template.Template, error){}}
	t.words, t.parts = newWords(wordLayers, o), sync.OnceValues(t.parseParts)
	t.partSet = sync.OnceValues(func() (*template.Template, error) { return t.withParts(nil) })
	t.askers = sync.OnceValue(func() []string { return t.mentioning("LastPost") })
	for _, name := range t.names(pageFile) {
		t.pages[name] = sync.OnceValues(func() (*template.Template, error) { return t.parsePage(name) })
	}
	return t
}

// In returns the theme in another locale.
func (t *Theme) In(locales []string) *Theme {
	key := strings.Join(locales, " ")
	sibling, ok := t.siblings.Load(key)
	if !ok {
		o := t.options
		o.Locales = locales
		other := newTheme(o, t.files, t.wordLayers)
		other.logo = t.logo
		sibling, _ = t.siblings.LoadOrStore(key, other)
	}
	return sibling.(*Theme)
}

// Render writes a page with the template in a file such as index.html. After an error,
// w may hold part of the page.
func (t *Theme) Render(w io.Writer, file string, page *view.Page) error {
	load, ok := t.pages[file]
	if !ok {
		return fmt.Errorf("the theme has no template %s", file)
	}
	tmpl, err := load()
	if err != nil {
		return err
	}
	return explain(tmpl.Execute(w, page))
}

// AsksForLastPost reports whether a page's template, or any part, may use a source's LastPost.
func (t *Theme) AsksForLastPost(file string) bool {
	return slices.ContainsFunc(t.askers(), func(path string) bool { return path == file || roleOf(path) == partFile })
}

// Assets returns the files to copy, by path.
func (t *Theme) Assets() []Asset {
	var assets []Asset
	for _, name := range t.names(assetFile) {
		assets = append(assets, Asset{name, t.files[name].data})
	}
	return assets
}

// Extras names the user's further page templates. Each becomes a page with the front page's data.
func (t *Theme) Extras() []string {
	return slices.DeleteFunc(t.names(pageFile), func(name string) bool { return pageKinds[name] != nil })
}

// CutsMonths reports whether the theme's month can leave its events to the pages of its days.
func (t *Theme) CutsMonths() bool {
	return strings.Contains(charset.Text(t.files["month.html"].data), ".Cut")
}

// Fingerprint changes whenever a file or an option does.
func (t *Theme) Fingerprint() uint64 {
	h := xxh3.New()
	fmt.Fprintf(h, "%q %q %q", t.options.Locales, t.words.text, t.logoLink(""))
	for _, name := range slices.Sorted(maps.Keys(t.files)) {
		fmt.Fprintf(h, "%q %x", name, xxh3.Hash(t.files[name].data))
	}
	return h.Sum64()
}

// names returns the paths of the files of one role, sorted.
func (t *Theme) names(r role) []string {
	var names []string
	for name := range t.files {
		if roleOf(name) == r {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
