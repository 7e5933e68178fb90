package config

// option says where one key may stand and what it does there. A key that is not
// in the table is free: it only reaches the templates.
type option struct {
	fallback string // the default, as a user would write it
	planet   setter[Planet]
	source   setter[Source]
	template setter[Template]

	inherited bool   // sources take it from [Planet]
	display   bool   // a remote reading list may set it
	layout    bool   // an option of [Planet] that is read before the others, to find files
	ignored   string // why it has no effect
}

// A setter parses a value into its field.
type setter[S any] func(*loader, *S, value)

// A parser's error says what it expected. It may also report problems itself.
type parser[T any] func(*loader, value) (T, error)

func set[S, T any](parse parser[T], field func(*S) *T) setter[S] {
	return func(l *loader, s *S, v value) {
		parsed, err := parse(l, v)
		switch {
		case err == nil:
			*field(s) = parsed
		case v.borrowed:
			l.fail(v.Pos, "", "%s: %v", v.Key, err)
		default:
			l.fail(v.Pos, continuationHint(v), "%s: %v, not %q", v.Key, err, firstLine(v))
		}
	}
}

// apply runs a setter. An empty value stands for the option's default.
func (run setter[S]) apply(l *loader, s *S, v value) {
	if run == nil {
		return
	}
	if fallback := options[v.Key].fallback; v.text == "" && fallback != "" {
		v = literal(v.Key, fallback, v.Pos)
	}
	run(l, s, v)
}

func (o option) forPlanet() bool { return o.planet != nil || o.inherited || o.layout }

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
		"description":   {display: true, planet: set(displayName, func(p *Planet) *string { return &p.Description })},
		"face":          {display: true, inherited: true, source: set(oneLine, func(s *Source) *string { return &s.Face })},
		"facewidth":     {display: true, inherited: true},
		"faceheight":    {display: true, inherited: true},
		"authoritative": {source: set(boolean, func(s *Source) *bool { return &s.Authoritative })},

		// Files.
		"cache_directory":      {fallback: "cache", planet: set(oneLine, func(p *Planet) *string { return &p.CacheDirectory })},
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

		"embed_hosts":         {planet: set(hosts, func(p *Planet) *[]string { return &p.EmbedHosts })},
		"calendar_days_back":  {fallback: "31", planet: set(count, func(p *Planet) *int { return &p.CalendarDaysBack })},
		"calendar_days_ahead": {fallback: "366", planet: set(count, func(p *Planet) *int { return &p.CalendarDaysAhead })},
		"publish_registry":    {planet: set(registryScope, func(p *Planet) *string { return &p.PublishRegistry })},

		// Fetching.
		"log_level":        {fallback: "warning", planet: setLogLevel},
		"spider_threads":   {fallback: "64", planet: setThreads},
		"host_connections": {fallback: "6", planet: set(positive, func(p *Planet) *int { return &p.HostConnections })},
		"filter_timeout":   {fallback: "10", planet: set(duration, func(p *Planet) *span { return &p.FilterTimeout })},
		"feed_timeout": {fallback: "20", inherited: true,
			planet: set(feedTimeout, func(p *Planet) *span { return &p.FeedTimeout }),
			source: set(feedTimeout, func(s *Source) *span { return &s.FeedTimeout })},
		"max_feed_size": {fallback: "32 MiB", inherited: true,
			planet: set(size, func(p *Planet) *int64 { return &p.MaxFeedSize }),
			source: set(size, func(s *Source) *int64 { return &s.MaxFeedSize })},
		"activity_threshold": {fallback: "0", inherited: true,
			planet: set(count, func(p *Planet) *int { return &p.ActivityThreshold }),
			source: set(count, func(s *Source) *int { return &s.ActivityThreshold })},

		// Choosing entries.
		"filter":  {inherited: true, source: set(patterns, func(s *Source) *[]*Pattern { return &s.Filter })},
		"exclude": {inherited: true, source: set(patterns, func(s *Source) *[]*Pattern { return &s.Exclude })},
		"filters": {inherited: true,
			source:   set(entryFilters, func(s *Source) *[]Filter { return &s.Filters }),
			template: set(pageFilters, func(t *Template) *[]Filter { return &t.Filters })},
		"categories":         {inherited: true, source: set(tags, func(s *Source) *[]string { return &s.Categories })},
		"exclude_categories": {inherited: true, source: set(tags, func(s *Source) *[]string { return &s.ExcludeCategories })},
		"new_feed_items":     {fallback: "0", inherited: true, source: set(count, func(s *Source) *int { return &s.NewFeedItems })},
		"items_per_feed":     {fallback: "0", inherited: true, source: set(count, func(s *Source) *int { return &s.ItemsPerFeed })},
		"cache_keep_entries": {fallback: "10", inherited: true, source: set(count, func(s *Source) *int { return &s.CacheKeepEntries })},

		// Overriding what a feed says.
		"future_dates":   {fallback: "ignore_date", inherited: true, source: set(futureDates, func(s *Source) *string { return &s.FutureDates })},
		"ignore_in_feed": {inherited: true, source: set(feedParts, func(s *Source) *[]string { return &s.IgnoreInFeed })},
		"title_type":     {inherited: true, source: set(textType, func(s *Source) *string { return &s.TitleType })},
		"summary_type":   {inherited: true, source: set(textType, func(s *Source) *string { return &s.SummaryType })},
		"name_type":      {inherited: true, source: set(textType, func(s *Source) *string { return &s.NameType })},
		"content_type":   {inherited: true, source: setContentType},
		"xml_base":       {inherited: true, source: set(xmlBase, func(s *Source) *string { return &s.XMLBase })},

		// Serving and WebSub.
		"poll_interval":       {fallback: "30m", planet: set(duration, func(p *Planet) *span { return &p.PollInterval })},
		"admin_password_file": {planet: set(inputFile, func(p *Planet) *string { return &p.AdminPasswordFile })},
		"websub_callback":     {planet: set(webAddress, func(p *Planet) *string { return &p.WebSubCallback })},
		"pubsubhubbub_hub":    {planet: set(webAddress, func(p *Planet) *string { return &p.PubSubHubbubHub })},
		"pubsubhubbub_feeds": {fallback: "atom.xml rss10.xml rss20.xml feed.json",
			planet: set(list, func(p *Planet) *[]string { return &p.PubSubHubbubFeeds })},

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
}
