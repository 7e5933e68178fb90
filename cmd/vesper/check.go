package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [CONFIG...]",
		Short: "Report every problem in the config and the theme, offline",
		Long: `Check reads the config and the theme, fetches nothing, writes nothing, and
reports every problem with its file and line. It runs each filter once, on a
sample entry. It exits with 2 if there is an error, and with 0 if there are
only warnings.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := planet.Open(a.options(args))
			if err != nil {
				return planet.Diagnose(a.options(args), err)
			}
			defer p.Close()
			errs, warnings := p.Check()
			errs = append(errs, p.TryFilters(cmd.Context())...)
			for _, warning := range warnings {
				a.say("warning: " + warning.String())
			}
			if len(errs) > 0 {
				return usageError{errors.Join(errs...)}
			}
			if a.terminal {
				a.done("%s, no errors, %s", count(len(p.Config.Sources), "source", "sources"), count(len(warnings), "warning", "warnings"))
			}
			return nil
		},
	}
}
