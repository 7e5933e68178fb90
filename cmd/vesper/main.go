// Vesper builds a planet: one site and one calendar out of many people's feeds.
//
// Run "vesper --help" for its commands.
package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/vesper-planet/vesper/atomstore"
	"github.com/vesper-planet/vesper/internal/planet"
)

// The exit statuses, which exitHelp explains.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
	exitStrict = 3
	exitLocked = 75 // EX_TEMPFAIL
)

const exitHelp = `Exit status:
   0  done, even if some sources failed
   1  failed
   2  wrong usage or config
   3  a source failed, under --strict or check --against
  75  another run holds the lock`

// A usageError is a mistake on the command line, or in a config or theme.
type usageError struct{ error }

// A sourceError is the failure of a source, where the command line has asked for that to count.
type sourceError struct{ error }

// explain returns an error's message. One command under sudo leaves folders that the planet's own user
// cannot write to, which may show only months later.
func explain(err error) string {
	_, ofFile := errors.AsType[*fs.PathError](err)
	_, ofRename := errors.AsType[*os.LinkError](err)
	if (ofFile || ofRename) && errors.Is(err, fs.ErrPermission) {
		return err.Error() + "\nhint: run Vesper as the planet's owner; if root has left files in it, give them back with chown -R"
	}
	return err.Error()
}

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once

	tuneCollector()

	a := newApp()
	err := a.root().ExecuteContext(ctx)
	if err == nil {
		return exitDone
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	a.say(explain(err))
	_, usage := errors.AsType[usageError](err)
	_, source := errors.AsType[sourceError](err)
	switch {
	case usage, planet.IsConfigError(err), !a.started:
		return exitUsage
	case source:
		return exitStrict
	case errors.Is(err, atomstore.ErrLocked):
		return exitLocked
	}
	return exitFailed
}
