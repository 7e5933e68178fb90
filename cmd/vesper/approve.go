package main

import (
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
)

func (a *app) approveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "approve URL",
		Short: "Let in a feed that is held back as suspect",
		Long: `Approve writes the option approved for a source whose feed has become another
one. On the next run its posts come in as a new feed's would. The approval
counts once: if the feed changes again, it is held again. After a hold has ended
by itself, approve lets in the posts that it has left unpublished.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(nil, func(p *planet.Planet) error {
				source, err := members.Approve(cmd.Context(), p, args[0])
				if err == nil {
					a.done("approved %s; its posts come in on the next run", source)
				}
				return err
			})
		},
	}
}
