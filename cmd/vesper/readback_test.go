package main

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

func TestAnotherProgramReadsTheCalendarAsEventsPrintsIt(t *testing.T) {
	t.Parallel()
	const python = "/usr/bin/python3" // the one that sees Debian's packages
	if err := exec.CommandContext(t.Context(), python, "-c", "import icalendar, recurring_ical_events").Run(); err != nil {
		testenv.Missing(t, "python3-icalendar and python3-recurring-ical-events are not installed")
	}
	testscript.Run(t, testscript.Params{
		Files: []string{filepath.Join("testdata", "readback.txtar")},
		Setup: func(env *testscript.Env) error {
			program, err := filepath.Abs(filepath.Join("testdata", "readback.py"))
			env.Setenv("PYTHON", python)
			env.Setenv("READBACK", program)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return err
		},
	})
}
