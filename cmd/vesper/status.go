package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/planet"
)

func (a *app) statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "status [CONFIG...]",
		Short: "Show each source's health",
		Long: `Status shows each source's state (ok, failing, gone, moved, inactive or new),
how many of its entries are stored, and what is wrong with it. It also flags
duplicates, and feeds whose title and site have both changed.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(args, func(p *planet.Planet) error {
				statuses, err := p.Status(cmd.Context())
				if err != nil {
					return err
				}
				if asJSON {
					return printJSON(statuses)
				}
				for _, s := range statuses {
					printStatus(s, p.Config.Planet.Timezone)
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printStatus(s planet.Status, zone *time.Location) {
	const indent = "                "
	fmt.Printf("%-8s %5d  %s  %s\n", s.State, s.Entries, clean.Line(s.Name), clean.Line(s.URL))
	if s.FailingSince != nil {
		s.Message = fmt.Sprintf("%s (since %s)", s.Message, s.FailingSince.In(zone).Format("2006-01-02 15:04 MST"))
	}
	if s.Message != "" {
		fmt.Println(indent + clean.Line(s.Message))
	}
	for _, link := range s.DeadLinks[min(len(s.DeadLinks), planet.DeadLinksNamed):] {
		fmt.Println(indent+"dead link:", clean.Line(link))
	}
}
