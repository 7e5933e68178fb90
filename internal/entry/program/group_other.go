//go:build !unix

package program

import "os/exec"

// isolate has no process group to offer here: stopping cmd stops that process alone.
func isolate(cmd *exec.Cmd) {
	cmd.Cancel = func() error { return cmd.Process.Kill() }
}
