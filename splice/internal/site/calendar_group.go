package site

import (
	"cmp"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/selection/agenda"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/published"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/splice/internal/view"
)

const (
	groupsPath = "calendar/groups/index.html"
	// maxNames bounds the files for categories, and for the groups that spreadsheets name.
	// The largest of eight real towns has 329 categories.
	maxNames = 1000
	// groupCards is about how many events a group's page has in full. The later ones are lines.
	groupCards = 20
)

type groupKind int

const (
	sourceGroup groupKind = iota
	namedGroup            // by the rows of a spreadsheet
	categoryGroup
)

// A group is a part of the calendar that has a page and a file, and that a visitor can choose.
type group struct {
	kind     groupKind
	id, name string
	stem     string // the path of its page and its script, less their extensions
	file     string
	// source is the first of sources, which all have events of it. Uses is how many.
	source  *catalog.Source
	sources []*catalog.Source
	uses    int
	firsts  []published.Post // the first event of each of sources, unless the group is a source's own
	byRoot  sync.Map         // a page's Root to the *view.Group for it
}

func (g *group) isSource() bool   { return g.kind == sourceGroup }
func (g *group) isCategory() bool { return g.kind == categoryGroup }
func (g *group) page() string     { return g.stem + ".html" }

// A groupSet is known from the index, without expanding any event.
type groupSet struct {
	list              []*group // the groups by name, and then the categories
	bySource          map[atomstore.SourceKey]*group
	named, categories map[string]*group // by name, in lower case
	digest            digest.Sum
	// events has each one's occurrences.
	events func() map[*group][]*agenda.Occurrence
}

// groupID is short, since it stands in addresses.
func groupID(source *catalog.Source) string {
	return strconv.FormatUint(uint64(atomstore.KeyOfEntry(source.Address))>>28, 36)
}

// groupName returns the group that a spreadsheet names for an event, or "".
func groupName(it *catalog.Item) string {
	if it.Source.State.Kind != state.Sheet {
		return ""
	}
	return it.Byline()
}

func (s *Site) planGroups() {
	c := s.calendar
	set := &c.groups
	set.bySource, set.named, set.categories = map[atomstore.SourceKey]*group{}, map[string]*group{}, map[string]*group{}
	for _, source := range s.sources {
		if !hasCalendar(source) {
			continue
		}
		set.bySource[source.Key] = &group{
			id: groupID(source), name: source.Name,
			stem: "calendar/groups/" + string(source.Key), file: s.looks[source.Rank].source.Calendar,
			source: source, sources: []*catalog.Source{source}, firsts: []published.Post{{Source: source.Key}},
		}
		set.digest = set.digest.Add(uint64(s.looks[source.Rank].digest))
		for _, it := range source.Events {
			if it.MayOccur(c.months[0], c.end()) {
				countUse(set.named, groupName(it), source, it)
				for name := range it.Tags() {
					countUse(set.categories, name, source, it)
				}
			}
		}
	}
	set.list = slices.Concat(slices.Collect(maps.Values(set.bySource)),
		mostUsed(set.named, namedGroup, "calendar/groups/"), mostUsed(set.categories, categoryGroup, "calendar/tags/"))
	order := map[*group]string{}
	for _, g := range set.list {
		order[g] = strconv.FormatBool(g.isCategory()) + catalog.Fold(g.name) + "\n" + g.stem
	}
	slices.SortFunc(set.list, func(a, b *group) int { return strings.Compare(order[a], order[b]) })
	set.events = sync.OnceValue(func() map[*group][]*agenda.Occurrence {
		events := map[*group][]*agenda.Occurrence{}
		for _, o := range c.merged() {
			for _, g := range set.of(o) {
				events[g] = append(events[g], o)
			}
		}
		return events
	})
}

// countUse notes that a source uses a name. Of its spellings, "Music" goes before "music" and "MUSIC".
func countUse(byName map[string]*group, name string, source *catalog.Source, it *catalog.Item) {
	key := strings.ToLower(name)
	if !isTag(key) {
		return
	}
	g := byName[key]
	if g == nil {
		g = &group{name: name, source: source}
		byName[key] = g
	}
	if name != g.name && name != key && (g.name == key || name > g.name) {
		g.name = name
	}
	if g.uses++; len(g.sources) == 0 || g.sources[len(g.sources)-1] != source {
		g.sources, g.firsts = append(g.sources, source), append(g.firsts, nameOf(it))
	}
}

// mostUsed gives the most used names their paths, and deletes the others.
func mostUsed(byName map[string]*group, kind groupKind, folder string) (kept []*group) {
	for i, key := range slices.SortedFunc(maps.Keys(byName), func(a, b string) int {
		return cmp.Or(byName[b].uses-byName[a].uses, strings.Compare(a, b))
	}) {
		if i >= maxNames {
			delete(byName, key)
			continue
		}
		g := byName[key]
		g.kind, g.id = kind, slug(key)
		g.stem, g.file = folder+g.id, folder+g.id+".ics"
		kept = append(kept, g)
	}
	return kept
}

// credited returns the group to name for one copy of an event.
func (set *groupSet) credited(it *catalog.Item) *group {
	return cmp.Or(set.named[strings.ToLower(groupName(it))], set.bySource[it.Source.Key])
}

// of returns the groups and categories of all an occurrence's copies.
func (set *groupSet) of(o *agenda.Occurrence) (groups []*group) {
	add := func(g *group) {
		if g != nil && !slices.Contains(groups, g) {
			groups = append(groups, g)
		}
	}
	for _, listed := range o.Listings() {
		add(set.bySource[listed.Item.Source.Key])
		add(set.credited(listed.Item))
		for name := range listed.Item.Tags() {
			add(set.categories[strings.ToLower(name)])
		}
	}
	return groups
}

// group returns a group for this page.
func (r *rendering) group(g *group) *view.Group {
	v, ok := g.byRoot.Load(r.root)
	if !ok {
		source := r.source(g.source)
		if !g.isSource() {
			source = &view.Source{
				Name: g.name, Initials: initials(g.name), Color: source.Color, Calendar: r.link(g.file), Root: source.Root, Planet: source.Planet,
			}
		}
		v, _ = g.byRoot.LoadOrStore(r.root, &view.Group{Source: source, ID: g.id, Subscribe: r.webcal(g.file), EventsPage: r.link(g.page())})
	}
	return v.(*view.Group)
}

// count returns how many of a group's events are today or later.
func (c *calendar) count(g *group) (n int) {
	for _, o := range c.groups.events()[g] {
		if o.Overlaps(c.today, c.to) {
			n++
		}
	}
	return n
}

func (s *Site) addGroups() {
	c := s.calendar
	s.addCalendarPage(groupsPath, "groups", func(r *rendering, p *view.Page) {
		v := r.startCalendar(p, c.today)
		for i, g := range c.groups.list {
			if g.isCategory() {
				v.Categories = append(v.Categories, *r.group(g))
				v.Categories[len(v.Categories)-1].Count = c.count(g)
			} else {
				v.Groups[i].Count = c.count(g)
			}
		}
	})
	for _, g := range c.groups.list {
		s.addCalendarPage(g.page(), "group", func(r *rendering, p *view.Page) { r.fillGroup(p, g) })
	}
	s.addChoiceScripts()
}

// fillGroup lists a group's coming events: the first days in full, and then as many lines as fit.
func (r *rendering) fillGroup(p *view.Page, g *group) {
	c := r.calendar
	v, rest := r.startCalendar(p, c.today), r.coming(c.groups.events()[g])
	p.Title, v.Group, v.Subscription = g.name, r.group(g), r.subscription(g.file, r.fileName(g))
	v.Query = template.URL("groups=" + g.id)
	if g.isCategory() {
		v.Query = template.URL("categories=" + g.id)
	}
	budget := pageBudget
	inFull := fitting(rest[:min(len(rest), groupCards)], c.cardSize, &budget)
	for _, o := range rest[:inFull] {
		day := c.day(c.dayShown(o))
		if len(v.Days) == 0 || !v.Days[len(v.Days)-1].Date.Equal(day.date) {
			v.Days = append(v.Days, r.eventDay(day))
		}
		shown := &v.Days[len(v.Days)-1]
		shown.Listed = append(shown.Listed, r.fullEvent(o, "event", day.date))
		shown.Events = shown.Listed
	}
	rest = rest[inFull:]
	lines := fitting(rest, func(o *agenda.Occurrence) int { return briefSize(o) + 30 }, &budget)
	for _, o := range rest[:lines] {
		v.Events = append(v.Events, r.brief(o, "brief", c.dayShown(o)))
	}
	if v.Agenda, v.More = v.Days, lines < len(rest); v.More {
		v.Next = r.eventDay(c.day(c.dayShown(rest[lines])))
	}
}
