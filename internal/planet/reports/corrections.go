package reports

import (
	"context"
	"fmt"
	"slices"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/config"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/selection/catalog"
)

// CheckPosts warns of the [post:URL] sections that mean no post, or several. Where nothing has
// been fetched, as in the check of a pull request, there is no telling.
func CheckPosts(ctx context.Context, p *planet.Planet) ([]config.Problem, error) {
	if len(p.Config.Posts) == 0 {
		return nil, nil
	}
	c, err := p.Catalog(ctx)
	if err != nil || !slices.ContainsFunc(c.Sources, func(s *catalog.Source) bool { return len(s.Items) > 0 }) {
		return nil, err
	}
	var warnings []config.Problem
	for _, post := range p.Config.Posts {
		section := "[post:" + address.Public(post.Name) + "]"
		switch meant := c.Meant(post.Name); {
		case len(meant) == 0:
			warnings = append(warnings, config.Problem{
				Pos: post.Pos, Message: section + " matches no post", Hint: "give the address that the post's title links to, or its id",
			})
		case len(meant) > 1:
			warnings = append(warnings, config.Problem{
				Pos: post.Pos, Message: fmt.Sprintf("%s matches %d posts, so it changes none", section, len(meant)), Hint: "give the post's id in place of its address",
			})
		}
	}
	return warnings, nil
}
