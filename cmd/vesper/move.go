package main

import (
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
)

func (a *app) moveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "move OLD NEW",
		Short: "Give a source a new address, and keep its history",
		Long: `Move changes a source's address in the config, and writes the old one as its
option formerly. Its posts, their places and ids, and its page stay as they are.
If the address has already been changed, it only adds the option.`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(nil, func(p *planet.Planet) error {
				old, current, err := p.Move(cmd.Context(), args[0], args[1])
				if err == nil {
					a.done("moved %s to %s, which the next run reads", old, current)
				}
				return err
			})
		},
	}
}
