package retention

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/digest"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/index"
	"github.com/vesper-planet/vesper/internal/store/ledger"
	"github.com/vesper-planet/vesper/internal/store/state"
)

// Hide adds a post to the config's hide list, and returns the stored entries that this hides: the
// post and its copies. It may also be named by the address of its page on the planet.
func Hide(ctx context.Context, p *planet.Planet, name string) ([]TakenDown, error) {
	c, err := p.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	name = PostNamed(c, name)
	items, names := c.Find(name), []string{name}
	if len(items) == 0 && c.FindSource(name, false) != nil {
		return nil, errSourceNotPost
	}
	for _, it := range items {
		// Nothing is remembered of a folder's entries, so only the id holds when the address changes.
		// And an address that is on the list already may mean a post that had it before.
		if it.Source.Folder != "" && len(items) == 1 || !it.Hidden && c.Hides("", it.Link()) {
			if e := c.Read(it); e != nil && len(c.Find(e.ID)) == 1 && !catalog.Names(name)(e.ID, "") {
				names = append(names, e.ID)
			}
		}
	}
	for _, it := range mergedInto(p, c, items) {
		if e := c.Read(it); e != nil && len(c.Find(e.ID)) == 1 {
			items, names = append(items, it), append(names, e.ID)
		}
	}
	for _, name := range names {
		if err := config.Hide(p.Configs[0], name); err != nil {
			return nil, err
		}
	}
	return withCopies(c, items), nil
}

// withCopies describes the items, and the duplicates that are hidden along with them.
func withCopies(c *catalog.Catalog, items []*catalog.Item) (posts []TakenDown) {
	hidden := map[*catalog.Item]bool{}
	for _, it := range items {
		if hidden[it] = true; it.Original != nil && it.Nearness() == it.Original.Nearness() {
			hidden[it.Original] = true
		}
	}
	for _, s := range c.Sources {
		for i := range s.Items {
			if it := &s.Items[i]; hidden[it] || it.Original != nil && hidden[it.Original] {
				posts = append(posts, takenDown(it))
			}
		}
	}
	return posts
}

// noteHidings records which posts the new lines of the hide list mean, before a poll brings others.
func (k *Keeper) noteHidings(ctx context.Context, w *atomstore.Writer, u *state.Upkeep) error {
	lines, sum := slices.DeleteFunc(slices.Clone(k.Config.Planet.Hide), ledger.IsErasure), ""
	if len(lines) > 0 {
		sum = strconv.FormatUint(uint64(digest.Sum(0).Text(lines...)), 16)
	}
	if sum == u.Hidden {
		return nil
	}
	c, err := k.CatalogFrom(ctx, index.Of(w))
	if err != nil {
		return err
	}
	return ledger.EditPlanet(w, func(planet *ledger.Planet) {
		kept := slices.DeleteFunc(planet.Hidden, func(h ledger.Hiding) bool { return !slices.ContainsFunc(lines, h.IsOf) })
		fresh := slices.DeleteFunc(lines, func(line string) bool {
			return slices.ContainsFunc(kept, func(h ledger.Hiding) bool { return h.IsOf(line) })
		})
		planet.Hidden, u.Hidden = slices.Concat(kept, c.Hidings(fresh)), sum
	})
}

// A HideLine is a line of the hide list, with the stored posts that it hides.
type HideLine struct {
	Name  string
	Posts []TakenDown
}

// HideList returns the lines of the config's hide list, but for those of erased posts.
func HideList(ctx context.Context, p *planet.Planet) (lines []HideLine, err error) {
	if len(p.Config.Planet.Hide) == 0 {
		return nil, nil
	}
	c, err := p.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range p.Config.Planet.Hide {
		if !ledger.IsErasure(name) {
			lines = append(lines, HideLine{name, withCopies(c, slices.DeleteFunc(c.Find(name), func(it *catalog.Item) bool { return !it.Hidden }))})
		}
	}
	return lines, nil
}

// Unhide takes a post off the hide list, however its address is spelt there.
func Unhide(ctx context.Context, p *planet.Planet, name string) error {
	if ledger.IsErasure(strings.TrimSpace(name)) {
		return errors.New("that line keeps out what was erased, which cannot be undone")
	}
	c, err := p.Catalog(ctx)
	if err != nil {
		return err
	}
	name = PostNamed(c, name)
	items, names, found := c.Find(name), catalog.Names(name), false
	if slices.ContainsFunc(items, func(it *catalog.Item) bool { return it.IsEvent }) {
		if items, err = withMergedCopies(ctx, p, c, name); err != nil {
			return err
		}
	}
	for _, hidden := range p.Config.Planet.Hide {
		if len(items) == 0 && names(hidden, hidden) || hidden == name || slices.ContainsFunc(c.Find(hidden), func(it *catalog.Item) bool { return slices.Contains(items, it) }) {
			if err := config.Unhide(p.Configs, hidden); err != nil && !errors.Is(err, config.ErrNotFound) {
				return err
			}
			found = true
		}
	}
	if !found {
		return fmt.Errorf("%s is not on the hide list", address.Public(name))
	}
	return nil
}

var errSourceNotPost = errors.New("that is the address of a source, which you can remove, retire or erase")

// CheckShown returns why Hide would take no post off the site, or nil if it would.
func CheckShown(ctx context.Context, p *planet.Planet, name string) error {
	c, err := p.Catalog(ctx)
	if err != nil {
		return err
	}
	items := c.Find(PostNamed(c, name))
	switch {
	case slices.ContainsFunc(items, func(it *catalog.Item) bool { return !it.Hidden }):
		return nil
	case len(items) > 0:
		return errors.New("that post is hidden already")
	case c.FindSource(name, true) != nil:
		return errSourceNotPost
	}
	return errors.New("no stored post has that address or id")
}
