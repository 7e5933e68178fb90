package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

func (a *app) verifyCommand() *cobra.Command {
	var repair bool
	cmd := &cobra.Command{
		Use:   "verify [CONFIG...]",
		Short: "Check every entry, the state and the index",
		Long: `Verify reads the whole store, and looks for hidden posts in the site. It exits
with 1 if it finds a fault. With --repair it moves damaged files to state/damaged,
rebuilds the index, has the next run fetch what was lost, and rebuilds a site that
shows a hidden post.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(args, func(p *planet.Planet) error {
				found, err := running.Verify(cmd.Context(), p, repair)
				faults := found.Faults
				for _, fault := range faults {
					a.say(fault.Error())
				}
				switch number := count(len(faults), "fault", "faults"); {
				case err != nil:
					return err
				case len(faults) > 0 && !repair:
					return fmt.Errorf("the store has %s\nhint: vesper verify --repair mends it", number)
				case len(faults) > 0:
					a.done("repaired %s:", number)
					for _, repair := range found.Repairs {
						a.done("%s", repair)
					}
				case a.terminal:
					a.done("the store is whole")
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&repair, "repair", false, "mend what is damaged")
	return cmd
}
