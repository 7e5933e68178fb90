// Package program runs an operator's filter or stylesheet as a Unix pipe.
//
// No shell is involved, so neither arguments nor input can become commands. A run ends within
// its time limit, takes bounded memory, and tells a program's "no" from its failure.
package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
	"unicode"
)

const (
	defaultTimeout = 30 * time.Second
	// pipeGrace is how long a child that a program leaves behind may keep its pipes open.
	pipeGrace = time.Second
	// Output may reach minOutputLimit, or outputGrowth times the input if that is more:
	// a stylesheet gets the whole planet.
	minOutputLimit = 32 << 20
	outputGrowth   = 4
	stderrKept     = 4 << 10
	maxMessage     = 300
)

// A Program is a script or executable. The ending of Path picks the interpreter.
type Program struct {
	Path    string
	Args    []Arg
	Timeout time.Duration // zero means 30 seconds
	// TimeoutOption names the option that sets Timeout, if one does, for the message.
	TimeoutOption string
}

// An Arg is passed as "--key value", or to a stylesheet as a string parameter.
type Arg struct{ Key, Value string }

// Run gives input to the program and returns what it prints. Exit status 1 with nothing on
// standard output or standard error is how Venus's sifters say no: it yields neither output
// nor an error.
func (p Program) Run(ctx context.Context, input []byte) ([]byte, error) {
	out, err := p.run(ctx, input)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Path, err)
	}
	return out, nil
}

func (p Program) run(ctx context.Context, input []byte) ([]byte, error) {
	argv, err := p.command()
	if err != nil {
		return nil, err
	}
	ctx, cancel := withTimeout(ctx, p.Timeout, p.TimeoutOption)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	stdout := &bounded{limit: max(minOutputLimit, outputGrowth*len(input)), stop: stop}
	cmd, stderr := prepare(ctx, argv, input)
	cmd.Stdout = stdout

	err = cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		_ = cmd.Cancel() // what it left behind may have ended by now
		if len(stdout.data) > 0 && !stdout.full {
			return stdout.data, nil
		}
		err = errors.New("ended with no output, leaving another process running")
	}
	var exit *exec.ExitError
	switch {
	case err == nil:
		return stdout.data, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.As(err, &exit) && exit.ExitCode() == 1 && len(stdout.data)+len(*stderr) == 0:
		return nil, nil
	}
	return nil, stderr.explain(err, isStylesheet(p.Path))
}

// ErrTimeout says that a program was stopped for taking too long.
var ErrTimeout = errors.New("stopped at the time limit")

func withTimeout(ctx context.Context, timeout time.Duration, option string) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		timeout = defaultTimeout
	}
	late := fmt.Errorf("%w of %s", ErrTimeout, timeout)
	if option != "" {
		late = fmt.Errorf("%w (%s)", late, option)
	}
	return context.WithTimeoutCause(ctx, timeout, late)
}

// prepare returns a command that ends with ctx, children and all, and what it will write to standard error.
func prepare(ctx context.Context, argv []string, input []byte) (*exec.Cmd, *tail) {
	stderr := new(tail)
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), stderr
	cmd.Env = environment()
	cmd.WaitDelay = pipeGrace
	isolate(cmd)
	return cmd, stderr
}

// environment is Vesper's own without its secrets.
func environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(pair), "=")
		return strings.HasPrefix(name, "VESPER_") &&
			(strings.Contains(name, "PASSWORD") || strings.Contains(name, "TOKEN") || strings.Contains(name, "SECRET"))
	})
	// The pipes carry UTF-8, whatever locale cron sets.
	return append(env, "PYTHONIOENCODING=utf-8")
}

// bounded collects output, and stops the program when there is too much.
type bounded struct {
	data  []byte
	limit int
	full  bool
	stop  context.CancelCauseFunc
}

func (b *bounded) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > b.limit {
		err := fmt.Errorf("stopped at the output limit of %d MiB", b.limit>>20)
		b.full = true
		b.stop(err)
		return 0, err
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	if extra := len(*t) - stderrKept; extra > 0 {
		*t = slices.Delete(*t, 0, extra)
	}
	return len(p), nil
}

// explain adds the program's message, if it left one, to its failure.
func (t tail) explain(err error, first bool) error {
	if message := t.message(first); message != "" {
		return fmt.Errorf("%w: %s", err, message)
	}
	return err
}

// message returns the last line, made fit for a log. With first, it adds the first line,
// which is where xsltproc gives the place of a fault.
func (t tail) message(first bool) string {
	lines := strings.Split(strings.TrimSpace(string(t)), "\n")
	line := lines[len(lines)-1]
	if first && len(lines) > 1 {
		line = lines[0] + "; " + line
	}
	clean := slices.DeleteFunc([]rune(strings.Join(strings.Fields(line), " ")), func(r rune) bool {
		return !unicode.IsGraphic(r)
	})
	if len(clean) > maxMessage {
		clean = append(clean[:maxMessage], '…')
	}
	return string(clean)
}
