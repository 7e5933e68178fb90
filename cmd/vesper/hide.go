package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

func (a *app) hideCommand() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:   "hide URL",
		Short: "Take a post off every page and feed",
		Long: `Hide adds a post's address or id to the config's hide list, rebuilds the site
without it, and checks that no file there still shows it. It stays off whatever
its feed does. The store keeps the post: to delete it, use erase.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if undo {
				return a.unhide(cmd.Context(), args[0])
			}
			return a.hide(cmd.Context(), args[0])
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "show the post again")
	return cmd
}

func (a *app) hide(ctx context.Context, name string) error {
	var posts []retention.TakenDown
	err := a.withPlanet(nil, func(p *planet.Planet) (err error) {
		posts, err = retention.Hide(ctx, p, name)
		if err == nil && len(posts) == 0 && !a.quiet {
			a.say(fmt.Sprintf("no post in %s has that address or id; it is on the hide list in case one comes later", p.Config.Planet.CacheDirectory))
		}
		return err
	})
	if err != nil {
		return err
	}
	err = a.rebuild(ctx, append(posts, retention.TakenDown{Link: name}))
	switch {
	case errors.Is(err, atomstore.ErrLocked):
		a.done("%s is on the hide list, but a run is in progress, so the site changes with the next one", address.Public(name))
		return nil
	case err != nil:
		return fmt.Errorf("%s is on the hide list, but the site may still show it: %w", address.Public(name), err)
	case len(posts) > 0:
		a.printPosts("hidden", posts)
	}
	return nil
}

func (a *app) unhide(ctx context.Context, name string) error {
	if err := a.withPlanet(nil, func(p *planet.Planet) error { return retention.Unhide(ctx, p, name) }); err != nil {
		return err
	}
	a.done("no longer hidden: %s", address.Public(name))
	return a.rebuildUnlessBusy(ctx)
}

// rebuildUnlessBusy is for a change to the config that can wait for the next run.
func (a *app) rebuildUnlessBusy(ctx context.Context) error {
	err := a.rebuild(ctx, nil)
	if errors.Is(err, atomstore.ErrLocked) {
		a.done("a run is in progress, so the site changes with the next one")
		return nil
	}
	return err
}

func (a *app) printPosts(verb string, posts []retention.TakenDown) {
	a.done("%s: %s", verb, count(len(posts), "post", "posts"))
	for _, post := range posts {
		a.done("%q from %s %s", post.Title, post.Source, post.Link)
	}
}

// rebuild brings up to date a site that has been built before, and fails if a file still shows one of the posts.
func (a *app) rebuild(ctx context.Context, gone []retention.TakenDown) error {
	return a.withPlanet(nil, func(p *planet.Planet) error {
		if _, err := os.Stat(p.Config.Planet.OutputDir); errors.Is(err, os.ErrNotExist) {
			return nil
		}
		report, files, err := running.BuildWithout(ctx, p, gone)
		if a.tell(report); len(files) > 0 {
			return fmt.Errorf("it is in %s\nhint: Vesper does not know these files for its own, so delete or edit them", strings.Join(files, ", "))
		}
		return err
	})
}
