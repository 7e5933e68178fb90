package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
)

func (a *app) addCommand() *cobra.Command {
	var name string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "add URL",
		Short: "Subscribe to a feed, a calendar, or the feed behind a page",
		Long: `Add finds the feed behind an address, tries it, and appends it to the config.
It refuses a source that the planet already has, and warns of one that is empty,
cut off, undated, partly a duplicate, linked to localhost or silent for a year.
Its posts show on the next run.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(nil, func(p *planet.Planet) error {
				trial, err := members.Try(cmd.Context(), p, args[0], false)
				if err != nil {
					return err
				}
				if trial.Name = cmp.Or(name, trial.Name); dryRun {
					a.printPreview("Would add", &trial.Preview)
					return nil
				}
				if err := members.Add(p, trial, name); err != nil {
					return err
				}
				a.sayWarnings(trial)
				a.done("added %s (%s), with %s", trial.Name, trial.Shown, count(len(trial.Entries), "entry", "entries"))
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the `NAME` to show (default the feed's title)")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what the source would bring, and change nothing")
	return cmd
}

func (a *app) sayWarnings(trial *members.Trial) {
	for _, warning := range trial.Warnings {
		a.say("warning: " + trial.Shown + ": " + warning.String())
	}
}
