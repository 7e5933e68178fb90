package planet

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/spider"
	"github.com/vesper-planet/vesper/splice"
)

// maxListDepth is how deep reading lists may name reading lists.
const maxListDepth = 4

// Sources returns the config's sources, and then the members of its reading lists as spider last
// read them. A section in the config wins over a list's line for the same address, and a member
// that has been erased is left out.
func (p *Planet) Sources() ([]config.Source, error) {
	sources, err := p.listedSources()
	if err != nil {
		return nil, err
	}
	return p.withRekeyed(sources)
}

// listedSources is Sources before those with a changed key have found their history.
func (p *Planet) listedSources() ([]config.Source, error) {
	sources := p.Config.Sources
	if !slices.ContainsFunc(sources, func(s config.Source) bool { return s.Kind.IsList() }) {
		return sources, nil
	}
	sources, erased := slices.Clone(sources), ledger.ParseErasures(p.Config.Planet.Hide)
	depth := make(map[string]int, len(sources))
	for _, s := range sources {
		for _, address := range s.Addresses() {
			depth[address] = 1
		}
	}
	for i := 0; i < len(sources); i++ {
		list := sources[i]
		if !list.Kind.IsList() {
			continue
		}
		l, err := ledger.Open(p.Store, atomstore.KeyOfSource(list.Address))
		if state.Tolerate(err) != nil {
			return nil, err
		}
		for _, m := range l.Members {
			member, err := p.member(list, m)
			switch {
			case err != nil:
				p.warnings.add(config.Problem{Pos: list.Pos, Message: err.Error()})
			case slices.ContainsFunc(member.Addresses(), func(a string) bool { return depth[a] != 0 || erased.HasSource(a) }):
			case member.Kind.IsList() && depth[list.Address] >= maxListDepth:
				p.warnings.add(config.Problem{Pos: list.Pos, Message: fmt.Sprintf(
					"%s lists %s: past the limit of %d lists within each other", list.Address, member.Address, maxListDepth)})
			default:
				p.settleKey(&member)
				for _, address := range member.Addresses() {
					depth[address] = depth[list.Address] + 1
				}
				sources = append(sources, member)
				for _, doubt := range member.Doubts {
					p.warnings.add(doubt)
				}
				for _, option := range member.Refused {
					p.warnings.add(config.Problem{Pos: list.Pos, Message: fmt.Sprintf(
						"%s: a remote list may not set %.40q, so that is ignored", list.Address, option)})
				}
			}
		}
	}
	return sources, nil
}

// selecting are the options without which a source would publish what it should not.
var selecting = []string{
	"filter", "filter_title", "filter_link", "exclude", "exclude_title", "exclude_link", "filters", "categories", "exclude_categories", "content_type",
}

// member makes a source of a line in a list. A bad value, such as a spreadsheet's "n/a", costs only its option.
func (p *Planet) member(list config.Source, m ledger.Member) (config.Source, error) {
	with := func(options map[string]string) (config.Source, error) {
		return p.Config.Member(list, m.Address, options, list.Path != "")
	}
	source, fault := with(m.Options)
	if fault == nil {
		return source, nil
	}
	maps.DeleteFunc(m.Options, func(key, value string) bool {
		_, err := with(map[string]string{key: value})
		return err != nil && !slices.Contains(selecting, key)
	})
	source, err := with(m.Options)
	if err == nil {
		p.warnings.add(config.Problem{Pos: list.Pos, Message: fault.Error() + ", so that is ignored"})
	}
	return source, err
}

// SpiderSources returns those that are fetched, as spider takes them.
func (p *Planet) SpiderSources(sources []config.Source) []spider.Source {
	out := make([]spider.Source, 0, len(sources))
	for _, s := range sources {
		if s.Kind != config.KindAtomStore && !p.isRetired(s) {
			out = append(out, p.SpiderSource(s))
		}
	}
	return out
}

// SpiderSource returns a source as spider takes it.
func (p *Planet) SpiderSource(s config.Source) spider.Source {
	source := spider.Source{
		Address: s.Address, URL: s.URL, Name: s.Name, Link: s.Link, Kind: string(s.Kind),
		Timeout: s.FeedTimeout, MaxSize: s.MaxFeedSize, UserAgent: s.UserAgent, NoHTTP2: s.NoHTTP2,
		IgnoreInFeed: s.IgnoreInFeed,
		TitleType:    s.TitleType, SummaryType: s.SummaryType, ContentType: s.ContentType, NameType: s.NameType,
		XMLBase:      s.XMLBase,
		Charset:      s.Charset,
		FutureDates:  s.FutureDates,
		NewFeedItems: s.NewFeedItems,
		CopyImages:   s.CopyImages,
		Face:         s.Face,
		Filters:      p.filters.of(s),
	}
	if source.Approved, source.AlwaysApproved = s.Approved.End(p.Zone()), s.Approved.Always; len(s.Formerly) > 0 {
		source.Aliases = slices.DeleteFunc(s.Addresses(), func(a string) bool { return a == s.Address })
	}
	source.Lapses = p.lapsesOf(s)
	if s.Section != s.Address {
		source.Current = s.Section
	}
	if s.Remote {
		source.List = s.List
	}
	return source
}

// SpliceSources returns the sources as splice takes them.
func (p *Planet) SpliceSources(sources []config.Source) []splice.Source {
	out := make([]splice.Source, len(sources))
	zones := map[string]*time.Location{"": nil}
	for i, s := range sources {
		name := cmp.Or(s.ForceTimezone, s.Timezone)
		zone, known := zones[name]
		if !known {
			zone, _ = time.LoadLocation(name) // the config has checked it
			zones[name] = zone
		}
		out[i] = splice.Source{
			Address: s.Address, Name: s.Name, Link: s.Link, Face: s.Face,
			IsList:        s.Kind.IsList(),
			File:          s.Path,
			Authoritative: s.Authoritative,
			Current:       s.Section, Retired: p.isRetired(s), RetiredAfter: s.Retired.End(p.Zone()), Lapses: p.lapsesOf(s),
			Private: s.Private, Public: s.Public,
			CopyImages: s.CopyImages,
			Timezone:   zone, ForceTimezone: s.ForceTimezone != "",
			ItemsPerFeed: s.ItemsPerFeed, ActivityThreshold: s.ActivityThreshold,
			Show: s.Show, PostPages: s.PostPages,
			Language: s.Language, Editions: s.Editions,
			Options: s.Options,
		}
		if s.Kind == config.KindAtomStore {
			out[i].Folder, out[i].Filter = s.Path, chain(p.filters.of(s))
		}
	}
	return out
}

// settleKey chooses the address under which a source that has moved is stored: the first of its
// addresses that the store knows. So a slip in formerly costs nothing.
func (p *Planet) settleKey(s *config.Source) {
	if len(s.Formerly) == 0 {
		return
	}
	all := s.Addresses()
	known := slices.IndexFunc(all, func(a string) bool { return p.Knows(atomstore.KeyOfSource(a)) })
	if s.Address = all[max(known, 0)]; known == len(all)-1 && s.Formerly[0] != s.Section {
		p.warnings.add(config.Problem{Pos: s.Pos, Message: fmt.Sprintf(
			"formerly: the store has nothing of %s; it must be spelt as that section's name was", s.Formerly[0])})
	}
}

// Knows reports whether a source has been read into the store.
func (p *Planet) Knows(key atomstore.SourceKey) bool {
	return p.Store.Has(key) || ledger.Exists(p.Store, key)
}

// isRetired reports whether a source is no longer fetched.
func (p *Planet) isRetired(s config.Source) bool {
	return s.Retired.IsSet() && (s.Retired.Always || !p.Now().Before(s.Retired.End(p.Zone()).AddDate(0, 0, -1)))
}

// Zone returns the planet's timezone.
func (p *Planet) Zone() *time.Location { return cmp.Or(p.Config.Planet.Timezone, time.UTC) }

// WithScheme takes what is neither a URL nor a file for the name of a site.
func WithScheme(given string) string {
	host, _, _ := strings.Cut(given, "/")
	scheme, _, _ := strings.Cut(given, ":")
	_, err := os.Stat(given)
	switch {
	case err == nil, slices.Contains([]string{".xml", ".rss", ".atom", ".rdf", ".json", ".ics", ".csv"}, path.Ext(host)),
		!strings.Contains(strings.Trim(host, "."), "."), strings.Contains(given, "://"), scheme == "xmpp", scheme == "file":
		return given
	}
	return "https://" + given
}
