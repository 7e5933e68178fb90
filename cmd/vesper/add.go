package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
)

func (a *app) addCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "add URL",
		Short: "Subscribe to a feed, a calendar, or the feed behind a page",
		Long: `Add finds the feed behind an address, tries it, and appends it to the config.
It refuses a source that the planet already has. Its posts show on the next run.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(nil, func(p *planet.Planet) error {
				trial, err := p.Try(cmd.Context(), args[0])
				if err != nil {
					return err
				}
				if err := p.Add(trial, name); err != nil {
					return err
				}
				a.done("added %s (%s), with %s", cmp.Or(name, trial.Name), trial.Shown, count(len(trial.Entries), "entry", "entries"))
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the `NAME` to show (default the feed's title)")
	return cmd
}
