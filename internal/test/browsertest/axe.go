package browsertest

import (
	"fmt"
	"os"
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// Axe is the source of axe-core, the accessibility checker.
type Axe string

// NeedAxe reads the file that VESPER_AXE names. Without it the test is skipped, or under CI fails.
func NeedAxe(t testing.TB) Axe {
	t.Helper()
	path := os.Getenv("VESPER_AXE")
	if path == "" {
		testenv.Missing(t, "VESPER_AXE does not name axe-core's axe.min.js")
	}
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("VESPER_AXE: %v", err)
	}
	return Axe(source)
}

// Violations checks the open page, less the elements that a selector matches, if one is given.
// It returns a line for each fault.
func (tab *Tab) Violations(axe Axe, exclude string) []string {
	tab.t.Helper()
	if !Eval[bool](tab, `"axe" in window`) {
		Eval[bool](tab, string(axe)+"\n;true")
	}
	// Preloading fetches the style sheets again, which a strict policy refuses.
	return Eval[[]string](tab, fmt.Sprintf(`
		axe.run({exclude: [%q].filter(Boolean)}, {resultTypes: ["violations"], preload: false}).then((result) =>
			result.violations.flatMap((rule) => rule.nodes.map((node) => rule.id + " at " + node.target + ": " + node.failureSummary)))`,
		exclude))
}
