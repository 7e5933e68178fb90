// Package planet is one reading of a config, put to use: its sources, its store and its catalog, and
// a spider and a splicer with its options.
//
// Start with [Open]. The packages below it do the commands' work on a [Planet]: running, members,
// reports and retention. The command line and the server both go through them.
package planet

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/inside"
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
	Options
	Config *config.Config
	Store  *atomstore.Store

	Spider  *spider.Spider
	Splicer *splice.Splicer
	XMPP    *xmpp.Client // nil without an account
	// Serving says that this is a server's planet, which never waits for the lock.
	Serving bool

	filters *filterSet
	account xmpp.Account
	// warnings are those that only show once the config is put to use.
	warnings *problemList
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
	c.Sources = slices.DeleteFunc(c.Sources, func(s config.Source) bool { return s.Bare && !p.Store.Has(atomstore.KeyOfSource(s.Address)) })
	for i := range c.Sources {
		p.settleKey(&c.Sources[i])
	}
	p.connect()
	p.Spider = p.newSpider()
	return p, nil
}

// OpenServing is Open for a server. It goes on with the XMPP connection of last, which may be nil,
// if the account is the same.
func OpenServing(o Options, last *Planet) (*Planet, error) {
	p, err := Open(o)
	if err != nil {
		return nil, err
	}
	if p.Serving = true; p.XMPP != nil && last != nil && last.account == p.account {
		p.Close()
		p.XMPP = last.XMPP
		p.Spider = p.newSpider()
	}
	return p, nil
}

// At returns a view of the planet that answers from a site which it has loaded, and does not read
// the indexes again. The view sees no later change, so it is only for reading, and needs no Close.
func (p *Planet) At(site *splice.Site) *Planet {
	view := *p
	view.loaded = site
	return &view
}

// Under returns the planet as another config has it, without a store or a theme. It needs no Close.
func (p *Planet) Under(c *config.Config) *Planet {
	other := newPlanet(c, p.Options)
	other.Spider = p.Spider
	return other
}

func newPlanet(c *config.Config, o Options) *Planet {
	return &Planet{Config: c, Options: o, filters: newFilterSet(c.Planet.FilterTimeout, o.Now), warnings: new(problemList)}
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
	if p.Splicer, err = inside.Of[optionsView](p.spliceOptions()).NewWithVenus(p.Config.SiteSpec()); err != nil {
		return config.Problems{{Pos: p.Config.Theme.Pos, Message: err.Error()}}
	}
	for _, warning := range p.Splicer.Warnings() {
		p.warnings.add(config.Problem{Message: warning})
	}
	return nil
}

// Close ends the planet's connections.
func (p *Planet) Close() {
	p.Spider.Close()
	if p.XMPP != nil {
		p.XMPP.Close()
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
	p.XMPP = xmpp.NewClient(p.account, p.Logger)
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
	c, now := &p.Config.Planet, p.Now
	if p.MachineClock {
		now = nil
	}
	s := spider.New(spider.Options{
		Name: c.Name, Link: c.Link,
		Threads: c.SpiderThreads, HostConnections: c.HostConnections,
		EmbedHosts: c.EmbedHosts,
		BinDays:    c.BinDays,
		Timezone:   c.Timezone,
		Now:        now,
		Logger:     p.Logger,
		ID:         p.id(),
	})
	inside.Of[spiderView](s).UseXMPP(p.XMPP)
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
		Now: p.Now,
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
