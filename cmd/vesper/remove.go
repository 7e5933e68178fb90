package main

import (
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
)

func (a *app) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "remove URL",
		Short: "Take a source out of the config",
		Long: `Remove takes the source with this address, or the only one of this site, out of
the config. It leaves the site on the next run. Its posts stay in the store
until expunge.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(nil, func(p *planet.Planet) error {
				address, err := p.Remove(cmd.Context(), args[0])
				if err == nil {
					a.done("removed %s", address)
				}
				return err
			})
		},
	}
}
