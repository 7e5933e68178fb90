package testenv

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Binary builds the vesper command, and returns its path. It lasts as long as t, so a test that
// needs it often runs subtests. Linking takes a second or two.
func Binary(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "vesper")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	if out, err := exec.Command("go", "build", "-o", path, "github.com/vesper-planet/vesper/cmd/vesper").CombinedOutput(); err != nil {
		t.Fatalf("building vesper: %v\n%s", err, out)
	}
	return path
}
