package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
)

func (a *app) eraseCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "erase URL",
		Short: "Delete a post or a source for good, at its author's request",
		Long: `Erase deletes one post with its copies, or one source with its posts, from the
store, the bin, the state and the site. It cannot be undone. A source leaves the
config. The config's hide list gains a line of hashes, which keeps a post from
ever being stored again, and carries the erasure to a store that is kept elsewhere.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.erase(cmd.Context(), args[0], dryRun) },
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would go, and change nothing")
	return cmd
}

func (a *app) erase(ctx context.Context, name string, dryRun bool) error {
	verb, erase := "erased", retention.Erase
	if dryRun {
		verb, erase = "would erase", retention.PlanErase
	}
	var x *retention.Erasure
	err := a.withPlanet(nil, func(p *planet.Planet) (err error) {
		x, err = erase(ctx, p, name)
		return err
	})
	if err != nil {
		return err
	}
	if a.keys.add(x.Source); !dryRun && !x.NoStore {
		if err := a.rebuild(ctx, x.Posts); err != nil {
			return fmt.Errorf("it is erased from the store, but the site may still show it: %w", err)
		}
	}
	switch {
	case x.NoStore && dryRun:
		a.done("there is no store here, so only the config would change")
	case x.NoStore:
		a.done("there is no store here, so nothing is deleted yet: the config now has the erasure, and the next run with the store carries it out")
	case x.Source != "":
		a.done("%s: the source %s, with %s", verb, x.Source, count(len(x.Posts), "post", "posts"))
	case len(x.Posts) == 0:
		a.done("nothing to erase: that post has been erased before")
	default:
		a.printPosts(verb, x.Posts)
	}
	if x.List != "" {
		a.done("the reading list %s still names it, so a line of hashes in the hide list keeps it out", x.List)
	}
	for _, post := range x.Copies {
		a.say(fmt.Sprintf("%q stays, since %s carries it too\nhint: to erase that copy, run vesper erase %s", post.Title, post.Source, post.Page()))
	}
	return nil
}
