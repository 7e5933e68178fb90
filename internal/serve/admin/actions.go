package admin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
)

// change returns nil only if a change was made and is in the site.
func (p *Page) change(v *visit, change func(context.Context, *planet.Planet) error) error {
	unbuilt, err := p.server.Change(v.r.Context(), change)
	if unbuilt != nil {
		return fmt.Errorf("the change is saved, but has not reached the site: %w", unbuilt)
	}
	return err
}

// changeNamed is change for the post or source that a form names.
func (p *Page) changeNamed(v *visit, change func(ctx context.Context, l *planet.Planet, name string) error) error {
	name := strings.TrimSpace(v.r.PostForm.Get("url"))
	if name == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return errors.New("give one address or id")
	}
	return p.change(v, func(ctx context.Context, l *planet.Planet) error { return change(ctx, l, name) })
}

func (p *Page) hide(v *visit) (string, error) {
	var posts []retention.TakenDown
	err := p.changeNamed(v, func(ctx context.Context, l *planet.Planet, name string) (err error) {
		if err = retention.CheckShown(ctx, l, name); err != nil {
			return fmt.Errorf("nothing was changed: %w", err)
		}
		posts, err = retention.Hide(ctx, l, name)
		return err
	})
	if err != nil {
		return "", err
	}
	return "Hidden: " + describe(posts) + ".", p.checkGone(v, posts)
}

// checkGone fails if a file in the output folder still shows one of the posts. Those that the
// build has just seen to need no reading.
func (p *Page) checkGone(v *visit, posts []retention.TakenDown) error {
	var files []string
	l := p.server.Look().Planet
	site, err := l.Site(v.r.Context())
	if err == nil {
		files, err = retention.Showing(v.r.Context(), l, posts, site, site.Has)
	}
	if len(files) > 0 {
		err = fmt.Errorf("it is in %s, which Vesper does not know for its own", strings.Join(files, ", "))
	}
	if err != nil {
		return fmt.Errorf("the change is saved, but the site may still show the post: %w", err)
	}
	return nil
}

// describe counts posts, and names the first few.
func describe(posts []retention.TakenDown) string {
	names := []string{count(len(posts), "post", "posts")}
	for _, post := range posts[:min(len(posts), 5)] {
		names = append(names, fmt.Sprintf("“%s” from %s", post.Title, post.Source))
	}
	return strings.Join(names, ", ")
}

func (p *Page) unhide(v *visit) (string, error) {
	return "The post is no longer hidden.", p.changeNamed(v, retention.Unhide)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
