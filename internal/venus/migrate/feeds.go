package migrate

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/format/readinglist"
	"github.com/vesper-planet/vesper/internal/format/xmlns"
	"github.com/vesper-planet/vesper/internal/format/xmltree"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/internal/venus/venusxml"
)

// An origin is what an entry's atom:source, or a document in sources/, says of a feed.
// Neither has the address that the config gives.
type origin struct{ id, self, location, name string }

func originOf(n *xmltree.Node) origin {
	text := func(space, name string) string { return clean.Line(n.Child(space, name).Text()) }
	// planet:id is the subscription's, where a feed passes on the posts of others.
	o := origin{
		id:       cmp.Or(text(xmlns.Planet, "id"), text(xmlns.Atom, "id")),
		location: address.Public(text(xmlns.Planet, "http_location")),
		name:     text(xmlns.Planet, "name"),
	}
	for link := range n.All(xmlns.Atom, "link") {
		if link.Attr("", "rel") == "self" && o.self == "" && text(xmlns.Planet, "id") == "" {
			o.self = address.Public(clean.Line(link.Attr("", "href")))
		}
	}
	return o
}

// A clue is one thing by which a feed is known, and how much that proves.
type clue struct {
	weight int
	value  string
}

// Two feeds of one blog often share an id, and sometimes a self link.
const (
	byName     = 1
	byID       = 2
	bySelf     = 4
	byLocation = 8
)

func (o origin) clues() []clue {
	return []clue{{byName, o.name}, {byID, o.id}, {bySelf, address.Canonical(o.self)}, {byLocation, address.Canonical(o.location)}}
}

// A feed is a subscription of the config, or one that only the cache remembers.
type feed struct {
	source *config.Source // nil for the latter
	file   string         // its document in sources/, if it has one
}

// feeds finds the subscription that an entry came from.
type feeds struct {
	byClue    map[clue][]*feed
	described map[*config.Source]atomstore.Feed
}

func readFeeds(dir string, sources []config.Source) (*feeds, error) {
	names, err := fileNames(filepath.Join(dir, sourcesDir))
	if err != nil {
		return nil, err
	}
	fs := &feeds{map[clue][]*feed{}, map[*config.Source]atomstore.Feed{}}
	byFile := map[string][]*feed{}
	for i := range sources {
		s := &sources[i]
		if s.Kind != "" {
			continue
		}
		f := &feed{source: s}
		fs.add(f, origin{self: s.Address, location: s.Address, name: s.Name})
		for _, name := range []string{ledger.VenusFile(s.Address), ledger.VenusFile(s.URL)} {
			byFile[name] = append(byFile[name], f)
		}
	}
	for _, name := range names {
		root, _, err := readXML(filepath.Join(dir, sourcesDir, name))
		if err != nil {
			continue // its entries say nearly as much
		}
		if byFile[name] == nil {
			byFile[name] = []*feed{{}}
		}
		from := originOf(root)
		for _, f := range byFile[name] {
			f.file = name
			fs.add(f, from)
			if f.source != nil {
				fs.described[f.source] = clean.Feed(withoutSecrets(venusxml.ReadFeed(root)))
			}
		}
	}
	return fs, nil
}

// withoutSecrets cleans the addresses of a feed, to which Venus adds the one in its config.
func withoutSecrets(f atomstore.Feed) atomstore.Feed {
	f.ID = address.Public(f.ID)
	for i := range f.Links {
		f.Links[i].Href = address.Public(f.Links[i].Href)
	}
	return f
}

func (fs *feeds) add(f *feed, o origin) {
	for _, c := range o.clues() {
		if c.value != "" {
			fs.byClue[c] = append(fs.byClue[c], f)
		}
	}
}

// best returns the feed that the origin has the most in common with, among those of the config
// or among the others.
func (fs *feeds) best(o origin, configured bool) (found *feed, score int) {
	scores := map[*feed]int{}
	for _, c := range o.clues() {
		for _, f := range fs.byClue[c] {
			if scores[f] |= c.weight; (f.source != nil) == configured && scores[f] > score {
				found, score = f, scores[f]
			}
		}
	}
	return found, score
}

// match returns the source of an entry, or nil. A name alone counts only where the cache says
// nothing better: it may be that of the same author's former blog, which Venus no longer showed.
func (fs *feeds) match(o origin) *config.Source {
	f, score := fs.best(o, true)
	if f == nil {
		return nil
	}
	if _, former := fs.best(o, false); score == byName && (former > byName || f.file != "" && o.id != "") {
		return nil
	}
	return f.source
}

// A stray is a feed that has entries in the cache, and no source in the config.
type stray struct {
	label string
	// keys stand for the addresses under which it may join the planet.
	keys [3]atomstore.EntryKey
}

func (fs *feeds) stray(o origin) stray {
	s := stray{label: cmp.Or(o.location, o.self, address.Public(o.id), "a feed that gives no address")}
	if o.name != "" {
		s.label += fmt.Sprintf(" (%s)", o.name)
	}
	s.keys[0], s.keys[1] = waitingKey(ledger.VenusFile(o.self)), waitingKey(ledger.VenusFile(o.location))
	if f, score := fs.best(o, false); score > byName {
		s.keys[2] = waitingKey(f.file)
	}
	return s
}

// SeedLists gives each reading list that was never read the members that Venus last saw, so that
// a first run that cannot fetch it loses nobody.
func SeedLists(w *atomstore.Writer, dir string, sources []config.Source) error {
	for _, s := range sources {
		if !s.Kind.IsList() {
			continue
		}
		file, key := filepath.Join(dir, listsDir, ledger.VenusFile(s.Address)), atomstore.KeyOfSource(s.Address)
		data, err := os.ReadFile(file)
		if err != nil {
			continue // the list itself is the authority
		}
		if ledger.Exists(w.Store, key) {
			continue
		}
		members, err := readinglist.Parse(string(config.KindConfig), data, "", s.Address)
		if err != nil {
			continue
		}
		var l ledger.Ledger
		for _, m := range members {
			// The copy also has the list's own section, and options that members inherit anyway.
			if name := address.Public(m.Address); name != s.Address && address.IsWeb(name) {
				l.Members = append(l.Members, ledger.Member{Address: name, Options: map[string]string{"name": strings.TrimSpace(m.Options["name"])}})
			}
		}
		if err := state.Save(w, ledger.File(key), &l); err != nil {
			return err
		}
	}
	return nil
}
