package catalog

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
)

// NameLength is the length of an item's Name.
const NameLength = 16

// Name names an item across the site, for good: in its page, its record's file and its pubsub node.
func (it *Item) Name() string { return NameOf(it.Source.Key, it.Key) }

// NameOf returns the Name of a source's entry.
func NameOf(source atomstore.SourceKey, entry atomstore.EntryKey) string {
	sum := sha256.Sum256([]byte(string(source) + "/" + entry.String()))
	return hex.EncodeToString(sum[:NameLength/2])
}

// NameIn returns the Name in the address of a post's page or anchor on the planet.
func NameIn(url string) string {
	if _, anchor, ok := strings.Cut(url, "#post-"); ok {
		return anchor
	}
	page, _, _ := strings.Cut(url, "#")
	return strings.TrimSuffix(path.Base(page), ".html")
}

// PostNamed returns the address or id of the stored post that the operator means, who may leave
// out the scheme, copy a link to the comments, or give the post's place on the planet. If there is
// none, it is the name as typed.
func (c *Catalog) PostNamed(name, withScheme string) string {
	if post := c.postOfPage(name); post != "" {
		return post
	}
	for _, spelling := range []string{name, withScheme} {
		if found := c.Find(spelling); len(found) > 0 {
			if it := found[0]; !Names(spelling)("", it.Link()) && Names(spelling)("", it.PublicLink()) {
				return it.Link() // the stand-in changes with the key
			}
			return spelling
		}
	}
	if page, _, ok := strings.Cut(withScheme, "#"); ok && address.IsWeb(page) {
		items := c.Find(page)
		if len(items) > 0 && !slices.ContainsFunc(items, func(it *Item) bool { return it.Link() != items[0].Link() }) {
			return page
		}
	}
	return name
}

// postOfPage returns the id or link of the entry whose page or anchor on the planet an address names, or "".
func (c *Catalog) postOfPage(url string) string {
	name := NameIn(url)
	for _, s := range c.Sources {
		for i := 0; i < len(s.Items) && len(name) == NameLength; i++ {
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

// FindSource returns the source at an address or, with bySite, the only one of the site there.
func (c *Catalog) FindSource(name string, bySite bool) *Source {
	name = address.Public(name)
	canonical := address.Canonical(name)
	var found *Source
	var ofSite []*Source
	for _, s := range c.Sources {
		switch {
		case s.Address == name || s.Current == name, address.IsLoggedAs(s.CurrentAddress(), name):
			return s
		case address.Canonical(s.CurrentAddress()) == canonical, s.State.Location != "" && address.Canonical(s.State.Location) == canonical:
			found = s
		case bySite && name != "" && (address.Canonical(s.Link) == canonical || address.Canonical(s.State.Feed.Link()) == canonical):
			ofSite = append(ofSite, s)
		}
	}
	if found == nil && len(ofSite) == 1 {
		return ofSite[0]
	}
	return found
}

// Describe names a source for the operator.
func (s *Source) Describe() string { return fmt.Sprintf("%s (%s)", s.Name, s.CurrentAddress()) }
