package main

import (
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/splice"
)

func (a *app) themeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "theme NAME DIR",
		Short: "Copy a built-in theme out to edit",
		Long: `Theme copies the built-in theme default or compact to a folder, and never
overwrites a file. Name the folder in output_theme. You may delete the files that
you do not change: the default theme's stand in for them.`,
		Args: cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := splice.CopyTheme(args[0], args[1]); err != nil {
				return err
			}
			a.done("copied the %s theme; to use it, set output_theme = %s", args[0], args[1])
			return nil
		},
	}
}
