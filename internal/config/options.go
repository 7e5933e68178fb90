package config

import (
	"image/color"
	"time"
)

// Source is one subscription, with all that it inherits filled in.
type Source struct {
	// Section is the section's name without credentials, fit to be shown. A path stays as
	// written, so that a planet can be moved.
	Section string
	// Address is the source's key in the store: Section, or for one that has moved, one of Formerly.
	Address  string
	Formerly []string
	// URL is what to fetch. It may hold credentials: never show or store it. A
	// path has become an absolute file: URL; webcal: and unknown schemes are as written.
	URL  string
	Path string // the file or folder that a file: URL names, else ""
	Pos  Pos

	List    string   // the Address of the reading list that named it, else ""
	Remote  bool     // a stranger's list chose its address and display options
	Refused []string // the options that such a list was not allowed to set
	// Doubts are the warnings about the options that a list gave.
	Doubts Problems

	Retired, Approved Day
	Lapsed            []Lapse
	// Members are the options that a reading list's section gives to single members, by address.
	Members map[string]map[string]string

	Name          string
	Link          string
	Face          string
	Kind          Kind
	Authoritative bool
	Private       bool   // its address is not published
	Public        bool   // private = false: its address holds no key
	Timezone      string // a valid zone name for floating times; "" if unset
	ForceTimezone string // the same for all times, whatever zone they name

	Language string   // a language tag; "" if unset
	Editions []string // the names of those that it is for

	Filter, FilterTitle, FilterLink    []*Pattern // all must match
	Exclude, ExcludeTitle, ExcludeLink []*Pattern // none may match

	Categories        []string
	ExcludeCategories []string
	Filters           []Filter

	AddCategories   []string
	DefaultLocation string

	FutureDates  string   // "ignore_date", "ignore_entry" or "keep"
	IgnoreInFeed []string // of "author", "id", "updated", "published" and "xml:lang"
	TitleType    string   // like the next three: "", "text", "html" or "xhtml"
	SummaryType  string
	ContentType  string
	NameType     string
	Charset      string // "" to go by the labels
	XMLBase      string // "", "feed_alternate", "entry_alternate" or a URI

	NewFeedItems      int // 0 for all
	ItemsPerFeed      int // 0 for all
	CacheKeepEntries  int
	ActivityThreshold int // days; 0 for never
	FeedTimeout       time.Duration
	MaxFeedSize       int64
	UserAgent         string
	NoHTTP2           bool
	CopyImages        bool

	Show      string // "excerpt", "title", or "" for the whole post
	PostPages string // "gone", "all", or "" for none

	// Options has the keys of the section and of [DEFAULT], and the free keys of
	// [Planet], for templates, less secrets.
	Options map[string]string
	// Bare says that its line lacks both brackets. Venus read no such source, so it must not join by that line.
	Bare bool
}

// options is the table of all options. It is where the fields above get their values.
var options map[string]option

// The setters refer to the table, so it cannot be a variable's initial value.
func init() {
	options = map[string]option{
		// Identity.
		"name": {display: true,
			planet: set(displayName, func(p *Planet) *string { return &p.Name }),
			source: set(displayName, func(s *Source) *string { return &s.Name })},
		"link": {display: true,
			planet: set(link, func(p *Planet) *string { return &p.Link }),
			source: set(link, func(s *Source) *string { return &s.Link })},
		"owner_name":    {planet: set(displayName, func(p *Planet) *string { return &p.OwnerName })},
		"owner_email":   {planet: set(oneLine, func(p *Planet) *string { return &p.OwnerEmail })},
		"logo":          {planet: set(link, func(p *Planet) *string { return &p.Logo })},
		"accent_color":  {planet: set(accentColor, func(p *Planet) *color.Color { return &p.AccentColor })},
		"description":   {display: true, planet: set(displayName, func(p *Planet) *string { return &p.Description })},
		"face":          {display: true, inherited: true, source: set(oneLine, func(s *Source) *string { return &s.Face })},
		"facewidth":     {display: true, inherited: true},
		"faceheight":    {display: true, inherited: true},
		"authoritative": {source: set(boolean, func(s *Source) *bool { return &s.Authoritative })},
		"private":       {source: setPrivate},

		// Moving and lapsing.
		"formerly": {source: set(formerAddresses, func(s *Source) *[]string { return &s.Formerly })},
		"retired":  {wasFree: true, source: set(day, func(s *Source) *Day { return &s.Retired })},
		"lapsed":   {source: set(lapses, func(s *Source) *[]Lapse { return &s.Lapsed })},
		"approved": {wasFree: true, source: set(day, func(s *Source) *Day { return &s.Approved })},
		"members":  {source: set(memberOptions, func(s *Source) *map[string]map[string]string { return &s.Members })},

		// Files.
		"cache_directory":      {fallback: "cache", planet: set(oneLine, func(p *Planet) *string { return &p.CacheDirectory })},
		"bin_days":             {fallback: "30", planet: set(count, func(p *Planet) *int { return &p.BinDays })},
		"output_dir":           {fallback: "output", planet: set(oneLine, func(p *Planet) *string { return &p.OutputDir })},
		"output_theme":         {layout: true},
		"template_files":       {layout: true},
		"template_directories": {layout: true},
		"filter_directories":   {layout: true, inherited: true},
		"bill_of_materials":    {layout: true},

		// Pages.
		"items_per_page": {fallback: "60",
			planet:   set(count, func(p *Planet) *int { return &p.ItemsPerPage }),
			template: set(count, func(t *Template) *int { return &t.ItemsPerPage })},
		"days_per_page": {fallback: "0",
			planet:   set(count, func(p *Planet) *int { return &p.DaysPerPage }),
			template: set(count, func(t *Template) *int { return &t.DaysPerPage })},
		"older_pages": {fallback: "4", planet: set(count, func(p *Planet) *int { return &p.OlderPages })},
		"date_format": {fallback: "%B %d, %Y %I:%M %p",
			planet:   set(oneLine, func(p *Planet) *string { return &p.DateFormat }),
			template: set(oneLine, func(t *Template) *string { return &t.DateFormat })},
		"new_date_format": {fallback: "%B %d, %Y",
			planet:   set(oneLine, func(p *Planet) *string { return &p.NewDateFormat }),
			template: set(oneLine, func(t *Template) *string { return &t.NewDateFormat })},
		"encoding": {fallback: "utf-8",
			planet:   set(encoding, func(p *Planet) *string { return &p.Encoding }),
			template: set(encoding, func(t *Template) *string { return &t.Encoding })},
		"timezone": {planet: setPlanetZone, source: set(zoneName, func(s *Source) *string { return &s.Timezone })},
		"locale":   {planet: set(locales, func(p *Planet) *[]string { return &p.Locales })},
		"hide":     {layout: true},

		"force_timezone": {source: set(zoneName, func(s *Source) *string { return &s.ForceTimezone })},

		"show":        {fallback: "full", inherited: true, wasFree: true, source: set(show, func(s *Source) *string { return &s.Show })},
		"post_pages":  {fallback: "none", inherited: true, source: set(postPages, func(s *Source) *string { return &s.PostPages })},
		"digest":      {fallback: "none", wasFree: true, planet: set(weekly, func(p *Planet) *bool { return &p.WeeklyDigest })},
		"menu":        {planet: set(menu, func(p *Planet) *[]MenuLink { return &p.Menu })},
		"asset_hosts": {planet: set(assetHosts, func(p *Planet) *[]string { return &p.AssetHosts })},

		"embed_hosts":         {planet: set(hosts, func(p *Planet) *[]string { return &p.EmbedHosts })},
		"calendar_days_back":  {fallback: "31", planet: set(count, func(p *Planet) *int { return &p.CalendarDaysBack })},
		"calendar_days_ahead": {fallback: "366", planet: set(count, func(p *Planet) *int { return &p.CalendarDaysAhead })},
		"publish_registry":    {planet: set(registryScope, func(p *Planet) *string { return &p.PublishRegistry })},

		// Fetching.
		"log_level":        {fallback: "warning", planet: setLogLevel},
		"spider_threads":   {fallback: "512", planet: setThreads},
		"host_connections": {fallback: "6", planet: set(positive, func(p *Planet) *int { return &p.HostConnections })},
		"filter_timeout":   {fallback: "10", planet: set(duration, func(p *Planet) *span { return &p.FilterTimeout })},
		"feed_timeout": {fallback: "20", inherited: true,
			planet: set(feedTimeout, func(p *Planet) *span { return &p.FeedTimeout }),
			source: set(feedTimeout, func(s *Source) *span { return &s.FeedTimeout })},
		"max_feed_size":      {fallback: "64 MiB", inherited: true, source: set(size, func(s *Source) *int64 { return &s.MaxFeedSize })},
		"user_agent":         {inherited: true, source: set(oneLine, func(s *Source) *string { return &s.UserAgent })},
		"http2":              {fallback: "true", inherited: true, source: set(isFalse, func(s *Source) *bool { return &s.NoHTTP2 })},
		"copy_images":        {fallback: "false", inherited: true, source: set(boolean, func(s *Source) *bool { return &s.CopyImages })},
		"activity_threshold": {fallback: "730", inherited: true, source: set(count, func(s *Source) *int { return &s.ActivityThreshold })},

		// Choosing entries. The patternOptions join these below.
		"filters": {inherited: true,
			source:   set(entryFilters, func(s *Source) *[]Filter { return &s.Filters }),
			template: set(pageFilters, func(t *Template) *[]Filter { return &t.Filters })},
		"categories":         {inherited: true, source: set(tags, func(s *Source) *[]string { return &s.Categories })},
		"exclude_categories": {inherited: true, source: set(tags, func(s *Source) *[]string { return &s.ExcludeCategories })},
		"new_feed_items":     {fallback: "0", inherited: true, source: set(count, func(s *Source) *int { return &s.NewFeedItems })},
		"items_per_feed":     {fallback: "0", inherited: true, source: set(count, func(s *Source) *int { return &s.ItemsPerFeed })},
		"editions":           {source: set(editionNames, func(s *Source) *[]string { return &s.Editions })},
		"cache_keep_entries": {fallback: "10", inherited: true, source: set(count, func(s *Source) *int { return &s.CacheKeepEntries })},

		// Adding to what a source says.
		"add_categories":   {inherited: true, source: set(phrases, func(s *Source) *[]string { return &s.AddCategories })},
		"default_location": {inherited: true, source: set(displayName, func(s *Source) *string { return &s.DefaultLocation })},

		// Overriding what a feed says.
		"future_dates":   {fallback: "ignore_date", inherited: true, source: set(futureDates, func(s *Source) *string { return &s.FutureDates })},
		"ignore_in_feed": {inherited: true, source: set(feedParts, func(s *Source) *[]string { return &s.IgnoreInFeed })},
		"title_type":     {inherited: true, source: set(textType, func(s *Source) *string { return &s.TitleType })},
		"summary_type":   {inherited: true, source: set(textType, func(s *Source) *string { return &s.SummaryType })},
		"name_type":      {inherited: true, source: set(textType, func(s *Source) *string { return &s.NameType })},
		"content_type":   {inherited: true, source: setContentType},
		"language":       {display: true, source: set(sourceLanguage, func(s *Source) *string { return &s.Language })},
		"charset":        {inherited: true, source: set(encodingName, func(s *Source) *string { return &s.Charset })},
		"xml_base":       {inherited: true, source: set(xmlBase, func(s *Source) *string { return &s.XMLBase })},

		// Serving and WebSub.
		"poll_interval":       {fallback: "30m", planet: set(duration, func(p *Planet) *span { return &p.PollInterval })},
		"admin_password_file": {planet: set(inputFile, func(p *Planet) *string { return &p.AdminPasswordFile })},
		"websub_callback":     {planet: set(webAddress, func(p *Planet) *string { return &p.WebSubCallback })},
		"pubsubhubbub_hub":    {planet: set(webAddress, func(p *Planet) *string { return &p.PubSubHubbubHub })},
		"pubsubhubbub_feeds": {fallback: "atom.xml rss10.xml rss20.xml feed.json",
			planet: set(list, func(p *Planet) *[]string { return &p.PubSubHubbubFeeds })},

		// Telling others.
		"announce_command": {planet: set(command, func(p *Planet) *[]string { return &p.AnnounceCommand })},
		"announce_timeout": {fallback: "30", planet: set(duration, func(p *Planet) *span { return &p.AnnounceTimeout })},

		// XMPP.
		"xmpp_jid":             {planet: set(jid, func(p *Planet) *string { return &p.XMPPJID })},
		"xmpp_password":        {planet: func(_ *loader, p *Planet, v value) { p.xmppPassword = &v.text }},
		"xmpp_password_file":   {planet: set(inputFile, func(p *Planet) *string { return &p.XMPPPasswordFile })},
		"xmpp_server":          {planet: set(hostPort, func(p *Planet) *string { return &p.XMPPServer })},
		"xmpp_ca_file":         {planet: set(inputFile, func(p *Planet) *string { return &p.XMPPCAFile })},
		"xmpp_publish_service": {planet: set(jid, func(p *Planet) *string { return &p.XMPPPublishService })},
		"xmpp_publish_node":    {planet: set(oneLine, func(p *Planet) *string { return &p.XMPPPublishNode })},

		// Accepted for Venus's sake.
		"log_format":           {ignored: "Vesper's messages have one format"},
		"http_cache_directory": {ignored: "validators are kept in cache_directory"},
		"django_autoescape":    {ignored: "Django templates need Python"},
		"generator":            {ignored: "pages and feeds name Vesper"},
	}
	for key, field := range patternOptions {
		options[key] = option{inherited: true, source: set(patterns, field)}
	}
}

// patternOptions are those that hold regular expressions. A source's own come on top of the planet's.
var patternOptions = map[string]func(*Source) *[]*Pattern{
	"filter":        func(s *Source) *[]*Pattern { return &s.Filter },
	"filter_title":  func(s *Source) *[]*Pattern { return &s.FilterTitle },
	"filter_link":   func(s *Source) *[]*Pattern { return &s.FilterLink },
	"exclude":       func(s *Source) *[]*Pattern { return &s.Exclude },
	"exclude_title": func(s *Source) *[]*Pattern { return &s.ExcludeTitle },
	"exclude_link":  func(s *Source) *[]*Pattern { return &s.ExcludeLink },
}
