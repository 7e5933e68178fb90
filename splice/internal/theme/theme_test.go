package theme

import (
	"testing"

	"github.com/vesper-planet/vesper/themes"
)

func TestBuiltInThemesPassCheck(t *testing.T) {
	for _, name := range themes.Names() {
		th, err := Load(Options{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		for _, err := range th.Check() {
			t.Error(err)
		}
	}
}
