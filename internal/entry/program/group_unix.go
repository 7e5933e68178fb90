//go:build unix

package program

import (
	"os/exec"
	"syscall"
)

// isolate gives cmd a process group, so that stopping it stops its children too.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
