package planet

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/trace"
)

// Hide adds a post to the config's hide list, and returns the stored entries that this hides: the
// post and its copies. It may also be named by the address of its page on the planet.
func (p *Planet) Hide(ctx context.Context, name string) ([]TakenDown, error) {
	c, err := p.catalog(ctx)
	if err != nil {
		return nil, err
	}
	name = postNamed(c, name)
	items, names := c.Find(name), []string{name}
	for _, it := range items {
		// Nothing is remembered of a folder's entries, so only the id holds when the address changes.
		if it.Source.Folder != "" && len(items) == 1 {
			if id := c.Read(it).ID; len(c.Find(id)) == 1 && !catalog.Names(name)(id, "") {
				names = append(names, id)
			}
		}
	}
	for _, name := range names {
		if err := config.Hide(p.options.Configs[0], name); err != nil {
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

// A HideLine is a line of the hide list, with the stored posts that it hides.
type HideLine struct {
	Name  string
	Posts []TakenDown
}

// HideList returns the lines of the config's hide list, but for those of erased posts.
func (p *Planet) HideList(ctx context.Context) (lines []HideLine, err error) {
	if len(p.Config.Planet.Hide) == 0 {
		return nil, nil
	}
	c, err := p.catalog(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range p.Config.Planet.Hide {
		if trace.ParseLine(name) == nil {
			lines = append(lines, HideLine{name, withCopies(c, c.Find(name))})
		}
	}
	return lines, nil
}

// postNamed returns the address or id of the stored post that the operator means, who may leave
// out the scheme, copy a link to the comments, or give the post's place on the planet. If there is
// none, it is the name as typed.
func postNamed(c *catalog.Catalog, name string) string {
	name = strings.TrimSpace(name)
	if post := postOfPage(c, name); post != "" {
		return post
	}
	for _, spelling := range []string{name, withScheme(name)} {
		if len(c.Find(spelling)) > 0 {
			return spelling
		}
	}
	if page, _, ok := strings.Cut(withScheme(name), "#"); ok && address.IsWeb(page) {
		items := c.Find(page)
		if len(items) > 0 && !slices.ContainsFunc(items, func(it *catalog.Item) bool { return it.Link() != items[0].Link() }) {
			return page
		}
	}
	return name
}

// itemName returns the catalog.Item.Name in the address of a post's page or anchor on the planet.
func itemName(url string) string {
	if _, anchor, ok := strings.Cut(url, "#post-"); ok {
		return anchor
	}
	page, _, _ := strings.Cut(url, "#")
	return strings.TrimSuffix(path.Base(page), ".html")
}

// postOfPage returns the id or link of the entry whose page or anchor on the planet an address names, or "".
func postOfPage(c *catalog.Catalog, url string) string {
	name := itemName(url)
	for _, s := range c.Sources {
		for i := 0; i < len(s.Items) && len(name) == catalog.NameLength; i++ {
			it := &s.Items[i]
			if it.Name() != name {
				continue
			}
			if e := c.Read(it); e != nil && (address.IsURI(e.ID) || len(c.Find(it.Link())) != 1) {
				return e.ID
			}
			return it.Link() // other feeds may have an id such as "1" too
		}
	}
	return ""
}

// Unhide takes a post off the hide list, however its address is spelt there.
func (p *Planet) Unhide(ctx context.Context, name string) error {
	c, err := p.catalog(ctx)
	if err != nil {
		return err
	}
	name = postNamed(c, name)
	items, names, found := c.Find(name), catalog.Names(name), false
	for _, hidden := range p.Config.Planet.Hide {
		if len(items) == 0 && names(hidden, hidden) || hidden == name || slices.ContainsFunc(c.Find(hidden), func(it *catalog.Item) bool { return slices.Contains(items, it) }) {
			if err := config.Unhide(p.options.Configs, hidden); err != nil && !errors.Is(err, config.ErrNotFound) {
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
