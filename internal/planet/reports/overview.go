package reports

import (
	"context"
	"time"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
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

// OverviewOf returns the sources' health, the first n posts of the river, and the hidden posts.
func OverviewOf(ctx context.Context, p *planet.Planet, n int) (o Overview, err error) {
	c, err := p.Catalog(ctx)
	if err != nil {
		return o, err
	}
	for it := range c.River() {
		if len(o.Latest) == n {
			break
		}
		o.Latest = append(o.Latest, namedPost(p, c, it))
	}
	for _, name := range p.Config.Planet.Hide {
		if ledger.IsErasure(name) {
			continue
		}
		var post Post
		if found := c.Find(name); len(found) > 0 {
			post = PostOf(p, found[0])
		}
		post.Name = name
		o.Hidden = append(o.Hidden, post)
	}
	o.Sources, err = statusesOf(p, c)
	return o, err
}

// PostOf describes an item, but for its Name.
func PostOf(p *planet.Planet, it *catalog.Item) Post {
	post := Post{Title: it.Headline(), Link: it.Link(), Source: it.Source.Name}
	if !it.Marks.Has(atomstore.CalendarOnly) {
		post.Date = it.Place().In(p.Config.Planet.Timezone)
	}
	return post
}

func namedPost(p *planet.Planet, c *catalog.Catalog, it *catalog.Item) Post {
	post := PostOf(p, it)
	if post.Name = post.Link; len(c.Find(post.Link)) != 1 { // some feeds give all their posts one link, or none
		if e := c.Read(it); e != nil && (post.Link == "" || len(c.Find(e.ID)) == 1) {
			post.Name = e.ID
		}
	}
	return post
}
