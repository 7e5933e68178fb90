package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/vesper-planet/vesper/internal/planet"
)

// An erasure is what the erase page lists.
type erasure struct {
	*planet.Erasure
	Posts, Copies some[planet.TakenDown]
}

func newErasure(x *planet.Erasure) *erasure { return &erasure{x, firstOf(x.Posts), firstOf(x.Copies)} }

// Seen stands for all that would go and stay.
func (x *erasure) Seen() string {
	parts := []string{x.Source}
	for _, posts := range [][]planet.TakenDown{x.Erasure.Posts, {{}}, x.Erasure.Copies} {
		for _, post := range posts {
			parts = append(parts, post.Page())
		}
	}
	return seen(parts...)
}

func (p *Page) planErase(v *visit) error {
	if v.Question = strings.TrimSpace(v.r.Form.Get("url")); v.Question != "" {
		switch x, err := v.Planet.PlanErase(v.r.Context(), v.Question); {
		case err != nil:
			v.Note = failure(err.Error())
		case x.Source == "" && len(x.Posts) == 0:
			v.Note = failure("That has been erased before.")
		default:
			v.Erasure = newErasure(x)
		}
	}
	v.render("erase.html", http.StatusOK)
	return nil
}

func (p *Page) erase(v *visit) (string, error) {
	var x *planet.Erasure
	withCopies := v.r.PostForm.Has("copies")
	err := p.changeNamed(v, func(ctx context.Context, l *planet.Live, name string) (err error) {
		if x, err = l.PlanErase(ctx, name); err != nil {
			return err
		}
		if err := v.checkSeen(newErasure(x).Seen(), pageOf("erase", name)); err != nil {
			return err
		}
		if _, err = l.Erase(ctx, name); err != nil || !withCopies {
			return err
		}
		for _, post := range x.Copies {
			_, failed := l.Erase(ctx, post.Page())
			err = errors.Join(err, failed)
		}
		if err != nil {
			return fmt.Errorf("the source is erased, but not all its copies are: %w", err)
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	done, gone := "Erased "+describe(x.Posts)+".", x.Posts
	if x.Source != "" {
		done = "Erased " + x.Source + ", with " + count(len(x.Posts), "post", "posts") + "."
	}
	if withCopies {
		done, gone = done+" So went "+count(len(x.Copies), "copy", "copies")+" in other feeds.", append(gone, x.Copies...)
	} else if len(x.Copies) > 0 {
		done += " Still on the site, from other feeds: " + describe(x.Copies) + "."
	}
	return done, p.checkGone(v, gone)
}
