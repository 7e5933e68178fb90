// Package splice selects entries from a store and renders them as a site: pages, feeds,
// calendars and a registry.
//
// Start with [New] and [Splicer.Build]. The same input gives the same bytes. Only files that
// differ are written, and if a template fails, none is.
package splice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/selection/foreign"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/announce"
	"github.com/vesper-planet/vesper/splice/internal/search"
	"github.com/vesper-planet/vesper/splice/internal/site"
	"github.com/vesper-planet/vesper/splice/internal/theme"
	"github.com/vesper-planet/vesper/splice/internal/venus"
	"github.com/vesper-planet/vesper/splice/options"
)

// What a site is built from. Package [options] describes the fields.
type (
	// Options are the settings of a planet. Only Name is needed.
	Options = options.Site
	// A Source is a subscription whose entries are shown. Only Address is needed.
	Source = options.Source
	// A Lapse hides the posts that came from a source's former address while a stranger had it.
	Lapse = options.Lapse
	// An Edition is a sub-planet in a folder of its own.
	Edition = options.Edition
	// A Correction changes how one post is shown, or pins it.
	Correction = options.Correction
	// A MenuLink is in the menu of every page.
	MenuLink = options.MenuLink
)

// A Splicer renders a planet with one set of options and one reading of its theme.
// It is safe for concurrent use.
type Splicer struct {
	options Options
	theme   *theme.Theme
	spec    *sitespec.Spec
	venus   *venus.Layout
	folders *foreign.Reader
	shelf   search.Shelf
}

// New reads the theme.
func New(o Options) (*Splicer, error) { return newSplicer(o, nil) }

// newSplicer also follows Venus's template_files and bill_of_materials, if spec has them.
func newSplicer(o Options, spec *sitespec.Spec) (*Splicer, error) {
	o.OutputDir, o.ItemsPerPage = cmp.Or(o.OutputDir, "output"), cmp.Or(o.ItemsPerPage, 60)
	o.Timezone = cmp.Or(o.Timezone, time.UTC)
	if o.Now == nil {
		o.Now = time.Now
	}
	if err := checkEditions(o.Editions); err != nil {
		return nil, err
	}
	spec = cmp.Or(spec, &sitespec.Spec{OutputDir: o.OutputDir, Private: []sitespec.Private{{What: "output_dir", Path: o.OutputDir}}})
	layout := venus.Load(spec)
	if o.ThemeDir = cmp.Or(o.ThemeDir, layout.ThemeDir); o.ThemeDir != "" {
		if err := spec.CheckPublished(o.ThemeDir); err != nil {
			return nil, err
		}
		layout.ThemeDir = o.ThemeDir
	}
	t, err := theme.Load(theme.Options{
		Name: o.Theme, Dir: o.ThemeDir, Logo: o.Logo, Accent: o.AccentColor, HasMenu: len(o.Menu) > 0,
		Link: o.Link, AssetHosts: o.AssetHosts,
		Locales: o.Locales, DateFormat: o.DateFormat, DayFormat: o.NewDateFormat,
	})
	if err != nil {
		return nil, err
	}
	return &Splicer{options: o, theme: t, spec: spec, venus: layout, folders: &foreign.Reader{EmbedHosts: o.EmbedHosts}}, nil
}

// Check tries every template on a sample page, and returns all that is wrong with them.
func (s *Splicer) Check() []error { return append(s.theme.Check(), s.venus.Check()...) }

// Warnings returns the faults that cost a part of the site, such as a template that is not on disk.
func (s *Splicer) Warnings() []string { return slices.Concat(s.venus.Warnings, s.theme.Warnings()) }

// Inputs lists the files that the templates and the theme were read from, or looked for in.
// A change to any calls for a new Splicer.
func (s *Splicer) Inputs() []string { return slices.Concat(s.venus.Files(), s.theme.Inputs()) }

// Load returns the site that Build would write. It takes no lock, and writes nothing.
func (s *Splicer) Load(ctx context.Context, store *atomstore.Store, sources []Source) (*Site, error) {
	return s.load(ctx, store, index.Of(store), sources)
}

// catalog returns what the planet shows at a moment.
func (s *Splicer) catalog(ctx context.Context, store *atomstore.Store, indexes index.Reader, sources []Source, now time.Time) (*catalog.Catalog, error) {
	o := &s.options
	selection := catalog.Options{Sources: sources, Hide: o.Hide, Editions: s.editions(), Now: now.In(o.Timezone), Folders: s.folders}
	for _, correction := range o.Corrections {
		correction.Link = sanitize.URL(correction.Link, "")
		selection.Corrections = append(selection.Corrections, catalog.Correction(correction))
	}
	c, err := catalog.Load(ctx, store, indexes, selection)
	if err != nil {
		return nil, err
	}
	// A folder that is not mounted today must not take its pages, records and nodes with it.
	for _, source := range c.Sources {
		if source.Err != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", source.Address, source.Err))
		}
	}
	return c, err
}

func (s *Splicer) load(ctx context.Context, store *atomstore.Store, indexes index.Reader, sources []Source) (*Site, error) {
	now := s.options.Now()
	c, err := s.catalog(ctx, store, indexes, sources, now)
	if err != nil {
		return nil, err
	}
	record, err := published.File.Read(store)
	if err != nil {
		return nil, err
	}
	templates := s.templatesIn(record, c)
	routes, err := site.New(c, s.theme, site.Options{
		Site:      s.options,
		Announce:  s.announceOptions(),
		Venus:     s.venus,
		KeptFeeds: s.venus.Kept(templates),
		Published: *record,
		Shelf:     &s.shelf,
	}, now)
	if err != nil {
		return nil, err
	}
	return &Site{catalog: c, templates: &templates, routes: routes}, nil
}

func (s *Splicer) announceOptions() announce.Options {
	return announce.Options{Service: s.options.XMPPPublishService, RiverNode: s.options.XMPPPublishNode, Planet: s.options.ID}
}

// CopyTheme copies a built-in theme to a folder, to be edited. It overwrites no file.
func CopyTheme(name, dir string) error { return theme.Copy(name, dir) }
