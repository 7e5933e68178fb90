package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vesper-planet/vesper/internal/address"
	"github.com/vesper-planet/vesper/internal/entry/clean"
	"github.com/vesper-planet/vesper/internal/planet"
	"github.com/vesper-planet/vesper/internal/version"
)

// An app holds the flags that all commands share.
type app struct {
	configs        []string
	dir, now       string
	verbose, quiet bool

	clock    func() time.Time
	level    slog.LevelVar
	logger   *slog.Logger
	stdout   io.Writer
	stderr   io.Writer
	keys     sourceKeys
	terminal bool // a person is watching standard error
	started  bool // the command line has been understood
}

func newApp() *app {
	a := &app{clock: time.Now, terminal: term.IsTerminal(int(os.Stderr.Fd()))}
	a.stdout, a.stderr = unlessTerminal(os.Stdout, a.keys.hide), unlessTerminal(os.Stderr, address.WithoutKeys)
	a.logger = slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: &a.level}))
	return a
}

func (a *app) root() *cobra.Command {
	root := a.runCommand()
	root.Version = fmt.Sprintf("%s (commit %s)", version.Number(), version.Commit())
	root.SetVersionTemplate("vesper {{.Version}}\n")
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRunE = a.prepare
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nhint: see %s --help", err, cmd.CommandPath())
	})

	flags := root.PersistentFlags()
	flags.StringArrayVarP(&a.configs, "config", "c", nil, "read the config `FILE`; may be repeated (default config.ini)")
	flags.StringVarP(&a.dir, "directory", "C", "", "work in the folder `DIR`")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "log what happens to each source")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "print only errors and what was asked for")
	flags.StringVar(&a.now, "now", "", "set the clock to `TIME` (RFC 3339), for repeatable builds")

	root.AddCommand(
		a.spiderCommand(), a.spliceCommand(), a.checkCommand(), a.statusCommand(), a.eventsCommand(), a.postsCommand(),
		a.initCommand(), a.addCommand(), a.moveCommand(), a.approveCommand(), a.retireCommand(), a.removeCommand(),
		a.hideCommand(), a.whyCommand(),
		a.expungeCommand(), a.eraseCommand(), a.verifyCommand(), a.importCommand(), a.themeCommand(), a.serveCommand(),
	)
	return root
}

// prepare applies the shared flags.
func (a *app) prepare(cmd *cobra.Command, args []string) error {
	a.keys.add(args...)
	if a.dir != "" {
		if err := os.Chdir(a.dir); err != nil {
			return err
		}
	}
	if a.now != "" {
		now, err := time.Parse(time.RFC3339, a.now)
		if err != nil {
			return fmt.Errorf("--now: %q is not a time such as 2025-06-15T12:00:00Z", a.now)
		}
		a.clock = func() time.Time { return now }
	}
	if err := cmd.ValidateFlagGroups(); err != nil {
		return err
	}
	a.started = true
	return nil
}

// options returns what the command line says of the planet. Configs are more config files.
func (a *app) options(configs []string) planet.Options {
	return planet.Options{Configs: append(a.configs[:len(a.configs):len(a.configs)], configs...), Now: a.clock, MachineClock: a.now == "", Logger: a.logger}
}

// withPlanet opens the planet for the length of f.
func (a *app) withPlanet(configs []string, f func(*planet.Planet) error) error {
	p, err := planet.Open(a.options(configs))
	if err != nil {
		return err
	}
	defer p.Close()
	a.keys.unread = p
	a.setLevel(p.Config.Planet.LogLevel)
	return f(p)
}

// setLevel sets the log's level to the config's, unless a flag says otherwise.
func (a *app) setLevel(level slog.Level) {
	switch {
	case a.verbose:
		level = slog.LevelDebug
	case a.quiet:
		level = slog.LevelError
	}
	a.level.Set(level)
}

// say writes a message to standard error, safe for a terminal whatever a feed put in it.
func (a *app) say(message string) {
	for line := range strings.Lines(message) {
		if line = clean.Line(line); strings.HasPrefix(line, "hint:") {
			fmt.Fprintln(a.stderr, " ", line)
		} else {
			fmt.Fprintln(a.stderr, "vesper:", line)
		}
	}
}

// done tells on standard output what a command has done.
func (a *app) done(format string, args ...any) {
	if !a.quiet {
		fmt.Fprintln(a.stdout, clean.Line(fmt.Sprintf(format, args...)))
	}
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// count returns a number with its noun.
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
