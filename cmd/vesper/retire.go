package main

import (
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
)

func (a *app) retireCommand() *cobra.Command {
	var undo bool
	cmd := &cobra.Command{
		Use:   "retire URL [DATE]",
		Short: "Stop fetching a source, and keep its posts up to a day",
		Long: `Retire writes the option retired, with DATE (as 2027-03-31) or else today, and
rebuilds the site. The source is no longer fetched, and leaves the blogroll and
the OPML. Its posts up to that day stay, and any later ones are hidden.`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			err := a.withPlanet(nil, func(p *planet.Planet) error {
				if undo {
					source, err := members.Unretire(cmd.Context(), p, args[0])
					if err == nil {
						a.done("no longer retired: %s", source)
					}
					return err
				}
				source, day, err := members.Retire(cmd.Context(), p, args[0], append(args, "")[1])
				if err == nil {
					a.done("retired %s as of %s", source, day)
				}
				return err
			})
			if err != nil {
				return err
			}
			return a.rebuildUnlessBusy(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&undo, "undo", false, "fetch the source again, and show its later posts")
	return cmd
}
