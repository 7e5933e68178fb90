package planet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// Hide adds a post to the config's hide list, and returns how many stored entries that names.
// The post may also be named by the address of its page on the planet.
func (p *Planet) Hide(ctx context.Context, name string) (int, error) {
	c, err := p.catalog(ctx)
	if err != nil {
		return 0, err
	}
	name = postNamed(c, name)
	return len(c.Find(name)), config.Hide(p.options.Configs[0], name)
}

// postNamed returns the address or id of the stored post that the operator means, who may leave
// out the scheme or give the post's place on the planet. If there is none, it is the name as typed.
func postNamed(c *catalog.Catalog, name string) string {
	name = strings.TrimSpace(name)
	for _, spelling := range []string{name, withScheme(name)} {
		if len(c.Find(spelling)) > 0 {
			return spelling
		}
	}
	return cmp.Or(idOfPage(c, name), name)
}

// idOfPage returns the id of the entry whose page or anchor on the planet an address names, or "".
func idOfPage(c *catalog.Catalog, name string) string {
	key := strings.TrimSuffix(path.Base(name), ".html")
	if _, anchor, ok := strings.Cut(name, "#post-"); ok {
		key = anchor
	}
	for _, s := range c.Sources {
		for i := range s.Items {
			if it := &s.Items[i]; len(key) == catalog.NameLength && it.Name() == key {
				if e := c.Read(it); e != nil {
					return e.ID
				}
			}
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
		if names(hidden, hidden) || len(items) > 0 && slices.Contains(c.Find(hidden), items[0]) {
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
