package retention

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/entry/match"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
	"github.com/vesper-planet/vesper/sanitize"
)

// erasedWithSource completes the words "it was".
const erasedWithSource = "erased with its source"

// An Erasure is what erasing takes: one post with its copies, or one source with its posts.
type Erasure struct {
	// Source is the address of a source that goes whole, and otherwise "".
	Source string
	// Posts is empty if the post has been erased before, or if there is NoStore.
	Posts []TakenDown
	// Copies are those of a source's posts that other sources carry too, and which stay.
	Copies []TakenDown
	// List is a reading list that still names the source.
	List string
	// NoStore says that the store is elsewhere, so that only the config changes here.
	NoStore bool

	lines      []string                       // for the hide list
	keys       map[atomstore.SourceKey]string // the source's, with their addresses
	configured *config.Source                 // nil for a source that has left the config
}

// PlanErase returns what Erase would take, and changes nothing.
func (k *Keeper) PlanErase(ctx context.Context, name Name) (*Erasure, error) {
	stocks, err := k.readStocks(ctx, k.Store)
	if err != nil {
		return nil, err
	}
	return k.planErase(ctx, stocks, name)
}

func (k *Keeper) planErase(ctx context.Context, stocks stockList, name Name) (*Erasure, error) {
	c, err := k.CatalogFrom(ctx, stocks)
	if err != nil {
		return nil, err
	}
	// A site's address names its source only if it names no post.
	if x, err := k.planEraseSource(c, stocks, name, false); x != nil || err != nil {
		return x, err
	}
	for _, it := range c.Find(c.PostNamed(name.Text, name.Address)) {
		if it.Source.Folder != "" {
			return nil, fmt.Errorf("%q is a file in %s, to which Vesper never writes\nhint: delete it there, or use vesper hide", it.Headline(), it.Source.Folder)
		}
	}
	if found := named(stocks, append(name.hashed(), ledger.NameOf(c.PostNamed(name.Text, name.Address)))...); len(found) > 0 {
		return planErasePost(c, stocks, found)
	}
	if x, err := k.planEraseSource(c, stocks, name, true); x != nil || err != nil {
		return x, err
	}
	planet, err := ledger.OpenPlanet(k.Store)
	switch fates := planet.FatesOf(name.Text, sanitize.URL(name.Address, "")); {
	case err != nil || slices.Contains(fates, erasedWithSource) || slices.Contains(fates, ledger.Erased.Fate()):
		return &Erasure{}, err
	case len(stocks) > 0:
		return nil, fmt.Errorf("the store in %s has no post or source with the address or id %s\nhint: vesper why says what became of a post, and vesper hide keeps out one that may come",
			k.Config.Planet.CacheDirectory, address.Public(name.Text))
	}
	// Only the store knows which site a feed belongs to.
	for _, s := range c.Sources {
		if address.IsWeb(name.Address) && strings.HasPrefix(address.Canonical(s.CurrentAddress()), address.Canonical(name.Address)+"/") {
			return nil, fmt.Errorf("that seems to be a site, and without a store a source is known only by its feed\nhint: vesper erase %s", address.ForShell(s.CurrentAddress()))
		}
	}
	x := &Erasure{NoStore: true}
	names := name.hashed()
	if last := names[len(names)-1]; last.Address != 0 { // one line, which either means something or does not
		last.Key = names[0].Key
		names = []match.Name{last}
	}
	for _, hashed := range names {
		x.lines = append(x.lines, ledger.NameLine(hashed))
	}
	return x, nil
}

// planErasePost plans to erase what was found, which must be one post, with its copies.
func planErasePost(c *catalog.Catalog, stocks []*stock, found []sighting) (*Erasure, error) {
	x := &Erasure{}
	if found = slices.DeleteFunc(found, sighting.isErased); len(found) == 0 {
		return x, nil
	}
	copies := newCopyFinder(c)
	leads := found
	// A link blog's entry has the link of the post that it points to.
	for _, preferred := range []func(sighting) bool{sighting.hasEntry, copies.onOwnSite(found)} {
		if slices.ContainsFunc(leads, preferred) {
			leads = slices.DeleteFunc(slices.Clone(leads), func(s sighting) bool { return !preferred(s) })
		}
	}
	first := leads[0]
	if slices.ContainsFunc(leads[1:], func(s sighting) bool { return !copies.isCopy(s, first) && !copies.isCopy(first, s) }) {
		hints := ""
		for _, s := range leads[:min(len(leads), 20)] {
			hints += fmt.Sprintf("\nhint: vesper erase %s takes %q from %s", s.takenDown().Page(), s.post().Title, s.shown())
		}
		return nil, fmt.Errorf("that names %d posts, so nothing is erased%s", len(leads), hints)
	}
	link := first.subject().Link
	hasHome := false // in another source, where it stays
	for s := range allSightings(stocks) {
		hasHome = hasHome || s.subject().Link == link && !copies.isAtHome(first) && copies.isAtHome(s)
	}
	for s := range allSightings(stocks) {
		if s.isErased() || !slices.ContainsFunc(leads, func(lead sighting) bool { return s == lead || copies.isCopy(s, lead) }) {
			continue
		}
		traits := s.post().Traits
		if s.row != nil && s.row.Marks.Has(atomstore.CalendarOnly) { // next month's may have the same link and title
			traits = match.Traits{}
		}
		x.Posts, x.lines = append(x.Posts, s.takenDown()), append(x.lines, ledger.PostLine(s.key, s.entry, traits, s == first && !hasHome))
	}
	return x, nil
}

// A copyFinder knows what the catalog has found out about the posts of several sources.
type copyFinder struct {
	originals map[postID]postID // of each duplicate
	homes     map[atomstore.SourceKey]string
}

type postID struct {
	source atomstore.SourceKey
	entry  atomstore.EntryKey
}

func (s sighting) id() postID { return postID{s.key, s.entry} }

func newCopyFinder(c *catalog.Catalog) copyFinder {
	f := copyFinder{map[postID]postID{}, map[atomstore.SourceKey]string{}}
	for _, s := range c.Sources {
		f.homes[s.Key] = s.Link
		for i := range s.Items {
			if it := &s.Items[i]; it.Original != nil {
				f.originals[postID{s.Key, it.Key}] = postID{it.Original.Source.Key, it.Original.Key}
			}
		}
	}
	return f
}

// isCopy reports whether one post goes with another. One that has only borrowed another's id, or
// copied a post from its own site, does not take that with it.
func (f copyFinder) isCopy(s, of sighting) bool {
	if len(f.originals) > 0 && f.originals[s.id()] == of.id() {
		return true
	}
	link := s.subject().Link
	if link == 0 || link != of.subject().Link || s.key == of.key || f.isAtHome(s) && !f.isAtHome(of) {
		return false
	}
	homes := 0
	for _, each := range [...]sighting{s, of} {
		if f.isAtHome(each) {
			homes++
		}
	}
	return match.IsCopy(new(s.post().Traits), new(of.post().Traits), homes, true) // in doubt the ledger's guard decides
}

func (f copyFinder) isAtHome(s sighting) bool {
	site := address.Site(s.post().Link)
	return site != "" && (site == address.Site(s.address) || site == address.Site(f.homes[s.key]))
}

// onOwnSite is isAtHome, if all the posts are on one site. Otherwise they only share an id.
func (f copyFinder) onOwnSite(posts []sighting) func(sighting) bool {
	oneSite := !slices.ContainsFunc(posts, func(s sighting) bool { return address.Site(s.post().Link) != address.Site(posts[0].post().Link) })
	return func(s sighting) bool { return oneSite && f.isAtHome(s) }
}

// Record writes an erasure to the config, from which any later run carries it out.
func (k *Keeper) Record(x *Erasure) error {
	for _, line := range x.lines {
		if err := config.Hide(k.Configs[0], line); err != nil {
			return err
		}
	}
	removed, err := config.ListRemoved(k.Configs)
	for _, r := range removed {
		isErased := func(a string) bool { return a == x.Source || x.keys[atomstore.KeyOfSource(a)] != "" }
		if err == nil && slices.ContainsFunc(append(r.Formerly, r.Address), isErased) {
			err = config.ForgetRemoved(k.Configs, r.Address)
		}
	}
	if err == nil && x.configured != nil && x.configured.List == "" {
		return config.RemoveSource(k.Configs, x.configured.Section)
	}
	return err
}

// Erase deletes a post or a source for good from the store, its bin and its state. The site changes when it is next built.
func (k *Keeper) Erase(ctx context.Context, w *atomstore.Writer, name Name) (*Erasure, error) {
	stocks, err := k.readStocks(ctx, w.Store)
	if err != nil {
		return nil, err
	}
	x, err := k.planErase(ctx, stocks, name)
	if err != nil {
		return nil, err
	}
	if err := k.Record(x); err != nil {
		return x, err
	}
	hide := slices.Concat(k.Config.Planet.Hide, x.lines)
	if _, err := k.purge(ctx, w, stocks, hide, x.keys); err != nil {
		return x, err
	}
	return x, state.UpkeepFile.Edit(w, func(u *state.Upkeep) { u.Erased = sumOfErasures(hide) })
}
