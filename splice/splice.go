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
	"image/color"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/selection/foreign"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/venus/sitespec"
	"github.com/vesper-planet/vesper/sanitize"
	"github.com/vesper-planet/vesper/splice/internal/announce"
	"github.com/vesper-planet/vesper/splice/internal/search"
	"github.com/vesper-planet/vesper/splice/internal/site"
	"github.com/vesper-planet/vesper/splice/internal/theme"
	"github.com/vesper-planet/vesper/splice/internal/venus"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

// Options are the settings of a planet. Only Name is needed. Unless noted, they are the options
// of the same names in docs/config.md, and zero means none or no limit.
type Options struct {
	Name, Link, Description string
	OwnerName, OwnerEmail   string
	// Options are free values for templates.
	Options map[string]string

	// OutputDir is "output" by default.
	OutputDir string
	// Theme names a built-in theme. ThemeDir is a folder whose files override that theme's.
	// Its other files are published, so it must hold neither OutputDir nor the store.
	Theme, ThemeDir string
	// Logo is a picture's file or web address.
	Logo        string
	AccentColor color.Color
	Menu        []MenuLink
	// AssetHosts are as a content security policy names them, such as https://example.org.
	AssetHosts []string
	// WeeklyDigest is digest = weekly.
	WeeklyDigest bool

	// ItemsPerPage is 60 by default.
	ItemsPerPage, DaysPerPage, OlderPages int
	CalendarDaysBack, CalendarDaysAhead   int

	// Timezone is UTC by default, and the two formats are the theme's.
	Timezone                  *time.Location
	Locales                   []string
	DateFormat, NewDateFormat string

	EmbedHosts  []string
	Hide        []string
	Editions    []Edition
	Corrections []Correction

	PublishRegistry string
	// Hub is named in the feeds whose paths are in HubFeeds.
	Hub      string
	HubFeeds []string
	// ID is the URI by which the planet is known in what it publishes over XMPP.
	ID                                  string
	XMPPPublishService, XMPPPublishNode string

	// Venus holds the template_files and bill_of_materials to follow.
	//
	// Deprecated: Its type is internal, so only the vesper command can set it. Use ThemeDir.
	Venus *sitespec.Spec

	// Now is the clock, time.Now by default.
	Now func() time.Time `json:"-"`
}

// A Source is a subscription whose entries are shown. It is a struct, of which only Address is
// needed:
//
//   - Address string is the one under which spider stored the entries.
//   - IsList bool marks a reading list, which has no entries of its own.
//   - Folder string, if set, is a folder of Atom entry files to read in place of the store.
//   - File string, if set, is the local file or folder that spider reads. The site never overwrites it.
//   - Filter func(context.Context, *atomstore.Entry) (*atomstore.Entry, error), if set, changes
//     or drops the entries of a Folder before they are sanitized.
//   - Timezone *time.Location is that of the source's floating times, the planet's by default.
//   - Options map[string]string holds free values for templates.
//
// The other fields are the source's options of the same names in docs/config.md, such as Name,
// Link, Face, Authoritative, ItemsPerFeed, ActivityThreshold, Language and Editions.
type Source catalog.Settings

// A Lapse hides the posts that came from a source's former address while a stranger had it.
type Lapse = catalog.Lapse

// A Correction changes how one post is shown, or pins it. It is a struct, of which only Post is needed:
//
//   - Post string is the post's address or id, as in Options.Hide.
//   - Title and Link string, and Date time.Time, replace the post's. Title is plain text.
//   - PinnedUntil time.Time is the end of the last day on which it stands on top of the front page.
type Correction catalog.Correction

// A MenuLink is in the menu of every page. Its Link is an address, or a path in the site.
type MenuLink struct{ Title, Link string }

// A Splicer renders a planet with one set of options and one reading of its theme.
// It is safe for concurrent use.
type Splicer struct {
	options Options
	theme   *theme.Theme
	venus   *venus.Layout
	folders *foreign.Reader
	shelf   search.Shelf
}

// New reads the theme.
func New(o Options) (*Splicer, error) {
	o.OutputDir, o.ItemsPerPage = cmp.Or(o.OutputDir, "output"), cmp.Or(o.ItemsPerPage, 60)
	o.Timezone = cmp.Or(o.Timezone, time.UTC)
	if o.Now == nil {
		o.Now = time.Now
	}
	if err := checkEditions(o.Editions); err != nil {
		return nil, err
	}
	spec := cmp.Or(o.Venus, &sitespec.Spec{OutputDir: o.OutputDir, Private: []sitespec.Private{{What: "output_dir", Path: o.OutputDir}}})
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
	return &Splicer{options: o, theme: t, venus: layout, folders: &foreign.Reader{EmbedHosts: o.EmbedHosts}}, nil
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

func (s *Splicer) load(ctx context.Context, store *atomstore.Store, indexes index.Reader, sources []Source) (*Site, error) {
	o, now := &s.options, s.options.Now()
	selection := catalog.Options{Sources: catalogSettings(sources), Hide: o.Hide, Editions: s.editions(), Now: now.In(o.Timezone), Folders: s.folders}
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
	if err != nil {
		return nil, err
	}
	published, err := s.readPublished(store, c)
	if err != nil {
		return nil, err
	}
	weeks, err := readWeeks(store)
	if err != nil {
		return nil, err
	}
	tags, err := s.readTags(store)
	if err != nil {
		return nil, err
	}
	calendars, err := readCalendars(store)
	if err != nil {
		return nil, err
	}
	var menu []view.Link
	for _, link := range o.Menu {
		menu = append(menu, view.Link{Title: link.Title, Link: link.Link})
	}
	routes, err := site.New(c, s.theme, site.Options{
		Name: o.Name, Link: o.Link, Description: o.Description,
		OwnerName: o.OwnerName, OwnerEmail: o.OwnerEmail,
		Menu: menu, AssetHosts: o.AssetHosts, WeeklyDigest: o.WeeklyDigest, Weeks: weeks,
		Options:      o.Options,
		ItemsPerPage: o.ItemsPerPage, DaysPerPage: o.DaysPerPage, OlderPages: o.OlderPages,
		CalendarDaysBack: o.CalendarDaysBack, CalendarDaysAhead: o.CalendarDaysAhead,
		Zone: o.Timezone, Locales: o.Locales, EmbedHosts: o.EmbedHosts,
		PublishRegistry: o.PublishRegistry,
		Hub:             o.Hub,
		HubFeeds:        o.HubFeeds,
		Announce:        s.announceOptions(),
		Venus:           s.venus,
		KeptFeeds:       s.venus.Kept(published),
		Tags:            tags,
		Shelf:           &s.shelf,
		Calendars:       calendars,
	}, now)
	if err != nil {
		return nil, err
	}
	return &Site{catalog: c, published: &published, routes: routes}, nil
}

func catalogSettings(sources []Source) []catalog.Settings {
	settings := make([]catalog.Settings, len(sources))
	for i, source := range sources {
		settings[i] = catalog.Settings(source)
	}
	return settings
}

func (s *Splicer) announceOptions() announce.Options {
	return announce.Options{Service: s.options.XMPPPublishService, RiverNode: s.options.XMPPPublishNode, Planet: s.options.ID}
}

// CopyTheme copies a built-in theme to a folder, to be edited. It overwrites no file.
func CopyTheme(name, dir string) error { return theme.Copy(name, dir) }
