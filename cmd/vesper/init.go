package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vesper-planet/vesper/internal/config"
)

func (a *app) initCommand() *cobra.Command {
	var name, link string
	cmd := &cobra.Command{
		Use:   "init [CONFIG]",
		Short: "Write a starter config",
		Long: `Init writes a starter config, and prints the line for your crontab. On a terminal
it asks for the planet's name and address. It never overwrites a file.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file := append(a.options(args).Configs, "config.ini")[0]
			if _, err := os.Lstat(file); err == nil {
				return fmt.Errorf("%s already exists, and is left as it is", file)
			}
			if a.terminal && term.IsTerminal(int(os.Stdin.Fd())) {
				answers := bufio.NewScanner(os.Stdin)
				name = ask(cmd.Context(), answers, name, "Name of the planet [My Planet]: ")
				link = ask(cmd.Context(), answers, link, "Its public address, if you know it yet: ")
			}
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			if err := config.Create(file, cmp.Or(name, "My Planet"), link); err != nil {
				return err
			}
			line, err := cronLine(file)
			if err == nil && !a.quiet {
				fmt.Printf(`Wrote %s. Add a blog or a calendar, and build the site:

    %[2]s add https://blog.example.org/
    %[2]s

To keep it current, put this line in your crontab (crontab -e):

    %[3]s
`, file, a.invocation(file), line)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the planet's `NAME`")
	cmd.Flags().StringVar(&link, "link", "", "the `URL` at which the site will be")
	return cmd
}

// ask returns the answer to a question, unless a flag has given it or the user interrupts.
func ask(ctx context.Context, answers *bufio.Scanner, given, question string) string {
	if given != "" || ctx.Err() != nil {
		return given
	}
	fmt.Fprint(os.Stderr, question)
	answered := make(chan bool, 1)
	go func() { answered <- answers.Scan() }()
	select {
	case <-answered:
		return strings.TrimSpace(answers.Text())
	case <-ctx.Done():
		fmt.Fprintln(os.Stderr)
		return ""
	}
}

// invocation returns how to call vesper on a config from where the user is.
func (a *app) invocation(file string) string {
	words := "vesper"
	if a.dir != "" {
		words += " -C " + cronWord(a.dir)
	}
	if file != "config.ini" {
		words += " -c " + cronWord(file)
	}
	return words
}

func cronLine(file string) (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	program, err := os.Executable()
	if err != nil || strings.Contains(program, "go-build") { // "go run" leaves nothing for cron to call
		program = "vesper"
	}
	return fmt.Sprintf("*/30 * * * * %s -C %s %s", cronWord(program), cronWord(dir), cronWord(file)), nil
}

// cronWord quotes a word for the shell, and for cron, to which % means a new line.
func cronWord(word string) string {
	if !strings.ContainsAny(word, " \t'\"\\$`&|;<>()*?[]{}#~!%") {
		return word
	}
	return "'" + strings.NewReplacer("'", `'\''`, "%", `'\%'`).Replace(word) + "'"
}
