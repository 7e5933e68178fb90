package main

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestDeniedFileGetsAHint(t *testing.T) {
	for cause, want := range map[error]bool{
		&fs.PathError{Op: "open", Path: "cache/state/lock", Err: fs.ErrPermission}: true,
		&os.LinkError{Op: "rename", Old: "a", New: "b", Err: fs.ErrPermission}:     true,
		&fs.PathError{Op: "open", Path: "cache/state/lock", Err: fs.ErrNotExist}:   false,
		os.NewSyscallError("bind", fs.ErrPermission):                               false,
	} {
		got := explain(fmt.Errorf("writing: %w", cause))
		if !strings.HasPrefix(got, "writing: "+cause.Error()) || strings.Contains(got, "\nhint: run Vesper as") != want {
			t.Errorf("%v is explained as %q", cause, got)
		}
	}
}
