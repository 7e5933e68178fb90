package program

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

// A Command is a program that is run for what it does. What it prints is ignored.
type Command struct {
	// Words are the program and its arguments. A program with no folder is sought in PATH.
	Words []string
	// Timeout and TimeoutOption are as for a Program.
	Timeout       time.Duration
	TimeoutOption string
}

// exitLater is EX_TEMPFAIL of sysexits.h.
const exitLater = 75

// AsksForLater reports whether a command failed with the status that means "not now, try again".
func AsksForLater(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == exitLater
}

// Run gives input to the command. Any exit status but 0 is an error, which does not repeat the
// arguments, since they may hold a secret.
func (c Command) Run(ctx context.Context, input []byte) error {
	if err := c.run(ctx, input); err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(c.Words[0]), err)
	}
	return nil
}

func (c Command) run(ctx context.Context, input []byte) error {
	argv := c.Words
	if filepath.Base(argv[0]) != argv[0] {
		script, err := Program{Path: argv[0]}.command()
		if err != nil {
			return err
		}
		argv = append(script, argv[1:]...)
	}
	ctx, cancel := withTimeout(ctx, c.Timeout, c.TimeoutOption)
	defer cancel()
	cmd, stderr := prepare(ctx, argv, input)
	switch err := cmd.Run(); {
	case cmd.ProcessState != nil && cmd.ProcessState.Success(): // it may have left work in the background
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	default:
		return stderr.explain(err, false)
	}
}
