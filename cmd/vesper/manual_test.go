package main

import (
	"cmp"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// The manual is generated here, so that the program need not carry the generators.
var (
	update = flag.Bool("update", false, "rewrite docs/commands.md")
	manDir = flag.String("man", "", "write the man pages to this folder")
)

func TestReferenceIsCurrent(t *testing.T) {
	const file = "../../docs/commands.md"
	var want strings.Builder
	writeReference(&want, newApp().root())
	if *update {
		if err := os.WriteFile(file, []byte(want.String()), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(file); err != nil || string(got) != want.String() {
		t.Errorf("%s is stale (%v): run go test ./cmd/vesper -run Reference -update", file, err)
	}
}

func TestManPages(t *testing.T) {
	dir, root := cmp.Or(*manDir, t.TempDir()), newApp().root()
	root.DisableAutoGenTag = true
	root.Long = strings.Replace(root.Long, exitHelp, "```\n"+exitHelp+"\n```", 1)
	for _, c := range documented(root) {
		var roff strings.Builder
		if err := doc.GenMan(c, &doc.GenManHeader{Source: "Vesper", Manual: "Vesper manual"}, &roff); err != nil {
			t.Fatal(err)
		}
		page := cobraFlag.ReplaceAllString(roff.String(), ".TP\n$1\n")
		if strings.Contains(page, "\n\t") {
			t.Errorf("%s: a flag is not set as a list item:\n%s", c.Name(), page)
		}
		eachFlag(c.Flags(), func(name, _ string) {
			if flag, value, ok := strings.Cut(name[max(strings.Index(name, "--"), 0):], " "); ok {
				page = strings.Replace(page, flag+"\\fP\n", flag+`\fP \fI`+value+"\\fP\n", 1)
			}
		})
		name := strings.ReplaceAll(c.CommandPath(), " ", "-") + ".1"
		if err := os.WriteFile(filepath.Join(dir, name), []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// cobraFlag matches a flag as cobra sets it: a paragraph that runs on into its meaning, after a
// default such as [=false].
var cobraFlag = regexp.MustCompile(`(?m)^(?:\.PP\n)?(\\fB-.*\\fP)\[?=.*\n\t`)

func documented(root *cobra.Command) []*cobra.Command {
	return append([]*cobra.Command{root}, root.Commands()...)
}

// eachFlag calls f with the spelling and the meaning of each flag.
func eachFlag(flags *pflag.FlagSet, f func(name, usage string)) {
	flags.VisitAll(func(flag *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(flag)
		name := strings.TrimSpace("--" + flag.Name + " " + value)
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		if value != "" && flag.DefValue != "" && flag.DefValue != "[]" {
			usage += " (default " + flag.DefValue + ")"
		}
		f(name, usage)
	})
}

func synopsis(c *cobra.Command) string { return strings.TrimSuffix(c.UseLine(), " [flags]") }

func description(c *cobra.Command) string {
	if c.Long == "" {
		return c.Short + "."
	}
	return c.Long
}

func writeReference(w io.Writer, root *cobra.Command) {
	table := func(heading string, flags *pflag.FlagSet) {
		heading = "\n| " + heading + " | Meaning |\n|---|---|\n"
		eachFlag(flags, func(name, usage string) {
			fmt.Fprintf(w, "%s| `%s` | %s |\n", heading, name, usage)
			heading = ""
		})
	}
	fmt.Fprint(w, "# Commands\n\n<!-- Written by \"go test ./cmd/vesper -run Reference -update\". -->\n\n"+
		"`--help` prints the same for each, `vesper --version` the version and commit, and\n"+
		"`vesper completion SHELL` the completions for bash, zsh, fish or powershell.\n")
	table("For every command", root.PersistentFlags())
	for _, c := range documented(root) {
		text := strings.Replace(description(c), exitHelp, "```\n"+exitHelp+"\n```", 1)
		fmt.Fprintf(w, "\n## %s\n\n%s\n", synopsis(c), text)
		if c.Name() == "spider" || c.Name() == "splice" {
			fmt.Fprint(w, "It takes the flags of `vesper`.\n")
		} else {
			table("Flag", c.LocalNonPersistentFlags())
		}
	}
}
