package main

import (
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
)

func (a *app) removeCommand() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:   "remove URL",
		Short: "Take a source out of the config",
		Long: `Remove takes the source with this address, or the only one of this site, out of
the config. It leaves the site on the next run. Its posts stay in the store
until expunge, and its section waits in a file beside the config, such as
config.ini.removed.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(nil, func(p *planet.Planet) error {
				if undo {
					address, err := members.UndoRemove(p, args[0])
					if a.keys.add(address); err == nil {
						a.done("put %s back with its options; it shows on the next run", address)
					}
					return err
				}
				address, err := members.Remove(cmd.Context(), p, args[0])
				if err == nil {
					a.done("removed %s", address)
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "put the section back with all its options, and fetch nothing")
	return cmd
}
