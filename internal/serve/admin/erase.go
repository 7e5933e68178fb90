package admin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
)

// An erasure is what the erase page lists.
type erasure struct {
	*retention.Erasure
	Posts, Copies some[retention.TakenDown]
}

func newErasure(x *retention.Erasure) *erasure {
	return &erasure{x, firstOf(x.Posts), firstOf(x.Copies)}
}

// Seen stands for all that would go and stay.
func (x *erasure) Seen() string {
	parts := []string{x.Source}
	for _, posts := range [][]retention.TakenDown{x.Erasure.Posts, {{}}, x.Erasure.Copies} {
		for _, post := range posts {
			parts = append(parts, post.Page())
		}
	}
	return seen(parts...)
}

func (p *Page) planErase(v *visit) error {
	if v.Question = strings.TrimSpace(v.r.Form.Get("url")); v.Question != "" {
		switch x, err := retention.PlanErase(v.r.Context(), v.Planet, v.Question); {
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
	var x *retention.Erasure
	withCopies := v.r.PostForm.Has("copies")
	err := p.changeNamed(v, func(ctx context.Context, l *planet.Planet, name string) (err error) {
		if x, err = retention.PlanErase(ctx, l, name); err != nil {
			return err
		}
		if err := v.checkSeen(newErasure(x).Seen(), pageOf("erase", name)); err != nil {
			return err
		}
		if _, err = retention.Erase(ctx, l, name); err != nil || !withCopies {
			return err
		}
		for _, post := range x.Copies {
			_, failed := retention.Erase(ctx, l, post.Page())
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
