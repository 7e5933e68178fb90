package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/planet/running"
)

// runFlags are the flags of vesper, spider and splice. Each takes them all, as Venus's scripts did.
type runFlags struct {
	force, strict, offline, onlyNew, expunge, debug, noPublish bool
}

func (a *app) runCommand() *cobra.Command {
	cmd := a.phases(true, true, &cobra.Command{
		Use:   "vesper [CONFIG...]",
		Short: "Build a planet: one site and one calendar out of many people's feeds",
		Long: `Vesper builds a planet: one site and one calendar out of many people's feeds.

With no command it runs spider, which fetches the sources into the store, and
then splice, which writes the site. Off a terminal it prints only what has
changed for the worse, so that cron mails only news.

` + exitHelp,
	})
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		// A word that is no file and no command is more likely a slip than a missing config.
		if len(args) > 0 && !strings.ContainsAny(args[0], `./\`) {
			if _, err := os.Stat(filepath.Join(a.dir, args[0])); err != nil {
				hint := "see vesper --help"
				if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
					hint = "did you mean " + similar[0] + "?"
				}
				return fmt.Errorf("%s is neither a command nor a config file\nhint: %s", args[0], hint)
			}
		}
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	return cmd
}

func (a *app) spiderCommand() *cobra.Command {
	return a.phases(true, false, &cobra.Command{Use: "spider [CONFIG...]", Short: "Fetch the sources into the store"})
}

func (a *app) spliceCommand() *cobra.Command {
	return a.phases(false, true, &cobra.Command{Use: "splice [CONFIG...]", Short: "Write the site from the store"})
}

// phases makes cmd run one or both phases.
func (a *app) phases(spider, splice bool, cmd *cobra.Command) *cobra.Command {
	var f runFlags
	flags := cmd.Flags()
	flags.BoolVar(&f.force, "force", false, "ignore waits and validators, and render every page")
	flags.BoolVar(&f.strict, "strict", false, "exit with 3 if a source that this run was to read is failing")
	flags.BoolVarP(&f.offline, "offline", "o", false, "fetch nothing and publish nothing")
	flags.BoolVarP(&f.onlyNew, "only-if-new", "n", false, "fetch only the sources that were never read")
	flags.BoolVarP(&f.expunge, "expunge", "x", false, "also expunge: delete the archives and removed sources")
	flags.BoolVarP(&f.debug, "debug-splice", "d", false, "also write debug.atom, the document that XSLT templates get")
	flags.BoolVar(&f.noPublish, "no-publish", false, "tell nobody: no XMPP service, WebSub hub or announce_command")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		steps := running.Steps{Spider: spider && !f.offline, Strict: f.strict, Expunge: f.expunge, Splice: splice, Debug: f.debug, Publish: !f.noPublish && !f.offline}
		steps.Pass.Force, steps.Pass.OnlyNew = f.force, f.onlyNew
		return a.withPlanet(args, func(p *planet.Planet) error { return a.runSteps(cmd.Context(), p, steps, f) })
	}
	return cmd
}

func (a *app) runSteps(ctx context.Context, p *planet.Planet, steps running.Steps, f runFlags) error {
	start := time.Now()
	var bar *progressbar.ProgressBar
	if a.terminal && !a.quiet && !a.verbose {
		steps.Pass.Progress = func(done, total int) {
			if bar == nil {
				bar = newBar(total)
			}
			_ = bar.Set(done) // a terminal that cannot be written to is no reason to stop
		}
	}
	report, err := running.Run(ctx, p, steps)
	if bar != nil {
		_ = bar.Finish()
	}
	a.tell(report)
	if err != nil {
		return err
	}
	if (a.terminal || a.verbose) && !a.quiet {
		summarize(report, steps, p.Config.Planet.OutputDir, time.Since(start))
	}
	if f.strict && len(report.Failures) > 0 {
		return a.strictError(report)
	}
	return nil
}

// strictError names the failures that tell has not.
func (a *app) strictError(report running.Report) error {
	var lines []string
	for _, failure := range report.Failures {
		told := slices.ContainsFunc(report.News, func(news string) bool { return strings.HasPrefix(news+"\n", failure+"\n") })
		if a.quiet || !told {
			lines = append(lines, failure)
		}
	}
	lines = append(lines, count(len(report.Failures), "failure", "failures")+" (--strict)")
	return sourceError{errors.New(strings.Join(lines, "\n"))}
}

// tell prints the news, and for a person also the warnings that still stand.
func (a *app) tell(report running.Report) {
	if a.quiet {
		return
	}
	for _, line := range report.News {
		a.say(line)
	}
	for _, line := range report.Warnings {
		if (a.terminal || a.verbose) && !slices.Contains(report.News, line) {
			a.say(line)
		}
	}
}

func newBar(total int) *progressbar.ProgressBar {
	return progressbar.NewOptions(total,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetDescription("reading sources"),
		progressbar.OptionShowCount(),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetWidth(30),
		progressbar.OptionThrottle(50*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

func summarize(report running.Report, steps running.Steps, outputDir string, took time.Duration) {
	if r := report.Spider; steps.Spider {
		fmt.Fprintf(os.Stderr, "%s: %d changed, %d unchanged, %d waiting, %d failed\n",
			count(r.Changed+r.Unchanged+r.Waiting+r.Failed, "source", "sources"), r.Changed, r.Unchanged, r.Waiting, r.Failed)
		fmt.Fprintf(os.Stderr, "%s, %d edited, %d deleted\n", count(r.Added, "new entry", "new entries"), r.Edited, r.Deleted)
	}
	if r := report.Splice; steps.Splice {
		fmt.Fprintf(os.Stderr, "%s written to %s, %d removed\n", count(len(r.Written), "file", "files"), outputDir, len(r.Removed))
	}
	fmt.Fprintf(os.Stderr, "done in %.1f s\n", took.Seconds())
	if report.Spider.Failed > 0 {
		fmt.Fprintln(os.Stderr, "hint: vesper status says why a source failed")
	}
}
