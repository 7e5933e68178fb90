package planet

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
	"github.com/vesper-planet/vesper/internal/store/ledger"
)

// A Post is an entry, as far as it is needed to recognize and hide it.
type Post struct {
	// Name is what Hide and Why take. It is empty in a preview.
	Name   string `json:"name"`
	Title  string `json:"title"`
	Link   string `json:"link"`
	Source string `json:"-"`
	// Date is in the planet's timezone, and zero for an event of a calendar.
	Date time.Time `json:"date,omitzero"`
}

// An Overview is what the admin page opens on.
type Overview struct {
	Sources []Status
	Latest  []Post
	// Hidden follows the hide list. Of a post that is not stored, only the Name is known.
	Hidden []Post
}

// Overview returns the sources' health, the first n posts of the river, and the hidden posts.
func (p *Planet) Overview(ctx context.Context, n int) (o Overview, err error) {
	c, err := p.catalog(ctx)
	if err != nil {
		return o, err
	}
	for it := range c.River() {
		if len(o.Latest) == n {
			break
		}
		o.Latest = append(o.Latest, p.namedPost(c, it))
	}
	for _, name := range p.Config.Planet.Hide {
		if ledger.IsErasure(name) {
			continue
		}
		var post Post
		if found := c.Find(name); len(found) > 0 {
			post = p.post(found[0])
		}
		post.Name = name
		o.Hidden = append(o.Hidden, post)
	}
	o.Sources, err = p.status(c)
	return o, err
}

var errSourceNotPost = errors.New("that is the address of a source, which you can remove, retire or erase")

// CheckShown returns why Hide would take no post off the site, or nil if it would.
func (p *Planet) CheckShown(ctx context.Context, name string) error {
	c, err := p.catalog(ctx)
	if err != nil {
		return err
	}
	items := c.Find(postNamed(c, name))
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

func (p *Planet) post(it *catalog.Item) Post {
	post := Post{Title: it.Headline(), Link: it.Link(), Source: it.Source.Name}
	if !it.Marks.Has(atomstore.CalendarOnly) {
		post.Date = it.Place().In(p.Config.Planet.Timezone)
	}
	return post
}

func (p *Planet) namedPost(c *catalog.Catalog, it *catalog.Item) Post {
	post := p.post(it)
	if post.Name = post.Link; len(c.Find(post.Link)) != 1 { // some feeds give all their posts one link, or none
		if e := c.Read(it); e != nil && (post.Link == "" || len(c.Find(e.ID)) == 1) {
			post.Name = e.ID
		}
	}
	return post
}
