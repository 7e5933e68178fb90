package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import DIR | FILE.opml",
		Short: "Import a Venus cache, or add the feeds of an OPML file",
		Long: `Given a folder, import copies the entries and the blacklist of that Venus cache
into the store, and leaves the folder as it is. It can be run again. A Venus cache
in cache_directory itself needs no command: the first run imports it.

Given an OPML file, it appends the feeds that the planet lacks to the config.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			info, err := os.Stat(args[0])
			if err != nil {
				return err
			}
			return a.withPlanet(nil, func(p *planet.Planet) error {
				if info.IsDir() {
					return a.importCache(cmd.Context(), p, args[0])
				}
				return a.importList(p, args[0])
			})
		},
	}
}

func (a *app) importCache(ctx context.Context, p *planet.Planet, dir string) error {
	report, err := running.ImportCache(ctx, p, dir)
	if err != nil {
		return err
	}
	for _, note := range report.Notes {
		a.say(note)
	}
	a.done("imported %s; %d already known, %d blacklisted", count(report.Imported, "entry", "entries"), report.Known, report.Blacklisted)
	return nil
}

func (a *app) importList(p *planet.Planet, file string) error {
	added, known, refused, err := members.ImportList(p, file)
	if err != nil {
		return err
	}
	for _, reason := range refused {
		a.say(file + ": " + reason.Error())
	}
	a.done("added %s; %d already on the planet", count(added, "feed", "feeds"), known)
	return nil
}
