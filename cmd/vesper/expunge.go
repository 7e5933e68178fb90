package main

import (
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
)

func (a *app) expungeCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "expunge [CONFIG...]",
		Short: "Delete old entries and removed sources from the store",
		Long: `Expunge keeps each source's newest cache_keep_entries entries, and whatever it
still lists. It deletes the rest for good, with every source that is no longer
in the config. They leave the archives on the next run.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(args, func(p *planet.Planet) error {
				if dryRun {
					plan, err := p.PlanExpunge()
					if err == nil {
						a.printExpunged("would expunge", plan)
					}
					return err
				}
				report, err := p.Run(cmd.Context(), planet.Steps{Expunge: true})
				if a.tell(report); err == nil && (a.terminal || a.verbose) {
					a.printExpunged("expunged", report.Expunged)
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would go, and change nothing")
	return cmd
}

func (a *app) printExpunged(verb string, plan []planet.Expunged) {
	for _, x := range plan {
		note := ""
		if x.Removed {
			note = ", which is no longer in the config"
		}
		a.done("%s %s of %s%s", verb, count(x.Entries, "entry", "entries"), x.Source, note)
	}
	if len(plan) == 0 {
		a.done("nothing to expunge")
	}
}
