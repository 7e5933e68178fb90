package main

import (
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
)

func (a *app) moveCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "move OLD NEW",
		Short: "Give a source a new address, and keep its history",
		Long: `Move changes a source's address in the config, and writes the old one as its
option formerly. Its posts, their places and ids, and its page stay as they are.
If the address has already been changed, it only adds the option.

It shows what the new address would bring, and warns if that looks like another
blog. A retired source is fetched again, and what its retirement hid stays hidden.`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(nil, func(p *planet.Planet) error {
				trial, err := members.TryMove(cmd.Context(), p, args[0], args[1], false)
				if err != nil {
					return err
				}
				if dryRun {
					a.printPreview("Would move", &trial.Preview)
					return nil
				}
				if !a.quiet {
					a.printPreview("The new address", &trial.Preview)
				}
				if trial.Failure != "" {
					a.say("warning: " + trial.Shown + " cannot be read: " + trial.Failure)
				}
				a.sayWarnings(trial)
				old, current, err := members.Move(cmd.Context(), p, args[0], args[1])
				if err == nil {
					a.done("moved %s to %s, which the next run reads", old, current)
				}
				return err
			})
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "show what the new address would bring, and change nothing")
	return cmd
}
