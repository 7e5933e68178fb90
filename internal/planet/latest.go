package planet

import (
	"context"
	"time"
)

// A Post is an entry of the river, as far as it is needed to hide it.
type Post struct {
	// Name is what Hide and Why take.
	Name, Title, Link, Source string
	Date                      time.Time
}

// Latest returns the first n posts of the river.
func (l *Live) Latest(ctx context.Context, n int) ([]Post, error) {
	c, err := l.catalog(ctx)
	if err != nil {
		return nil, err
	}
	var posts []Post
	for it := range c.River() {
		if len(posts) == n {
			break
		}
		name := it.Link()
		if len(c.Find(name)) != 1 { // some feeds give all their posts one link, or none
			if e := c.Read(it); e != nil && (name == "" || len(c.Find(e.ID)) == 1) {
				name = e.ID
			}
		}
		posts = append(posts, Post{Name: name, Title: it.Headline(), Link: it.Link(), Source: it.Source.Name, Date: it.Place()})
	}
	return posts, nil
}
