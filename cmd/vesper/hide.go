package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/planet"
)

func (a *app) hideCommand() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:   "hide URL",
		Short: "Take a post off every page and feed",
		Long: `Hide adds a post's address or id to the config's hide list, and rebuilds the
site without it. It stays off whatever its feed does.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, name := cmd.Context(), args[0]
			err := a.withPlanet(nil, func(p *planet.Planet) error {
				if undo {
					return p.Unhide(ctx, name)
				}
				found, err := p.Hide(ctx, name)
				if err == nil && found == 0 && !a.quiet {
					a.say("no stored post has that address or id; one that comes later will be hidden")
				}
				return err
			})
			if err != nil {
				return err
			}
			if undo {
				a.done("no longer hidden: %s", address.Public(name))
			} else {
				a.done("hidden: %s", address.Public(name))
			}
			return a.withPlanet(nil, func(p *planet.Planet) error { return a.rebuild(ctx, p) })
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "show the post again")
	return cmd
}

// rebuild brings a site that has been built before up to date, unless another run is about to.
func (a *app) rebuild(ctx context.Context, p *planet.Planet) error {
	if _, err := os.Stat(p.Config.Planet.OutputDir); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	report, err := p.Run(ctx, planet.Steps{Splice: true, Publish: true})
	if errors.Is(err, atomstore.ErrLocked) {
		a.done("a run is in progress, so the site changes with the next one")
		return nil
	}
	a.tell(report)
	return err
}
