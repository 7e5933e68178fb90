package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
)

func (a *app) whyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "why URL",
		Short: "Say where a post is on the planet, or why it is not",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(nil, func(p *planet.Planet) error {
				answers, err := reports.Why(cmd.Context(), p, args[0])
				for _, answer := range answers {
					fmt.Fprintln(a.stdout, clean.Line(answer))
				}
				return err
			})
		},
	}
}
