// Package planet turns a config into the options of spider and splice, and does the work behind
// each command. The command line and the server both go through it.
package planet

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/inside"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/selection/foreign"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/transport/xmpp"
	"github.com/vesper-planet/vesper/spider"
	"github.com/vesper-planet/vesper/splice"
)

// Options are what the command line adds to a config.
type Options struct {
	// Configs are the config files, config.ini by default. Commands that edit write to the first.
	Configs []string
	Now     func() time.Time
	// MachineClock says that Now is the machine's, which the hosts may then show to be wrong.
	MachineClock bool
	Logger       *slog.Logger
}

// A Planet is one reading of a config and its theme.
type Planet struct {
	Config *config.Config
	Store  *atomstore.Store

	options Options
	spider  *spider.Spider
	splicer *splice.Splicer
	filters *filterSet
	account xmpp.Account
	xmpp    *xmpp.Client // nil without an account
	// warnings are those that only show once the config is put to use.
	warnings *problemList
	// serving says that this is a server's planet, which never waits for the lock.
	serving bool
	// loaded, if set, stands in for every loading of the site and its catalog.
	loaded *splice.Site
}

// Open reads the config, the theme and the store's version. It writes nothing and connects to
// nobody. A wrong config gives a config.Problems.
func Open(o Options) (*Planet, error) {
	if len(o.Configs) == 0 {
		o.Configs = []string{"config.ini"}
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	if o.Logger == nil {
		o.Logger = slog.New(slog.DiscardHandler)
	}
	c, err := config.Load(o.Configs...)
	if err != nil {
		return nil, err
	}
	p := newPlanet(c, o)
	if p.Store, err = atomstore.Open(c.Planet.CacheDirectory); err != nil {
		return nil, err
	}
	upkeep, _ := state.UpkeepFile.Read(p.Store) // if it is lost, the next run writes it anew
	p.filters.found = upkeep.Filters
	if err := p.readFilters(); err != nil {
		return nil, err
	}
	if err := p.readTheme(); err != nil {
		return nil, err
	}
	for i := range c.Sources {
		p.settleKey(&c.Sources[i])
	}
	p.connect()
	p.spider = p.newSpider()
	return p, nil
}

func newPlanet(c *config.Config, o Options) *Planet {
	return &Planet{Config: c, options: o, filters: newFilterSet(c.Planet.FilterTimeout, o.Now), warnings: new(problemList)}
}

func (p *Planet) readFilters() error {
	for _, source := range p.Config.Sources {
		p.filters.of(source)
	}
	if problems := p.filters.errs.all(); len(problems) > 0 {
		return problems
	}
	return nil
}

func (p *Planet) readTheme() (err error) {
	if p.splicer, err = inside.Of[optionsView](p.spliceOptions()).NewWithVenus(p.Config.SiteSpec()); err != nil {
		return config.Problems{{Pos: p.Config.Theme.Pos, Message: err.Error()}}
	}
	for _, warning := range p.splicer.Warnings() {
		p.warnings.add(config.Problem{Message: warning})
	}
	return nil
}

// Close ends the planet's connections.
func (p *Planet) Close() {
	p.spider.Close()
	if p.xmpp != nil {
		p.xmpp.Close()
	}
}

// connect prepares the XMPP connection, which is made when it is first needed.
func (p *Planet) connect() {
	c := &p.Config.Planet
	if c.XMPPJID == "" {
		return
	}
	password, err := c.XMPPPassword()
	if err != nil {
		p.warnings.add(config.Problem{Message: err.Error()})
		return
	}
	p.account = xmpp.Account{JID: c.XMPPJID, Password: password, Server: c.XMPPServer, CAFile: c.XMPPCAFile}
	p.xmpp = xmpp.NewClient(p.account, p.options.Logger)
}

// id returns the URI by which the planet is known over XMPP, or "" if it is not there.
func (p *Planet) id() string {
	c := &p.Config.Planet
	if c.XMPPJID == "" {
		return ""
	}
	return fmt.Sprintf("urn:vesper:planet:%s", atomstore.KeyOfEntry(c.XMPPJID+" "+cmp.Or(c.Link, c.Name)))
}

func (p *Planet) newSpider() *spider.Spider {
	c, now := &p.Config.Planet, p.options.Now
	if p.options.MachineClock {
		now = nil
	}
	s := spider.New(spider.Options{
		Name: c.Name, Link: c.Link,
		Threads: c.SpiderThreads, HostConnections: c.HostConnections,
		EmbedHosts: c.EmbedHosts,
		BinDays:    c.BinDays,
		Timezone:   c.Timezone,
		Now:        now,
		Logger:     p.options.Logger,
		ID:         p.id(),
	})
	inside.Of[spiderView](s).UseXMPP(p.xmpp)
	return s
}

func (p *Planet) spliceOptions() splice.Options {
	c, theme := &p.Config.Planet, &p.Config.Theme
	o := splice.Options{
		Name: c.Name, Link: c.Link, Description: c.Description,
		OwnerName: c.OwnerName, OwnerEmail: c.OwnerEmail,
		Logo: c.Logo, AccentColor: c.AccentColor,
		Options:      c.Options,
		OutputDir:    c.OutputDir,
		Menu:         c.Menu,
		ItemsPerPage: c.ItemsPerPage, DaysPerPage: c.DaysPerPage, OlderPages: c.OlderPages,
		CalendarDaysBack: c.CalendarDaysBack, CalendarDaysAhead: c.CalendarDaysAhead,
		Timezone: c.Timezone, Locales: c.Locales,
		EmbedHosts: c.EmbedHosts, AssetHosts: c.AssetHosts, WeeklyDigest: c.WeeklyDigest, Hide: c.Hide,
		PublishRegistry:    c.PublishRegistry,
		Hub:                c.PubSubHubbubHub,
		HubFeeds:           c.PubSubHubbubFeeds,
		ID:                 p.id(),
		XMPPPublishService: c.XMPPPublishService, XMPPPublishNode: c.XMPPPublishNode,
		Now: p.options.Now,
	}
	for _, e := range p.Config.Editions {
		o.Editions = append(o.Editions, splice.Edition(e))
	}
	for _, correction := range p.corrections() {
		o.Corrections = append(o.Corrections, splice.Correction(correction))
	}
	if theme.Dir == "" && !theme.VenusBundled {
		o.Theme = theme.Name
	}
	if c.DateFormatSet {
		o.DateFormat = c.DateFormat
	}
	if c.NewDateFormatSet {
		o.NewDateFormat = c.NewDateFormat
	}
	return o
}

// Site returns the site as a build would write it now.
func (p *Planet) Site(ctx context.Context) (*splice.Site, error) {
	if p.loaded != nil {
		return p.loaded, nil
	}
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	return p.splicer.Load(ctx, p.Store, p.spliceSources(sources))
}

// catalog returns what the planet shows.
func (p *Planet) catalog(ctx context.Context) (*catalog.Catalog, error) {
	if p.loaded != nil {
		return inside.Of[siteView](p.loaded).Catalog(), nil
	}
	sources, err := p.Sources()
	if err != nil {
		return nil, err
	}
	return p.catalogOf(ctx, sources, catalog.Options{Hide: p.Config.Planet.Hide, Editions: p.Config.Editions, Corrections: p.corrections()})
}

// catalogOf loads some sources, under the selection that o makes.
func (p *Planet) catalogOf(ctx context.Context, sources []config.Source, o catalog.Options) (*catalog.Catalog, error) {
	o.Now, o.Folders = p.options.Now(), &foreign.Reader{EmbedHosts: p.Config.Planet.EmbedHosts}
	o.Sources = p.spliceSources(sources)
	return catalog.Load(ctx, p.Store, index.Of(p.Store), o)
}
