package main

import (
	"os"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestArchiveExample(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/archive.txtar"},
		Cmds:  scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			config, err := os.ReadFile("../../examples/archive/config.ini")
			if err != nil {
				return err
			}
			if err := os.WriteFile(env.WorkDir+"/config.ini", config, 0o666); err != nil {
				return err
			}
			return os.CopyFS(env.WorkDir+"/records", os.DirFS("../../examples/archive/records"))
		},
	})
}
