package main

import (
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/splice"
)

func (a *app) themeCommand() *cobra.Command {
	var convert bool
	cmd := &cobra.Command{
		Use:   "theme NAME DIR | theme --convert DIR",
		Short: "Copy a built-in theme out to edit, or convert Venus's templates",
		Long: `Theme copies the built-in theme default or compact to a folder, and never
overwrites a file. Name the folder in output_theme. You may delete the files that
you do not change: the default theme's stand in for them.

With --convert it writes the config's template_files to the folder instead, as a
native theme that renders the same pages. Feed templates and stylesheets are
copied as they are, and so is the bill_of_materials.`,
		Args: func(cmd *cobra.Command, args []string) error {
			if convert {
				return cobra.ExactArgs(1)(cmd, args)
			}
			return cobra.ExactArgs(2)(cmd, args)
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if convert {
				return a.convertTheme(args[0])
			}
			if err := splice.CopyTheme(args[0], args[1]); err != nil {
				return err
			}
			a.done("copied the %s theme; to use it, set output_theme = %s", args[0], args[1])
			return nil
		},
	}
	cmd.Flags().BoolVar(&convert, "convert", false, "translate the planet's .tmpl templates into a native theme")
	return cmd
}

func (a *app) convertTheme(dir string) error {
	return a.withPlanet(nil, func(p *planet.Planet) error {
		if err := p.ConvertTheme(dir); err != nil {
			return err
		}
		a.done("converted the templates; to use them, set output_theme = %s and take template_files out of the config", dir)
		return nil
	})
}
