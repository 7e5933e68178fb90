// Package testenv fits tests to the machine, and finds the outside programs that some of them need.
package testenv

import (
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"testing"
)

// Need returns the path of the first of the programs that is installed.
// If none is, the test is skipped, or under CI fails.
func Need(t testing.TB, programs ...string) string {
	t.Helper()
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			return path
		}
	}
	Missing(t, programs[0]+" is not installed")
	return ""
}

// Missing skips the test for the reason given. Under CI, where nothing may be skipped, it fails.
func Missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// HasRaceDetector reports whether the test was built with it. It slows the program tenfold.
func HasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Scaled returns how many cases to try: a sixth under the race detector.
func Scaled(cases int) int {
	if HasRaceDetector() {
		return max(1, cases/6)
	}
	return cases
}
