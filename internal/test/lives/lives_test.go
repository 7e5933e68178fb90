package lives

import (
	"testing"

	"github.com/vesper-planet/vesper/internal/test/testenv"
)

// TestLives is a short run of what the command simulate does at length.
func TestLives(t *testing.T) {
	report, err := Run(Options{Vesper: testenv.Binary(t), Dir: t.TempDir(), Seed: 1, Posts: 3000, Years: 4})
	if err != nil {
		t.Fatal(err)
	}
	if report.Passes() {
		return
	}
	for _, miss := range report.Misses[:min(len(report.Misses), 20)] {
		t.Log(miss.Text)
	}
	t.Errorf("%v\nTo replay it: simulate -seed 1 -posts 3000 -years 4 -blog NUMBER", report)
}
