package feed

import (
	"cmp"
	"iter"
	"strings"
	"time"

	ext "github.com/mmcdole/gofeed/extensions"

	"github.com/vesper-planet/vesper/atomstore"
)

// A record is what gofeed has read of a feed's head, an entry or an atom:source, in either format.
type record struct {
	id                            string
	permalink                     bool   // the id may stand in for the link
	title, summary, content       string // HTML; a feed's summary is its subtitle
	rights                        string // HTML
	links                         []atomstore.Link
	authors, contributors, owners []atomstore.Person
	categories                    []atomstore.Category
	published, pubDate, updated   string
	language, icon, logo, image   string
	source                        *record
	more                          extensions
}

// complete takes from the extensions the id and the texts that gofeed's struct had no room for.
func (r *record) complete() *record {
	if r.id == "" {
		r.id = r.more.value(roleID)
		r.permalink = r.more.attr(roleID, permalinkAttr) != "false"
	}
	r.title = cmp.Or(r.title, r.more.value(roleTitle))
	r.summary = cmp.Or(r.summary, r.more.value(roleDescription))
	r.rights = cmp.Or(r.rights, r.more.value(roleRights))
	return r
}

func (r *record) bestLogo() string {
	return strings.TrimSpace(cmp.Or(r.logo, r.more.address(roleLogo), r.image, r.more.address(roleImage)))
}

// extensions are the elements for which gofeed's structs have no field.
type extensions ext.Extensions

// all yields the elements that have a role, best first, each with its rank.
func (x extensions) all(r *role) iter.Seq2[int, ext.Extension] {
	return func(yield func(int, ext.Extension) bool) {
		for rank, name := range r.names {
			for _, e := range x[name.prefix][name.local] {
				if !yield(rank, e) {
					return
				}
			}
		}
	}
}

// best returns the first result that is not zero.
func best[T comparable](x extensions, r *role, read func(ext.Extension) T) (zero T) {
	for _, e := range x.all(r) {
		if v := read(e); v != zero {
			return v
		}
	}
	return zero
}

func (x extensions) value(r *role) string {
	return best(x, r, func(e ext.Extension) string { return e.Value })
}

func (x extensions) attr(r *role, name string) string {
	return best(x, r, func(e ext.Extension) string { return e.Attrs[name] })
}

func (x extensions) date(r *role) time.Time {
	return best(x, r, func(e ext.Extension) time.Time { return date(e.Value) })
}

func (x extensions) address(r *role) string { return best(x, r, addressOf) }

func addressOf(e ext.Extension) string {
	return strings.TrimSpace(cmp.Or(e.Attrs["address"], e.Attrs["href"], e.Attrs["url"], e.Attrs["resource"], part(e, "url"), e.Value))
}

// part returns the text of a child element.
func part(e ext.Extension, name string) string {
	if children := e.Children[name]; len(children) > 0 {
		return children[0].Value
	}
	return ""
}
