package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/reports"
)

func (a *app) statusCommand() *cobra.Command {
	var asJSON, problems bool
	cmd := &cobra.Command{
		Use:   "status [CONFIG...]",
		Short: "Show each source's health",
		Long: `Status starts with the totals. It then shows each source's state, how many of
its entries are stored, the day of its last post, and what is wrong with it. It
also flags duplicates, filters that keep nothing, a source that is in no edition,
and posts that their author seems to have deleted.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(args, func(p *planet.Planet) error {
				statuses, err := reports.Statuses(cmd.Context(), p)
				if err != nil {
					return err
				}
				totals := totalsOf(statuses)
				if problems {
					statuses = slices.DeleteFunc(statuses, func(s reports.Status) bool { return !s.HasProblem() })
				}
				if asJSON {
					return writeJSON(a.stdout, statuses)
				}
				fmt.Fprintln(a.stdout, totals)
				for _, s := range statuses {
					a.printStatus(s, p.Config.Planet.Timezone)
				}
				return nil
			})
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd.Flags().BoolVar(&problems, "problems", false, "list only the sources of which there is something to say")
	return cmd
}

func totalsOf(statuses []reports.Status) string {
	var states []string
	for _, total := range reports.Totals(statuses) {
		states = append(states, fmt.Sprintf("%d %s", total.Sources, total.State))
	}
	entries := 0
	for _, s := range statuses {
		entries += s.Entries
	}
	line := count(len(statuses), "source", "sources") + " with " + count(entries, "entry", "entries")
	return strings.TrimSuffix(line+": "+strings.Join(states, ", "), ": ")
}

func (a *app) printStatus(s reports.Status, zone *time.Location) {
	const indent = "                "
	lastPost := ""
	if s.LastPost != nil {
		lastPost = "  (last post " + s.LastPost.In(zone).Format(time.DateOnly) + ")"
	}
	fmt.Fprintf(a.stdout, "%-8s %5d  %s%s  %s\n", s.State, s.Entries, clean.Line(s.Name), lastPost, clean.Line(s.URL))
	if s.FailingSince != nil {
		s.Message = fmt.Sprintf("%s (since %s)", s.Message, s.FailingSince.In(zone).Format("2006-01-02 15:04 MST"))
	}
	if s.Message != "" {
		fmt.Fprintln(a.stdout, indent+clean.Line(s.Message))
	}
	for _, link := range s.DeadLinks[min(len(s.DeadLinks), reports.DeadLinksNamed):] {
		fmt.Fprintln(a.stdout, indent+"dead link:", clean.Line(link))
	}
	for _, post := range s.SeemDeleted {
		fmt.Fprintln(a.stdout, indent+"no longer in its feed:", clean.Line(fmt.Sprintf("%q %s", post.Title, post.Name)))
	}
}
