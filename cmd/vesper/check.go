package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/members"
	"github.com/vesper-planet/vesper/internal/planet/reports"
)

func (a *app) checkCommand() *cobra.Command {
	var against string
	var strict bool
	cmd := &cobra.Command{
		Use:   "check [CONFIG...]",
		Short: "Report every problem in the config and the theme",
		Long: `Check reads the config and the theme, fetches nothing, writes nothing, and
reports every problem with its file and line. It runs each filter once, on a
sample entry. It exits with 2 if there is an error, and with 0 if there are
only warnings.

With --against it also fetches the sources that are new or changed since an
earlier config, and prints what each would bring, as Markdown for a pull request.
It needs no store, and exits with 3 if one of them cannot be read.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := planet.Open(a.options(args))
			if err != nil {
				return planet.Diagnose(a.options(args), err)
			}
			defer p.Close()
			a.keys.unread = p
			var verdict error
			if cmd.Flags().Changed("against") {
				comparison, err := members.Compare(cmd.Context(), p, against)
				if err != nil {
					return err
				}
				a.printComparison(comparison)
				verdict = judgeComparison(comparison, strict)
			}
			errs, warnings := p.Check()
			errs = append(errs, p.TryFilters(cmd.Context())...)
			unmatched, err := reports.CheckPosts(cmd.Context(), p)
			if err != nil {
				return err
			}
			warnings = append(warnings, unmatched...)
			for _, warning := range warnings {
				a.say("warning: " + warning.String())
			}
			switch {
			case len(errs) > 0:
				return usageError{errors.Join(errs...)}
			case verdict != nil:
				return verdict
			case strict && len(warnings) > 0:
				return usageError{fmt.Errorf("%s (--strict)", count(len(warnings), "warning", "warnings"))}
			case a.terminal:
				a.done("%s, no errors, %s in the config", count(len(p.Config.Sources), "source", "sources"), count(len(warnings), "warning", "warnings"))
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&against, "against", "", "try the sources that are new or changed since the config `BASE`")
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on a warning: with 2 for the config's, with 3 for a source's")
	return cmd
}

func (a *app) printComparison(c members.Comparison) {
	for _, v := range c.New {
		a.printPreview("New", v)
	}
	for _, v := range c.Changed {
		a.printPreview("Changed", v)
	}
	if len(c.New)+len(c.Changed) == 0 {
		fmt.Fprint(a.stdout, "No source is new or changed.\n\n")
	}
	if len(c.Removed) > 0 {
		fmt.Fprint(a.stdout, "### Leaving the planet, with their posts\n\n")
		for _, address := range c.Removed {
			a.keys.add(address)
			fmt.Fprintln(a.stdout, "-", quote(address))
		}
		if len(c.New) > 0 {
			fmt.Fprint(a.stdout, "\nIf one has only moved, give its new section the option `formerly`, with the old address.\n")
		}
	}
}

func judgeComparison(c members.Comparison, strict bool) error {
	var errs []error
	for _, v := range slices.Concat(c.New, c.Changed) {
		if v.Failure != "" {
			errs = append(errs, fmt.Errorf("%s cannot be read: %s", v.Shown, v.Failure))
		} else if strict && len(v.Warnings) > 0 {
			errs = append(errs, fmt.Errorf("%s has %s (--strict)", v.Shown, count(len(v.Warnings), "warning", "warnings")))
		}
	}
	if len(errs) == 0 {
		return nil
	}
	return sourceError{errors.Join(errs...)}
}
