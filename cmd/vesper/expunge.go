package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/retention"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

func (a *app) expungeCommand() *cobra.Command {
	var dryRun, removed, undo bool
	cmd := &cobra.Command{
		Use:   "expunge [CONFIG...]",
		Short: "Delete the archives, and removed sources, from the store",
		Long: `Expunge deletes the archives. It keeps each source's newest cache_keep_entries
entries, and whatever it still lists. It takes the rest, with every source that
is no longer in the config. They leave the site on the next run, and wait in the
bin for bin_days before they go for good.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withPlanet(args, func(p *planet.Planet) error {
				switch {
				case undo:
					return a.undoExpunge(cmd.Context(), p)
				case dryRun:
					return a.planExpunge(cmd.Context(), p, removed)
				}
				report, err := running.Run(cmd.Context(), p, running.Steps{Expunge: true, OnlyRemoved: removed})
				if caveat := report.ExpungeCaveat; caveat != "" && !slices.Contains(report.News, caveat) {
					report.News = append(report.News, caveat) // it answers this command, however often it was said
				}
				if a.tell(report); err == nil && (a.terminal || a.verbose) {
					a.printExpunged("expunged", report.Expunged)
				}
				return err
			})
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&dryRun, "dry-run", false, "say what would go, and change nothing")
	flags.BoolVar(&removed, "removed", false, "take only the sources that are no longer in the config")
	flags.BoolVar(&undo, "undo", false, "bring back from the bin what the last expunge took")
	cmd.MarkFlagsMutuallyExclusive("undo", "dry-run")
	cmd.MarkFlagsMutuallyExclusive("undo", "removed")
	return cmd
}

func (a *app) planExpunge(ctx context.Context, p *planet.Planet, onlyRemoved bool) error {
	plan, caveat, err := retention.PlanExpunge(ctx, p)
	if err != nil {
		return err
	}
	if onlyRemoved {
		plan = retention.OnlyRemoved(plan)
	}
	a.printExpunged("would expunge", plan)
	a.say(caveat)
	return nil
}

func (a *app) undoExpunge(ctx context.Context, p *planet.Planet) error {
	back, news, err := retention.UndoExpunge(ctx, p)
	if a.tell(running.Report{News: news}); err != nil {
		return err
	}
	if len(back) == 0 {
		a.done("nothing to bring back: the bin holds nothing that was expunged")
		return nil
	}
	a.printExpunged("brought back", back)
	return nil
}

func (a *app) printExpunged(verb string, plan []retention.Expunged) {
	for _, x := range plan {
		a.keys.add(x.Source)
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
